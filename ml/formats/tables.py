from collections.abc import Iterable

from ml.segments import GENDERS, Segment


def write_speech_csv(segments: Iterable[Segment]) -> str:
    """Speech alone, so that adding up the rows gives the speaking time."""
    rows = (
        f"{segment.start:.3f},{segment.end:.3f},{segment.label},{segment.confidence:.4f}\n"
        for segment in segments
        if segment.label in GENDERS
    )
    return "start,end,label,confidence\n" + "".join(rows)
