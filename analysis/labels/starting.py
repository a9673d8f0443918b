"""The ways in which a film gets its sets of labels."""

from analysis.labels.editing import create_set
from analysis.models import AnnotationSet, Movie, Subtitle, User
from analysis.models.labels import AnnotationRow
from ml.errors import InputError
from ml.timeline import spans_of, with_genders


def start_labelling(movie: Movie, subtitle: Subtitle | None, user: User) -> AnnotationSet:
    """Unlabelled rows: the subtitle's dialogue, or else the stretches of speech that we found."""
    if subtitle:
        rows = [AnnotationRow.unlabelled(*cue) for cue in subtitle.synced_cues() if cue.is_dialogue]
    else:
        rows = [AnnotationRow.unlabelled(*span) for span in spans_of(movie.found_speech())]
    if not rows:
        raise InputError("There is no dialogue to label.")
    return create_set(
        rows,
        user,
        movie=movie,
        name=f"Labels by {user}",
        author=user.get_full_name() or user.username,
        source=f"Cues of {subtitle}" if subtitle else "Speech times found by MediaGender",
        times_from=AnnotationSet.Times.CUES if subtitle else AnnotationSet.Times.MODEL,
        span_start=rows[0].start,
        span_end=max(row.end for row in rows),
    )


def combine(speech: AnnotationSet, genders: AnnotationSet, user: User) -> AnnotationSet:
    segments = with_genders(speech.annotations.segments(), genders.annotations.segments())
    return create_set(
        map(AnnotationRow.of, segments),
        user,
        movie=speech.movie,
        name=f"{speech} with {genders}"[:255],
        author="; ".join(dict.fromkeys(filter(None, [speech.author, genders.author])))[:255],
        source=f"Speech times from {speech}, gender from {genders}",
        times_from=speech.times_from,
        span_start=speech.span_start,
        span_end=speech.span_end,
    )
