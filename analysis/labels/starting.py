"""The ways in which a film gets its sets of labels, apart from importing them."""

from django.db import transaction
from django.utils.translation import gettext

from analysis.labels.editing import create_set
from analysis.models import AnnotationRow, AnnotationSet, Movie, Subtitle, User
from ml.errors import InputError
from ml.segments import GENDERS
from ml.timeline import with_genders


@transaction.atomic
def start_labelling(movie: Movie, subtitle: Subtitle | None, user: User) -> AnnotationSet:
    """Unlabelled rows: the subtitle's dialogue, or else the stretches of speech that we found.

    Someone who has begun this before gets their own set back.
    """
    Movie.objects.select_for_update(no_key=True).filter(pk=movie.pk).first()
    source = (
        gettext("Cues of {subtitle}").format(subtitle=subtitle)
        if subtitle
        else gettext("Speech times found by MediaGender")
    )
    if begun := movie.annotation_sets.filter(started_by=user, subtitle=subtitle, source=source):
        return begun.latest("pk")
    if subtitle:
        cues = (cue for cue in subtitle.synced_cues() if cue.is_dialogue)
        rows = [AnnotationRow.unlabelled(cue.start, cue.end, cue.text) for cue in cues]
    else:
        rows = [AnnotationRow.unlabelled(s.start, s.end) for s in movie.found_speech()]
    if not rows:
        raise InputError(gettext("There is no dialogue to label."))
    return create_set(
        rows,
        user,
        movie=movie,
        subtitle=subtitle,
        name=gettext("Labels by {user}").format(user=user),
        author=user.get_full_name() or user.username,
        source=source,
        times_from=AnnotationSet.Times.CUES if subtitle else AnnotationSet.Times.MODEL,
        span_start=rows[0].start,
        span_end=max(row.end for row in rows),
    )


def combine(speech: AnnotationSet, genders: AnnotationSet, user: User) -> AnnotationSet:
    segments = with_genders(speech.labelled_time().segments, genders.labelled_time().inside)
    if not any(segment.label in GENDERS for segment in segments):
        raise InputError(
            gettext('"{genders}" gives no gender to any of the speech in "{speech}".').format(
                genders=genders, speech=speech
            )
        )
    return create_set(
        map(AnnotationRow.of, segments),
        user,
        movie=speech.movie,
        name=gettext("{speech} with {genders}").format(speech=speech, genders=genders)[:255],
        author=joint_authors(speech.author, genders.author),
        source=gettext("Speech times from {speech}, gender from {genders}").format(
            speech=speech, genders=genders
        ),
        times_from=speech.times_from,
        span_start=speech.span_start,
        span_end=speech.span_end,
    )


def joint_authors(*authors: str) -> str:
    return "; ".join(dict.fromkeys(filter(None, authors)))[:255]
