"""The example library's films, which are never in the library beside a real one."""

from django.db import transaction
from django.utils.translation import gettext_lazy

from analysis.models import Field, Genre, Job, Movie, Series

NOTICE = gettext_lazy("Invented example: none of these films or figures is real.")
SUBJECT = "example library"  # of the job that makes it


def is_example_shown() -> bool:
    return Movie.objects.filter(is_invented=True).exists()


def notice() -> str:
    """To put before the words that describe a download."""
    return f"{NOTICE} " if is_example_shown() else ""


@transaction.atomic
def remove_example() -> None:
    """Whatever adds a real film calls this first."""
    Job.objects.filter(subject=SUBJECT).delete()
    remove_invented_films()


def remove_invented_films() -> None:
    films = Movie.objects.filter(is_invented=True)
    if not films.exists():
        return
    for model, path in ((Field, "facts__movie"), (Genre, "movies"), (Series, "episodes")):
        model._default_manager.filter(**{f"{path}__is_invented": True}).delete()
    films.delete()
