from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from analysis.films.details import LABELS, Details, blank, details_of, set_details
from analysis.films.vocabulary import LISTS, Vocabulary
from analysis.models import Movie
from analysis.models.films import Source
from analysis.pages.stale_forms import RefusesStale
from ml.errors import InputError
from ml.formats.field_values import Kind
from ml.formats.film_cells import detail_reader, field_reader

_HINTS = {
    Kind.CHOICES.value: gettext_lazy("Put commas between several."),
    Kind.DATE.value: gettext_lazy("Write it like 2020-12-31."),
}


def read_typed(key: str, text: str, vocabulary: Vocabulary) -> Any:
    """The value of a detail, read from what a person typed as it would be from a sheet's cell."""
    if not (text := text.strip()):
        return blank(key)
    if field := vocabulary.field(key):
        return field_reader(field.kind, [text], vocabulary.spellings(key).keys())(text)
    return detail_reader(key, vocabulary.spellings(key).keys() if key in LISTS else ())(text)


def as_typed(values: Iterable[str]) -> str:
    values = list(values)
    return ("; " if any("," in value or "/" in value for value in values) else ", ").join(values)


class FilmForm(RefusesStale, forms.ModelForm):
    """What a person changes here is never overwritten by a sheet or a file's name."""

    genre_names = forms.CharField(
        label=gettext_lazy("Genres"),
        required=False,
        max_length=1000,
        help_text=_HINTS[Kind.CHOICES],
    )
    series_name = forms.CharField(
        label=gettext_lazy("Series"),
        required=False,
        max_length=300,
        help_text=gettext_lazy("Only for an episode."),
    )
    field_order = ["title", "year", "genre_names", "imdb_id", "series_name", "season", "episode"]

    class Meta:
        model = Movie
        fields = [
            *("title", "year", "imdb_id", "season", "episode"),
            *("stated_minutes", "is_dub", "notes"),
        ]
        widgets = {"notes": forms.Textarea({"rows": 3})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._vocabulary, details = Vocabulary(), details_of(self.instance)
        self._keys = {"genre_names": "genres", "series_name": "series"}
        self.initial.update(genre_names=as_typed(details["genres"]), series_name=details["series"])
        for key, field in self._vocabulary.fields.items():
            # A page that was opened before a sheet brought this field says nothing about it.
            if not self.is_bound or key in self.data:
                hint = _HINTS.get(field.kind, "")
                self.fields[key] = forms.CharField(label=field.name, required=False, help_text=hint)
                self.initial[key], self._keys[key] = as_typed(details.get(key, [])), key
        self._wanted: Details = {}

    def clean(self) -> None:
        super().clean()
        for name in (name for name in self.changed_data if name in self.cleaned_data):
            if key := self._keys.get(name):
                try:
                    self._wanted[key] = read_typed(key, self.cleaned_data[name], self._vocabulary)
                except InputError as error:
                    self.add_error(name, str(error))
            elif name in LABELS:
                self._wanted[name] = self.cleaned_data[name]

    def save(self, commit: bool = True) -> Movie:
        # Only these fields: a worker may have given the film its result since it was loaded.
        self.instance.save(update_fields=["is_dub", "notes"])
        set_details(self.instance, self._wanted, Source.PERSON, vocabulary=self._vocabulary)
        return self.instance
