from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy

from analysis.models import AnnotationSet, Movie
from ml.formats.cells import parse_time
from ml.media.limits import MAX_SECONDS


class TimeField(forms.CharField):
    def to_python(self, value: Any) -> Any:
        if not (text := str(value or "").strip()) and not self.required:
            return None
        seconds = parse_time(text)
        if seconds is None or seconds > MAX_SECONDS:
            raise forms.ValidationError(gettext("Write a time such as 62.5 or 1:02.5."))
        return seconds


class SpanForm(forms.Form):
    start = TimeField(label=gettext_lazy("From"))
    end = TimeField(label=gettext_lazy("To"))

    def clean(self) -> None:
        super().clean()
        if not self.errors and self.cleaned_data["end"] <= self.cleaned_data["start"]:
            raise forms.ValidationError(gettext("The end must come after the start."))


class DecisionForm(forms.Form):
    action = forms.ChoiceField(
        choices={name: name for name in ("approve", "reference", "discard", "withdraw")}
    )
    seen = forms.IntegerField()


class PairForm(forms.Form):
    first = forms.ModelChoiceField(AnnotationSet.objects.none(), empty_label=None)
    second = forms.ModelChoiceField(AnnotationSet.objects.none(), empty_label=None)

    def __init__(self, movie: Movie, titles: tuple[str, str], data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        sets = movie.annotation_sets.filter(kind=AnnotationSet.Kind.LABELS)
        for field, title in zip(self.fields.values(), titles, strict=True):
            field.queryset, field.label = sets, title  # type: ignore[attr-defined]
        self.initial["second"] = sets.last()

    def clean(self) -> None:
        super().clean()
        if not self.errors and self.cleaned_data["first"] == self.cleaned_data["second"]:
            raise forms.ValidationError(gettext("Choose two different sets."))

    @property
    def pair(self) -> tuple[AnnotationSet, AnnotationSet]:
        return self.cleaned_data["first"], self.cleaned_data["second"]
