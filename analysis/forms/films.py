import re
from dataclasses import replace
from typing import Any

from django import forms
from django.db.models import Q

from analysis import systems
from analysis.models import ChannelVerdict, Genre, Movie
from ml.clock import clock_time
from ml.errors import InputError
from ml.formats.cells import parse_time
from ml.formats.film_sheet import split_genres
from ml.fusion.settings import FusionSettings, Method
from ml.timeline import Span, union


class FilmForm(forms.ModelForm):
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


class FusionForm(forms.Form):
    original = forms.TypedChoiceField(
        label="Original track", coerce=int, empty_value=None, required=False
    )
    method = forms.TypedChoiceField(
        label="Combination",
        choices=[(method, method.description) for method in Method],
        coerce=Method,
    )
    alpha = forms.FloatField(
        min_value=0,
        max_value=1,
        help_text="At 0 only the number of votes counts; at 1 only their confidence.",
    )
    silence_confidence = forms.FloatField(
        label="Confidence of silence",
        min_value=0,
        max_value=1,
        help_text="For plain ROVER: how much a channel that heard nothing counts.",
    )

    def __init__(self, movie: Movie, data: Any = None) -> None:
        self._current = current = FusionSettings.from_dict(movie.fusion_settings)
        super().__init__(data, initial=vars(current), label_suffix="")
        heard = ChannelVerdict.objects.filter(result=movie.result).values("track")
        self._tracks = list(movie.tracks.filter(pk__in=heard))
        choices = [("", "Work it out from the file"), *((t.index, str(t)) for t in self._tracks)]
        self.fields["original"].choices = choices  # type: ignore[attr-defined]
        for track in self._tracks:
            chosen = {"include": current.include, "exclude": current.exclude}
            self.fields[f"track_{track.index}"] = forms.ChoiceField(
                label=str(track),
                choices=[("", "Decide for me"), ("include", "Use"), ("exclude", "Leave out")],
                initial=next((use for use in chosen if track.index in chosen[use]), ""),
                required=False,
            )

    def clean(self) -> None:
        super().clean()
        left_out = self._marked("exclude")
        if self.cleaned_data.get("original") in left_out:
            raise forms.ValidationError("The original track cannot be left out.")
        if len(left_out) == len(self._tracks):
            raise forms.ValidationError("At least one track must be used.")

    def settings(self) -> FusionSettings:
        values = {name: self.cleaned_data[name] for name in self.base_fields}
        return replace(
            self._current,
            **values,
            include=self._marked("include"),
            exclude=self._marked("exclude"),
        )

    def _marked(self, use: str) -> list[int]:
        return [t.index for t in self._tracks if self.cleaned_data.get(f"track_{t.index}") == use]


class ExcludeForm(forms.Form):
    spans = forms.CharField(
        label="Spans to leave out",
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 4}),
        help_text="One a line, such as 0:00 - 2:10 or 1:48:30 - end.",
    )

    def __init__(self, movie: Movie, data: Any = None) -> None:
        self._current = FusionSettings.from_dict(movie.fusion_settings)
        self._duration = movie.result.duration if movie.result else 0
        lines = (
            f"{clock_time(start)} - {'end' if end >= self._duration else clock_time(end)}"
            for start, end in self._current.excluded_spans
        )
        super().__init__(data, initial={"spans": "\n".join(lines)}, label_suffix="")

    def clean_spans(self) -> list[Span]:
        spans = []
        for line in filter(str.strip, self.cleaned_data["spans"].lower().splitlines()):
            times = [
                self._duration if t == "end" else parse_time(t)
                for t in re.split(r"\s*(?:-|–|to)\s*", line.strip())
            ]
            if (
                len(times) != 2
                or times[0] is None
                or times[1] is None
                or not times[0] < min(times[1], self._duration)
            ):
                raise forms.ValidationError(f'"{line[:40]}" is not a span within the film.')
            spans.append((times[0], min(times[1], self._duration)))
        return union(spans)

    def settings(self) -> FusionSettings:
        return replace(self._current, excluded_spans=self.cleaned_data["spans"])


class BulkForm(forms.Form):
    ACTIONS = {
        "compare": "Compare their shares",
        "collect": "Add to a collection",
        "uncollect": "Take out of a collection",
        "series": "Put in a series",
        "analyse": "Analyse again",
        "run_beside": "Run a system for comparison",
        "switch": "Run a system and replace the figures",
        "remove_media": "Remove media…",
        "delete": "Delete…",
    }

    chosen = forms.ModelMultipleChoiceField(
        Movie.objects.all(), error_messages={"required": "Tick some films first."}
    )
    action = forms.ChoiceField(label="With the ticked films", choices=ACTIONS.items())
    name = forms.CharField(label="Collection or series", required=False, max_length=100)
    system = forms.ChoiceField(required=False)

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        self.fields["system"].choices = systems.choices()  # type: ignore[attr-defined]

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("action") in (
            "collect",
            "uncollect",
        ) and not self.cleaned_data.get("name"):
            raise forms.ValidationError("Name the collection.")
