"""A user's film, with what is known about its speech."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ml.cue_labels import cue_span, with_unknown
from ml.cues import Cue
from ml.errors import InputError
from ml.formats.labels import read_labels
from ml.media.limits import MEDIA_SUFFIXES
from ml.media.tracks import Track
from ml.segments import Segment
from ml.speech.detection import find_tracks
from ml.timeline import Span


@dataclass(frozen=True)
class LabelledFilm:
    path: Path
    track: Track
    span: Span  # within it, time without a label is not speech
    labels: Sequence[Segment]
    is_loose: bool = False  # its rows are timed like cues, with their pauses
    cues: Sequence[Cue] = ()

    @classmethod
    def from_cues(cls, path: Path, track: Track, cues: Sequence[Cue]) -> LabelledFilm:
        dialogue = [(cue.start, cue.end) for cue in cues if cue.is_dialogue]
        return cls(path, track, cue_span(cues), with_unknown(dialogue, cues), True, cues)


def films_in(folder: Path) -> list[LabelledFilm]:
    """Each STEM.csv of labels, with the first track of the film that has its stem."""
    films = []
    for table in sorted(folder.glob("*.csv")):
        namesakes = [path for path in sorted(folder.iterdir()) if path.stem == table.stem]
        media = [path for path in namesakes if path.suffix.lower() in MEDIA_SUFFIXES.split()]
        if len(media) != 1:
            raise InputError(f"{table} needs one film of the same name, and has {len(media)}.")
        labels = read_labels(table.read_bytes())
        track = find_tracks(media[0]).tracks[0]
        films.append(LabelledFilm(media[0], track, labels.span, labels.segments))
    if not films:
        raise InputError(f"{folder} has no .csv files of labels.")
    return films
