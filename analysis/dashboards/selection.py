"""The filters that the library, dashboards, exports and reports share. They live in the URL."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import QueryDict

from analysis.films.flags import FLAGS
from analysis.models import Collection, Fact, Field, Genre, Movie

MISSING = "none"


class Selection(forms.Form):
    q = forms.CharField(label="Title", required=False, widget=forms.SearchInput)
    genre = forms.ChoiceField(required=False)
    year_from = forms.IntegerField(label="From year", required=False, min_value=0, max_value=9999)
    year_to = forms.IntegerField(label="To year", required=False, min_value=0, max_value=9999)
    collection = forms.ChoiceField(required=False)
    flag = forms.ChoiceField(
        required=False,
        choices=[("", "Any"), *((key, name or "No result") for key, (name, _) in FLAGS.items())],
    )
    field = forms.ChoiceField(label="Extra field", required=False)
    value = forms.CharField(label="Its value", required=False)
    cut_short = forms.BooleanField(label="Count films that are cut short", required=False)
    # Set by bulk actions.
    films = forms.RegexField(
        r"^\d{1,9}(,\d{1,9}){0,499}$", required=False, widget=forms.HiddenInput
    )

    def __init__(self, data: Any = None) -> None:
        super().__init__(data or QueryDict(), label_suffix="")
        self.names: dict[str, dict[int, str]] = {}
        for key, model in (("genre", Genre), ("collection", Collection), ("field", Field)):
            self.names[key] = dict(model.objects.values_list("pk", "name"))
            missing = [] if key == "field" else [(MISSING, f"No {key}")]
            self.fields[key].choices = [("", "Any"), *self.names[key].items(), *missing]  # type: ignore[attr-defined]

    def select(self) -> QuerySet[Movie]:
        """No films at all if a filter is wrong, since ignoring it would give a wrong figure."""
        if not self.is_valid():
            return Movie.objects.none()
        given = self.cleaned_data
        lookups = {
            "year_from": "year__gte",
            "year_to": "year__lte",
        }
        films = Movie.objects.search(given["q"]).filter(
            **{to: given[key] for key, to in lookups.items() if given[key] not in (None, "")}
        )
        for key in ("genre", "collection"):
            if given[key]:
                films = films.filter(**{f"{key}s": None if given[key] == MISSING else given[key]})
        if given["flag"]:
            films = films.filter(FLAGS[given["flag"]][1])
        if given["field"]:
            facts = Fact.objects.filter(field=given["field"])
            films = films.filter(pk__in=with_value(facts, given["value"]).values("movie"))
        if given["films"]:
            films = films.filter(pk__in=given["films"].split(","))
        return films

    def describe(self) -> str:
        parts = []
        for field in self.visible_fields():
            if value := self.cleaned_data.get(field.name):
                choices = {str(key): name for key, name in getattr(field.field, "choices", [])}
                parts.append(
                    field.label if value is True else f"{field.label}: {choices.get(value, value)}"
                )
        if any(self.cleaned_data.get(field.name) for field in self.hidden_fields()):
            parts.append("a chosen part of the library")
        return "; ".join(map(str, parts)) or "All films"


def with_value(facts: QuerySet[Fact], value: str) -> QuerySet[Fact]:
    """In any letter case, which SQLite's own matching knows only for ASCII. Empty means any."""
    if not value:
        return facts
    spellings = {value, value.lower(), value.upper(), value.capitalize(), value.title()}
    return facts.filter(Q(value__iexact=value) | Q(value__in=spellings))
