from typing import Any

from django import forms
from django.db.models import Q

from analysis.models import Genre, Movie
from analysis.pages.stale_forms import RefusesStale
from ml.errors import InputError
from ml.formats.film_sheet import split_genres


class FilmForm(RefusesStale, forms.ModelForm):
    genre_names = forms.CharField(
        label="Genres",
        required=False,
        max_length=1000,
        help_text="Separated by commas: Drama, Comedy",
    )
    field_order = ["title", "year", "genre_names"]

    class Meta:
        model = Movie
        fields = [
            "title",
            "year",
            "imdb_id",
            "series",
            "stated_minutes",
            "edition_of",
            "is_dub",
            "notes",
        ]
        widgets = {"notes": forms.Textarea({"rows": 3})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["genre_names"] = ", ".join(map(str, self.instance.genres.all()))
        # A list of the whole library would be endless, and editions share a title or a year.
        film = self.instance
        alike = Q(title__istartswith=film.title[:4]) | Q(pk=film.edition_of_id)
        alike |= Q(year=film.year) if film.year else Q()
        candidates = (
            Movie.objects.filter(alike, edition_of=None).exclude(pk=film.pk).order_by("title")
        )
        edition_of: Any = self.fields["edition_of"]
        edition_of.queryset = candidates.none() if film.editions.exists() else candidates
        edition_of.label_from_instance = lambda other: f"{other}: {other.file_name}"

    def clean_genre_names(self) -> tuple[str, ...]:
        try:
            return split_genres(self.cleaned_data["genre_names"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def save(self, commit: bool = True) -> Movie:
        # Only these fields: a worker may have given the film its result since it was loaded.
        self.instance.save(update_fields=self.Meta.fields)
        self.instance.genres.set(Genre.named(name) for name in self.cleaned_data["genre_names"])
        return self.instance
