"""What every label reader produces, checked in one place."""

from dataclasses import dataclass

from ml.errors import InputError
from ml.formats.cells import parse_label, parse_time
from ml.media.limits import MAX_SECONDS
from ml.segments import Label
from ml.translation import gettext

MAX_ROWS = 100_000
NO_TEXT = gettext("(no text)")
LABEL_ADVICE = gettext("Use female, male, both, child, speech, singing, none or ignore.")


@dataclass(frozen=True, slots=True)
class Row:
    """A stretch of a label file, with the label that it gets unless a person chooses another."""

    place: str  # in the file, for messages
    start: float
    end: float
    source: str  # the tier, speaker or word that gives the label
    label: Label | None  # None leaves the row out
    doubt: str = ""  # why a person has to choose
    confidence: float = 1
    recording: str = ""  # some files hold the labels of many

    def __post_init__(self) -> None:
        if self.end < self.start:
            raise InputError(
                gettext("{place}: it ends at {end:g} s, before it starts at {start:g} s.").format(
                    place=self.place, end=self.end, start=self.start
                )
            )
        if self.start < 0:
            raise InputError(gettext("{place}: it starts before 0.").format(place=self.place))
        if not self.end <= MAX_SECONDS:
            raise InputError(
                gettext(
                    "{place}: {end:g} s is more than {limit} hours. If the times are in "
                    "milliseconds, head their columns start_ms and end_ms."
                ).format(place=self.place, end=self.end, limit=MAX_SECONDS // 3600)
            )


def worded_row(
    place: str, start: float, end: float, word: str, confidence: float = 1, recording: str = ""
) -> Row:
    """A row that spells out its own label."""
    label = parse_label(word)
    doubt = "" if label else unknown_label(word)
    return Row(place, start, end, word or NO_TEXT, label, doubt, confidence, recording)


def time_in(place: str, text: str) -> float:
    if (seconds := parse_time(text)) is not None:
        return seconds
    if text.count(":") + text.count(";") == 3:
        raise InputError(
            gettext(
                '{place}: "{text}" counts frames, and the frame rate is unknown. Use seconds.'
            ).format(place=place, text=text[:40])
        )
    if not text:
        raise InputError(gettext("{place}: a time is missing.").format(place=place))
    raise InputError(
        gettext('{place}: "{text}" is not a time. Write 62.5 or 0:01:02.5.').format(
            place=place, text=text[:40]
        )
    )


def unknown_label(text: str) -> str:
    fault = (
        gettext('"{text}" is not a known label.').format(text=text[:40])
        if text
        else gettext("the label is missing.")
    )
    return f"{fault} {LABEL_ADVICE}"


def refuse_too_many(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(
            gettext("The file has more rows than the limit of {limit:,}.").format(limit=MAX_ROWS)
        )
