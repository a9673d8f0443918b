"""Speech labels from subtitles: the gaps between cues are not speech, and the rest is unknown."""

from collections.abc import Sequence

from ml.cues import Cue
from ml.segments import Label, Segment
from ml.timeline import Span, without

SLACK = 0.5  # s by which a cue may miss its speech


def around(start: float, end: float) -> Span:
    return max(0, start - SLACK), end + SLACK


def cue_span(cues: Sequence[Cue]) -> Span:
    """Before the first cue and after the last, subtitles say nothing."""
    return around(min(cue.start for cue in cues), max(cue.end for cue in cues))


def with_unknown(speech: Sequence[Span], cues: Sequence[Cue]) -> list[Segment]:
    """The speech, and as `ignore` all other time in or near a cue."""
    near = [Segment(*around(cue.start, cue.end), Label.IGNORE) for cue in cues]
    return sorted([*(Segment(*span, Label.SPEECH) for span in speech), *without(near, speech)])
