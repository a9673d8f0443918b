"""What every label reader produces, checked in one place."""

from dataclasses import dataclass

from ml.errors import InputError
from ml.formats.cells import parse_label, parse_time
from ml.media.limits import MAX_SECONDS
from ml.segments import Label, Segment

MAX_ROWS = 100_000
LABEL_ADVICE = "Use female, male, both, child, speech, singing, none or ignore."


@dataclass(frozen=True)
class Row:
    segment: Segment
    recording: str = ""  # some files hold the labels of many


def row(
    place: str, start: float, end: float, label: Label, confidence: float = 1, recording: str = ""
) -> Row:
    if end < start:
        raise InputError(f"{place}: it ends at {end:g} s, before it starts at {start:g} s.")
    if start < 0:
        raise InputError(f"{place}: it starts before 0.")
    if not end <= MAX_SECONDS:
        raise InputError(
            f"{place}: {end:g} s is more than {MAX_SECONDS // 3600} hours. If the times are in "
            "milliseconds, head their columns start_ms and end_ms."
        )
    return Row(Segment(round(start, 6), round(end, 6), label, confidence), recording)


def time_in(place: str, text: str) -> float:
    if (seconds := parse_time(text)) is not None:
        return seconds
    if text.count(":") + text.count(";") == 3:
        raise InputError(
            f'{place}: "{text}" counts frames, and the frame rate is unknown. Use seconds.'
        )
    if not text:
        raise InputError(f"{place}: a time is missing.")
    raise InputError(f'{place}: "{text[:40]}" is not a time. Write 62.5 or 0:01:02.5.')


def label_in(place: str, text: str) -> Label:
    if label := parse_label(text):
        return label
    fault = f'"{text[:40]}" is not a known label' if text else "the label is missing"
    raise InputError(f"{place}: {fault}. {LABEL_ADVICE}")


def refuse_too_many(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"The file has more rows than the limit of {MAX_ROWS:,}.")
