"""Which films are editions of one work, and which files are parts of one film."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from analysis.films.editions import editions_of, make_original, tell_apart
from analysis.intake.regrouping import join_films, split_film
from analysis.library.forms import films_among
from analysis.models import Movie
from analysis.pages.access import MANAGER, allow
from analysis.pages.shortcuts import ask_first, names_in_words, signed_in

MOST_FOUND = 10


@allow(get=MANAGER, post=MANAGER)
def editions(request: HttpRequest, pk: int) -> HttpResponse:
    film = get_object_or_404(Movie, pk=pk)
    if request.method == "POST":
        return _change(request, film) or redirect("film-editions", pk)
    own, search = editions_of(film), request.GET.get("q", film.title).replace("\0", "")
    context = {
        "film": film,
        "editions": own.select_related("figures"),
        "search": search,
        "found": Movie.objects.search(search).exclude(pk__in=own).order_by("pk")[:MOST_FOUND],
    }
    return render(request, "library/editions.html", context)


def _change(request: HttpRequest, film: Movie) -> HttpResponse | None:
    action, other = request.POST.get("action"), films_among(request.POST.getlist("other")).first()
    if action == "split":
        return _split(request, film)
    if other is None:
        messages.error(request, gettext("That film has been deleted, so nothing was changed."))
    elif action == "join":
        return _join(request, film, other)
    elif action == "link":
        make_original(Movie.objects.get(pk=film.work_id), [other])
        messages.info(
            request,
            gettext("{other} now counts as an edition of this film.").format(other=_named(other)),
        )
    elif other.work_id != film.work_id or len(editions_of(film)) == 1:
        messages.error(
            request, gettext("That is no longer an edition of this film. Nothing was changed.")
        )
    elif action == "original":
        make_original(other)
        messages.info(
            request, gettext("{other} is now the edition that counts.").format(other=_named(other))
        )
    elif action == "apart":
        tell_apart(other)
        messages.info(
            request, gettext("{other} now counts as a different film.").format(other=_named(other))
        )
    return None


def _split(request: HttpRequest, film: Movie) -> HttpResponse | None:
    if len(film.files) == 1 or not all(part.file for part in film.files):
        messages.error(request, gettext("Only a film that has all of several files can be split."))
        return None
    detail = gettext(
        "This film keeps {file_name}, and each of the files is analysed by itself."
    ).format(file_name=film.file_name)
    if question := ask_first(
        request, gettext("Make each file a film?"), detail, gettext("Split the film")
    ):
        return question
    films = split_film(film, signed_in(request))
    messages.info(
        request,
        gettext("These are now different films: {films}.").format(films=names_in_words(films)),
    )
    return None


def _join(request: HttpRequest, film: Movie, other: Movie) -> HttpResponse | None:
    if other == film or not all(file.file for own in (film, other) for file in own.files):
        messages.error(request, gettext("Only two films that have their files can be joined."))
        return None
    detail = gettext(
        "{film} and {other} are analysed again as one film. The later part's own "
        "figures, corrections, subtitles and labels are deleted."
    ).format(film=_named(film), other=_named(other))
    if question := ask_first(
        request, gettext("Join them as parts of one film?"), detail, gettext("Join them")
    ):
        return question
    joined = join_films([film, other])
    messages.info(
        request,
        gettext("{joined} now has {count} parts, and is analysed again.").format(
            joined=joined, count=len(joined.files)
        ),
    )
    return redirect(joined)


def _named(film: Movie) -> str:
    """Editions share a title."""
    return film.file_name or str(film)
