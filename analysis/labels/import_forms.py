"""The files travel in the preview's form, so that nothing is stored until the user has seen it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from django import forms
from django.conf import settings
from django.core import signing
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext, gettext_lazy

from analysis.labels.forms import TimeField
from analysis.models import AnnotationSet, Movie
from analysis.pages.lanes import MEANINGS
from ml.cues import Cue
from ml.errors import InputError
from ml.formats.labels import LabelFile, Labels, open_label_files
from ml.formats.rows import Row
from ml.formats.subtitles import read_subtitles
from ml.formats.text import ENCODINGS, refuse_too_large
from ml.hashes import digest
from ml.scoring.labelled import has_edges_of
from ml.segments import Label

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

MOST_SOURCES = 300  # menus on one page
_LEAVE_OUT = "leave-out"

type Files = dict[str, bytes]


class FilesField(forms.FileField):
    """Several files, as their bytes by name."""

    class widget(forms.FileInput):  # noqa: N801
        allow_multiple_selected = True

    def clean(self, data: list[UploadedFile], initial: Any = None) -> Files:
        try:
            refuse_too_large(sum(file.size or 0 for file in data))
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        if not data:
            return initial or super().clean(None)
        files = [super(FilesField, self).clean(file) for file in data]
        return {file.name: file.read() for file in files}


class FilesForm(forms.Form):
    chosen = FilesField(error_messages={"required": gettext_lazy("Choose a file.")})

    def __init__(self, request: HttpRequest, label: str, formats: str) -> None:
        data = request.POST if request.method == "POST" else None
        super().__init__(data, request.FILES or None, label_suffix="")
        self.fields["chosen"].label, self.fields["chosen"].help_text = label, formats
        try:
            carried = signing.loads(request.POST.get("carried", ""), salt="import")
        except signing.BadSignature:
            carried = {}
        self.initial["chosen"] = {name: text.encode("latin-1") for name, text in carried.items()}

    @cached_property
    def carried(self) -> str:
        texts = {name: data.decode("latin-1") for name, data in self.cleaned_data["chosen"].items()}
        return signing.dumps(texts, salt="import", compress=True)

    def clean(self) -> None:
        if not self.errors and len(self.carried) > 0.9 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise forms.ValidationError(
                gettext("This is too large for a file of subtitles or labels.")
            )


def _encoding_field(label: StrOrPromise) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label,
        choices={"": gettext("Work it out from the file")} | ENCODINGS,
        required=False,
        help_text=gettext("Choose another if accents or other letters look wrong."),
    )


def _field_name(kind: str, text: str) -> str:
    """By content, since another encoding or recording may give another list."""
    return f"{kind}-{digest(text)[:12]}"


def _known(encoding: object) -> str | None:
    return encoding if isinstance(encoding, str) and encoding in ENCODINGS else None


class SubtitlePreviewForm(forms.Form):
    def __init__(self, files: Files, data: QueryDict) -> None:
        super().__init__(data, label_suffix="")
        self.cues: dict[str, list[Cue]] = {}
        self.faults: dict[str, str] = {}
        self.names = list(files)
        for name, content in files.items():
            self.fields[field := _field_name("encoding", name)] = _encoding_field(
                gettext("Encoding")
            )
            try:
                self.cues[name] = read_subtitles(content, _known(data.get(field)))
            except InputError as error:
                self.faults[field] = f"{name}: {error}"

    def clean(self) -> None:
        if self.faults:
            raise forms.ValidationError(list(self.faults.values()))

    def previews(self) -> Iterator[tuple[str, forms.BoundField, int, list[Cue]]]:
        """The first cues, and the first with letters that another encoding would change."""
        for name, field in zip(self.names, self, strict=True):
            cues = self.cues.get(name, [])
            telling = islice((cue for cue in cues[5:] if not cue.text.isascii()), 3)
            yield name, field, len(cues), [*cues[:5], *telling]


@dataclass(frozen=True)
class Source:
    """A tier, speaker or word of a label file."""

    name: str
    rows: list[Row]
    field: forms.BoundField

    @property
    def seconds(self) -> float:
        return sum(row.end - row.start for row in self.rows)


class LabelPreviewForm(forms.Form):
    encoding = _encoding_field(gettext_lazy("Encoding"))
    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=255,
        help_text=gettext_lazy(
            "Give a tool's output the same name in every film, so that they are scored together."
        ),
    )
    kind = forms.ChoiceField(
        label=gettext_lazy("These are"), choices=AnnotationSet.Kind.choices[:2]
    )
    times_from = forms.ChoiceField(
        label=gettext_lazy("Their times are from"), choices=AnnotationSet.Times
    )
    author = forms.CharField(label=gettext_lazy("Made by"), max_length=255, required=False)
    start = TimeField(label=gettext_lazy("Labelled from"), required=False)
    end = TimeField(
        label=gettext_lazy("To"),
        required=False,
        help_text=gettext_lazy(
            "Only this part is scored, and time in it with no row counts as no speech. "
            "Left empty, it runs from the first row to the last."
        ),
    )

    def __init__(self, movie: Movie, files: Files, data: QueryDict) -> None:
        """Always bound: what has not been answered yet gets the answer that the file suggests."""
        answers: dict[str, Any] = data.dict()
        super().__init__(answers, label_suffix="")
        self.movie, self.file_names = movie, sorted(files)
        self.labels, self.sources, self.fault = Labels([]), list[Source](), ""
        try:
            file = self._recording(open_label_files(files, _known(data.get("encoding"))), answers)
            self.labels = file.labels(self._choices(file, answers))
        except InputError as error:
            self.fault = str(error)
        self.has_our_times = has_edges_of(self.labels.segments, movie.found_speech())
        answers.setdefault("name", self.file_names[0].rsplit(".", 1)[0].split("_chunk")[0])
        answers.setdefault("kind", AnnotationSet.Kind.LABELS)
        answers.setdefault("times_from", "model" if self.has_our_times else "labeller")

    def _recording(self, file: LabelFile, answers: Mapping[str, Any]) -> LabelFile:
        if len(file.recordings) > 1:
            choices = [("", gettext("Choose one")), *((name, name) for name in file.recordings)]
            self.fields["recording"] = forms.ChoiceField(choices=choices, required=False)
        return file.only(answers.get("recording", ""))

    def _choices(self, file: LabelFile, answers: dict[str, Any]) -> dict[str, Label | None]:
        choices: dict[str, Label | None] = {}
        doubtful_first = sorted(file.sources.items(), key=lambda item: not item[1][0].doubt)
        for source, rows in doubtful_first[:MOST_SOURCES]:
            name = _field_name("source", source)
            undecided = {"": gettext("Choose a label")} if rows[0].doubt else {}
            options = (
                undecided
                | {str(k): v for k, v in MEANINGS.items()}
                | {_LEAVE_OUT: gettext("Left out")}
            )
            self.fields[name] = forms.ChoiceField(label=source, choices=options, required=False)
            suggested = "" if undecided else rows[0].label or _LEAVE_OUT
            if (answer := answers.setdefault(name, suggested)) != suggested and answer in options:
                choices[source] = None if answer == _LEAVE_OUT else Label(answer)
            self.sources.append(Source(source, rows, self[name]))
        return choices

    def clean(self) -> None:
        if self.fault or not self.labels.segments:
            raise forms.ValidationError(self.fault or gettext("No row of the file has a label."))
        if not self.errors:
            AnnotationSet(**self.details).clean()

    @property
    def details(self) -> dict[str, Any]:
        given, (start, end) = self.cleaned_data, self.labels.span
        return {name: given[name] for name in ("name", "kind", "times_from", "author")} | {
            "movie": self.movie,
            "source": ", ".join(self.file_names),
            "span_start": start if given["start"] is None else given["start"],
            "span_end": end if given["end"] is None else given["end"],
        }
