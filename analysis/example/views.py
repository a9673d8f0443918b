from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from analysis.example.jobs import INVENTING
from analysis.films.invented import SUBJECT, remove_example
from analysis.models import Movie
from analysis.pages.access import MANAGER, allow


@allow(post=MANAGER)
def add(request: HttpRequest) -> HttpResponse:
    if Movie.objects.exists():
        messages.error(request, gettext("The example is only for a library that has no films."))
        return redirect("library")
    return redirect(INVENTING.start(SUBJECT, gettext("The example library")) or "queue")


@allow(post=MANAGER)
def remove(request: HttpRequest) -> HttpResponse:
    remove_example()
    messages.info(request, gettext("The example library is gone."))
    return redirect("library")
