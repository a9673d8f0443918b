import re
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy

from analysis.labels.forms import SpanForm
from analysis.models import Movie, Result
from analysis.pages.lanes import MEANINGS
from analysis.pages.stale_forms import RefusesStale
from analysis.results import systems
from ml.clock import exact_time
from ml.formats.cells import parse_time
from ml.fusion.settings import FusionSettings, Method
from ml.media.layouts import Layout
from ml.segments import Label
from ml.timeline import Span, union


class FusionForm(RefusesStale, forms.Form):
    layout = forms.TypedChoiceField(
        label=gettext_lazy("How to read the file"),
        choices=[(layout, layout.description) for layout in Layout],
        coerce=Layout,
        required=False,
        empty_value=Layout.AUTOMATIC,
        help_text=gettext_lazy(
            "Change this if the tracks below are not the ones that the file holds."
        ),
    )
    original = forms.TypedChoiceField(
        label=gettext_lazy("Original track"), coerce=int, empty_value=None, required=False
    )
    method = forms.TypedChoiceField(
        label=gettext_lazy("Combination"),
        choices=[(method, method.description) for method in Method],
        coerce=Method,
    )
    alpha = forms.FloatField(
        label=gettext_lazy("Weight of confidence (alpha)"),
        min_value=0,
        max_value=1,
        help_text=gettext_lazy("At 0 only the number of votes counts; at 1 only their confidence."),
    )
    silence_confidence = forms.FloatField(
        label=gettext_lazy("Confidence of silence"),
        min_value=0,
        max_value=1,
        help_text=gettext_lazy("For plain ROVER: how much a channel that found no speech counts."),
    )
    every_channel = forms.BooleanField(
        label=gettext_lazy(
            "Analyse every track in full, so that a long film's dubs get figures of their own"
        ),
        required=False,
    )

    def __init__(self, movie: Movie, data: Any = None) -> None:
        self._current = current = FusionSettings.from_dict(movie.fusion_settings)
        super().__init__(data, initial=vars(current), label_suffix="")
        self._tracks = list(movie.result.analysis.tracks.values()) if movie.result else []
        choices = [
            ("", gettext("Work it out from the file")),
            *((t.index, str(t)) for t in self._tracks),
        ]
        self.fields["original"].choices = choices  # type: ignore[attr-defined]
        for track in self._tracks:
            chosen = {"include": current.include, "exclude": current.exclude}
            self.fields[f"track_{track.index}"] = forms.ChoiceField(
                label=str(track),
                choices=[
                    ("", gettext("Decide for me")),
                    ("include", gettext("Use")),
                    ("exclude", gettext("Leave out")),
                ],
                initial=next((use for use in chosen if track.index in chosen[use]), ""),
                required=False,
            )

    def clean(self) -> None:
        super().clean()
        left_out = self._marked("exclude")
        if self.cleaned_data.get("original") in left_out:
            raise forms.ValidationError(gettext("The original track cannot be left out."))
        if len(left_out) == len(self._tracks):
            raise forms.ValidationError(gettext("At least one track must be used."))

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


class ExcludeForm(RefusesStale, forms.Form):
    spans = forms.CharField(
        label=gettext_lazy("Parts to leave out"),
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 4}),
        help_text=gettext_lazy("Write one on each line, such as 0:00 - 2:10 or 1:48:30 - end."),
    )

    def __init__(self, movie: Movie, data: Any = None) -> None:
        self._current = FusionSettings.from_dict(movie.fusion_settings)
        self._duration = movie.result.duration if movie.result else 0
        saved = self._current.excluded_spans
        # A time that is left as it was written keeps its exact value.
        self._times = {self.written(t): t for span in saved for t in span} | {"end": self._duration}
        lines = (" - ".join(map(self.written, span)) for span in saved)
        super().__init__(data, initial={"spans": "\n".join(lines)}, label_suffix="")

    def written(self, time: float) -> str:
        return "end" if time >= self._duration else exact_time(time)

    def clean_spans(self) -> list[Span]:
        spans = []
        for line in filter(str.strip, self.cleaned_data["spans"].lower().splitlines()):
            times = [
                self._times.get(t, parse_time(t))
                for t in re.split(r"\s*(?:-|–|to)\s*", line.strip())
            ]
            if (
                len(times) != 2
                or times[0] is None
                or times[1] is None
                or not times[0] < min(times[1], self._duration)
            ):
                raise forms.ValidationError(
                    gettext('"{line}" is not a start and an end within the film.').format(
                        line=line[:40]
                    )
                )
            spans.append((times[0], min(times[1], self._duration)))
        if union(spans) == [(0, self._duration)]:
            raise forms.ValidationError(
                gettext("That is the whole film, so nothing would be measured.")
            )
        return union(spans)

    def settings(self) -> FusionSettings:
        return replace(self._current, excluded_spans=self.cleaned_data["spans"])


class SystemForm(forms.Form):
    system = forms.ChoiceField(label=gettext_lazy("System"), choices=systems.choices)


class CorrectionForm(SpanForm):
    label = forms.TypedChoiceField(
        label=gettext_lazy("Is really"),
        coerce=Label,
        choices=[item for item in MEANINGS.items() if item[0] != Label.IGNORE],
    )

    # The result on the page, which says what was heard even if the film has a new one by now.
    result = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, movie: Movie, data: Any = None) -> None:
        super().__init__(data, initial={"result": movie.result_id}, label_suffix="")
        self._movie = movie

    def clean_result(self) -> Result:
        pk = self.cleaned_data["result"] or self.initial["result"]
        if not (result := Result.objects.filter(analysis__movie=self._movie, pk=pk).first()):
            raise forms.ValidationError(gettext("This page is out of date. Load it again."))
        return result

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        given, duration = self.cleaned_data, self.cleaned_data["result"].duration
        if given["start"] >= duration or given["end"] > duration + 0.1:
            self.add_error("end", gettext("The correction ends after the film does."))
