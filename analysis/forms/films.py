import re
from dataclasses import replace
from typing import Any

from django import forms

from analysis.models import Genre, Movie
from ml.fusion.settings import FusionSettings, Method


class FilmForm(forms.ModelForm):
    genre_names = forms.CharField(
        label="Genres",
        required=False,
        max_length=1000,
        help_text="Separated by commas: Drama, Comedy",
    )
    field_order = ["title", "year", "genre_names", "notes"]

    class Meta:
        model = Movie
        fields = ["title", "year", "notes"]
        widgets = {"notes": forms.Textarea({"rows": 3})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["genre_names"] = ", ".join(map(str, self.instance.genres.all()))

    def clean_genre_names(self) -> list[str]:
        parts = re.split(r"[,;|/]", self.cleaned_data["genre_names"])
        names = [" ".join(part.split()) for part in parts if part.strip()]
        if any(len(name) > 60 for name in names):
            raise forms.ValidationError("A genre's name has at most 60 characters.")
        return names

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
        self._tracks = [track for track in movie.tracks.all() if track.codec]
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
