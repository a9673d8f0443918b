"""What can be done to several films at once. Each message says what really happened."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext, ngettext

from analysis.films.details import blank, details_of, in_words, set_details, with_details
from analysis.films.removal import delete_film, remove_media
from analysis.library.forms import BulkForm
from analysis.models import Analysis, AnnotationSet, Movie
from analysis.models.films import Source
from analysis.pages.access import MANAGER, allow
from analysis.pages.shortcuts import ask_first, names_in_words
from analysis.results.jobs import WHY_NOT_STARTED, start_analysis

MOST_AT_ONCE = 500  # films; the page that asks first names each, and a form has 1,000 fields


@allow(post=MANAGER)
def bulk(request: HttpRequest) -> HttpResponse:
    form, filters = BulkForm(request.POST), QueryDict(str(request.POST.get("query", "")))
    back = f"{reverse('library')}?{filters.urlencode()}".rstrip("?")
    if not form.is_valid():
        messages.error(request, str(next(iter(form.errors.values()))[0]))
        return redirect(back)
    films, action, gone = (form.cleaned_data[key] for key in ("films", "action", "gone"))
    if len(films) > MOST_AT_ONCE:
        text = gettext("At most {limit} films can be handled at once. Add a filter first.").format(
            limit=MOST_AT_ONCE
        )
        messages.error(request, text)
        return redirect(back)
    response: HttpResponse
    if action == "compare":
        ids = ",".join(str(film.pk) for film in films)
        response = redirect(f"{reverse('dashboard-groups')}?by=film&films={ids}")
    elif action in BulkForm.EDITS:
        response = _edit(request, form, back) or redirect(back)
    elif action in ("delete", "remove_media"):
        response = _remove(request, films, action, back) or redirect(back)
    else:
        _analyse(request, films, action, form.cleaned_data["system"])
        response = redirect(back)
    if gone and response.status_code == 302:
        messages.warning(
            request, gettext("{gone} had been deleted already.").format(gone=_count(gone))
        )
    return response


def _edit(request: HttpRequest, form: BulkForm, back: str) -> HttpResponse | None:
    action, key, value = (form.cleaned_data[name] for name in ("action", "detail", "value"))
    films, label = with_details(form.cleaned_data["films"]), form.labels[key]
    old = {film: details_of(film).get(key, blank(key)) for film in films}
    new = {film: _edited(old[film], action, value) for film in films}
    changed = [film for film in films if not form.vocabulary.are_same(key, old[film], new[film])]
    losing = [f"{film} ({in_words(old[film])})" for film in changed if old[film] != blank(key)]
    if losing and action in ("set", "clear"):
        question = gettext("Set {label} to {value}?").format(label=label, value=in_words(value))
        detail = gettext("This replaces what is there for {films}.").format(
            films=names_in_words(losing)
        )
        if page := ask_first(request, question, detail, gettext("Replace"), back):
            return page
    for film in changed:
        set_details(film, {key: new[film]}, Source.PERSON, vocabulary=form.vocabulary)
    done, same = _count(len(changed)), _count(len(films) - len(changed))
    news = {
        "set": gettext("{label} is now {value} for {films}.").format(
            label=label, value=in_words(value), films=done
        ),
        "add": gettext("{label}: {value} was added to {films}.").format(
            label=label, value=in_words(value), films=done
        ),
        "take_out": gettext("{label}: {value} was taken from {films}.").format(
            label=label, value=in_words(value), films=done
        ),
        "clear": gettext("{label} was cleared for {films}.").format(label=label, films=done),
    }
    words = [news[action] if changed else gettext("Nothing was changed.")]
    if len(changed) < len(films):
        words.append(gettext("{films} needed no change.").format(films=same))
    messages.info(request, " ".join(words))
    return None


def _edited(old: Any, action: str, value: Any) -> Any:
    if action == "add":
        return [*old, *value]
    return [own for own in old if own not in value] if action == "take_out" else value


def _remove(
    request: HttpRequest, films: QuerySet[Movie], action: str, back: str
) -> HttpResponse | None:
    is_deleting = action == "delete"
    if not (doomed := [film for film in films if is_deleting or film.file]):
        messages.info(request, gettext("Nothing was changed, since none of those films has media."))
        return None
    if "confirmed" not in request.POST:
        context = {
            "films": doomed,
            "action": action,
            "back": back,
            "analysis_count": Analysis.objects.filter(movie__in=doomed).count(),
            "set_count": AnnotationSet.objects.filter(movie__in=doomed).count(),
        }
        return render(request, "library/delete.html", context)
    names = names_in_words(doomed, 5)
    for film in doomed:
        (delete_film if is_deleting else remove_media)(film)
    messages.info(
        request,
        gettext("Deleted {names}.").format(names=names)
        if is_deleting
        else gettext("Removed the media of {names}.").format(names=names),
    )
    return None


def _analyse(request: HttpRequest, films: QuerySet[Movie], action: str, system: str) -> None:
    system = "" if action == "analyse" else system
    started = sum(start_analysis(film, system, action == "run_beside") for film in films)
    if started < len(films):
        messages.warning(
            request,
            gettext("Started {started} of {count}. {why_not_started}").format(
                started=started, count=len(films), why_not_started=WHY_NOT_STARTED
            ),
        )
    else:
        messages.info(
            request,
            gettext("Started on {started}. The queue shows the progress.").format(
                started=_count(started)
            ),
        )


def _count(films: int) -> str:
    return ngettext("{count} film", "{count} films", films).format(count=films)
