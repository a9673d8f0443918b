"""Version 0.1.0 took episodes and parts for films. A person decides which to put right."""

from collections import defaultdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from analysis.films.names import name_of, read_name, take_name
from analysis.films.parts import FilmFile, stack_of, stacks
from analysis.intake.regrouping import join_films
from analysis.intake.waiting import take_series_rows
from analysis.models import Movie
from analysis.pages.access import MANAGER, allow
from analysis.pages.shortcuts import ask_first, names_in_words

AT_A_TIME = 50


@allow(get=MANAGER, post=MANAGER)
def repairs(request: HttpRequest) -> HttpResponse:
    offered = Movie.objects.filter(may_need_repair=True)
    groups = _groups(list(offered.prefetch_related("parts").order_by("file", "pk")))
    if request.method != "POST":
        shown = [(group, read_name(name_of(group[0]))) for group in groups[:AT_A_TIME]]
        return render(request, "library/repairs.html", {"groups": shown, "count": len(groups)})
    seen = [group for group in groups if str(group[0].pk) in request.POST.getlist("seen")]
    chosen = [group for group in seen if str(group[0].pk) in request.POST.getlist("chosen")]
    if later := [film.file_name for group in chosen for film in group[1:]]:
        detail = gettext(
            "Each film is analysed again as a whole. This deletes the separate figures, "
            "corrections, subtitles and labels of {films}."
        ).format(films=names_in_words(later))
        if question := ask_first(
            request, gettext("Join the parts?"), detail, gettext("Join and repair")
        ):
            return question
    for group in chosen:
        film = join_films(group) if len(group) > 1 else group[0]
        take_name(film)
        if film.series_id:
            take_series_rows(film)
    offered.filter(pk__in=[film.pk for group in seen for film in group]).update(
        may_need_repair=False
    )
    messages.info(
        request,
        gettext("Repaired: {count}. Left as they were: {left}.").format(
            count=len(chosen), left=len(seen) - len(chosen)
        ),
    )
    return redirect("repairs" if offered.exists() else "library")


def _groups(films: list[Movie]) -> list[list[Movie]]:
    """The parts of each film, and each episode by itself."""
    by_stack = defaultdict(list)
    for film in films:
        stack = film.file and len(film.files) == 1 and stack_of(FilmFile.of(film))
        by_stack[stack or film.pk].append(film)
    groups = []
    for own in by_stack.values():
        by_file = {FilmFile.of(film): film for film in own}
        groups += [[by_file[file] for file in files] for files in stacks(by_file)]
    return groups
