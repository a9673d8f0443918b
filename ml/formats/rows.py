"""What every label reader produces, checked in one place."""

from dataclasses import dataclass

from ml.errors import InputError
from ml.formats.cells import parse_label, parse_time
from ml.media.limits import MAX_SECONDS
from ml.segments import Label

MAX_ROWS = 100_000
NO_TEXT = "(no text)"
LABEL_ADVICE = "Use female, male, both, child, speech, singing, none or ignore."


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
                f"{self.place}: it ends at {self.end:g} s, before it starts at {self.start:g} s."
            )
        if self.start < 0:
            raise InputError(f"{self.place}: it starts before 0.")
        if not self.end <= MAX_SECONDS:
            raise InputError(
                f"{self.place}: {self.end:g} s is more than {MAX_SECONDS // 3600} hours. If the "
                "times are in milliseconds, head their columns start_ms and end_ms."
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
            f'{place}: "{text[:40]}" counts frames, and the frame rate is unknown. Use seconds.'
        )
    if not text:
        raise InputError(f"{place}: a time is missing.")
    raise InputError(f'{place}: "{text[:40]}" is not a time. Write 62.5 or 0:01:02.5.')


def unknown_label(text: str) -> str:
    fault = f'"{text[:40]}" is not a known label' if text else "the label is missing"
    return f"{fault}. {LABEL_ADVICE}"


def refuse_too_many(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"The file has more rows than the limit of {MAX_ROWS:,}.")
