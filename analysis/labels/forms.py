from typing import Any

from django import forms
from django.core import signing
from django.core.files.uploadedfile import UploadedFile

from analysis.models import AnnotationSet, Movie
from ml.errors import InputError
from ml.formats.cells import parse_time
from ml.formats.labels import Labels, read_label_files
from ml.formats.subtitles import read_subtitles
from ml.formats.text import refuse_too_large
from ml.media.limits import MAX_SECONDS
from ml.segments import Label, Segment


class TimeField(forms.CharField):
    def to_python(self, value: Any) -> Any:
        seconds = parse_time(str(value or "").strip())
        if seconds is None or seconds > MAX_SECONDS:
            raise forms.ValidationError("Write a time such as 62.5 or 1:02.5.")
        return seconds


class SpanForm(forms.Form):
    start = TimeField(label="From")
    end = TimeField(label="To")

    def clean(self) -> None:
        super().clean()
        if not self.errors and self.cleaned_data["end"] <= self.cleaned_data["start"]:
            raise forms.ValidationError("The end must come after the start.")


class FilesField(forms.FileField):
    """Several files, as their bytes by name."""

    class widget(forms.FileInput):  # noqa: N801
        allow_multiple_selected = True

    def clean(self, data: list[UploadedFile], initial: Any = None) -> dict[str, bytes]:
        try:
            refuse_too_large(sum(file.size or 0 for file in data))
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        if not data:
            raise forms.ValidationError("Choose a file.")
        files = [super(FilesField, self).clean(file) for file in data]
        return {file.name: file.read() for file in files}


class SubtitleForm(forms.Form):
    chosen = FilesField(label="Subtitle files", help_text="SubRip, WebVTT, ASS, SSA or TTML")

    def clean_chosen(self) -> dict[str, Any]:
        cues = {}
        for name, data in self.cleaned_data["chosen"].items():
            try:
                cues[name] = read_subtitles(data)
            except InputError as error:
                raise forms.ValidationError(f"{name}: {error}") from error
            if not cues[name]:
                raise forms.ValidationError(f"{name}: it has no cues.")
        return cues


class LabelFilesForm(forms.Form):
    chosen = FilesField(
        label="Label file",
        help_text="A table with start, end and label columns, or RTTM, CTM, TextGrid, ELAN, "
        "Audacity, SAIL or inaSpeechSegmenter output. For Lehner's labels, choose all of the "
        "film's chunks.",
    )
    recording = forms.CharField(
        required=False,
        help_text="Only for a file with labels for several films, such as AVA-Speech.",
    )

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        try:
            self.labels = read_label_files(
                self.cleaned_data["chosen"], self.cleaned_data["recording"]
            )
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        if not self.labels.segments:
            raise forms.ValidationError("The file has a header but no labels.")


class ConfirmImportForm(SpanForm):
    """The labels travel in the form, so that nothing is stored until the user has seen them."""

    name = forms.CharField(
        max_length=255, help_text="A tool's outputs pool over films under this name."
    )
    kind = forms.ChoiceField(label="These are", choices=AnnotationSet.Kind.choices[:2])
    times_from = forms.ChoiceField(
        label="Their times are from", choices=AnnotationSet.Times.choices[:2]
    )
    author = forms.CharField(label="Made by", max_length=255, required=False)
    source = forms.CharField(widget=forms.HiddenInput)
    segments = forms.CharField(widget=forms.HiddenInput)
    field_order = ["name", "kind", "times_from", "author"]

    @classmethod
    def for_labels(cls, labels: Labels, file_names: list[str]) -> ConfirmImportForm:
        rows = [(s.start, s.end, s.label, s.confidence) for s in labels.segments]
        initial = {
            "name": file_names[0].rsplit(".", 1)[0].split("_chunk")[0],
            "source": ", ".join(file_names),
            "segments": signing.dumps(rows, salt="labels", compress=True),
            "start": labels.span[0],
            "end": labels.span[1],
        }
        return cls(initial=initial, label_suffix="")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["start"].label = "Labelled from"
        self.fields[
            "end"
        ].help_text = "Only this span is scored, and time in it with no row counts as no speech."

    def clean_segments(self) -> Labels:
        try:
            rows = signing.loads(self.cleaned_data["segments"], salt="labels")
        except signing.BadSignature as error:
            raise forms.ValidationError(
                "The labels were lost on the way. Choose the file again."
            ) from error
        return Labels([Segment(start, end, Label(label), p) for start, end, label, p in rows])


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
            raise forms.ValidationError("Choose two different sets.")
