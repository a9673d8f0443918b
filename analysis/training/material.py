"""Which films a system can be trained on."""

from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext

from analysis import storage
from analysis.labels.references import Reference
from analysis.models import AnnotationSet, Collection, Movie, TrainedSystem
from analysis.models.training import LeftOut
from ml.errors import InputError
from ml.scoring.sync import estimate_sync
from ml.timeline import spans_of, without
from ml.training.labelled_films import LabelledFilm

MOST_FILMS = 60  # training takes 100 minutes from them in all, so more would add nothing
# Subtitles of foreign lines alone would teach that all other dialogue is not speech.
MOST_SPEECH_WITHOUT_CUES = 0.4


def candidates(source: str, collection: Collection | None) -> QuerySet[Movie]:
    films = Movie.objects.exclude(file="").exclude(result=None).select_related("result")
    if collection:
        films = films.filter(collections=collection)
    if source == TrainedSystem.Source.LABELS:
        return films.filter(annotation_sets__in=AnnotationSet.objects.references()).distinct()
    return films.filter(subtitles__is_pictures=False).distinct()


class TrainingFilm(NamedTuple):
    movie: Movie
    film: LabelledFilm
    labels: str  # names the version or the subtitles
    has_model_times: bool = False


@dataclass
class Material:
    films: list[TrainingFilm] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)

    @classmethod
    def of(cls, system: TrainedSystem) -> Material:
        """In an order that is fixed, but has nothing to do with the films."""
        material, works = cls(), set()
        for movie in candidates(system.source, system.collection).order_by("sha256"):
            if len(material.films) == MOST_FILMS:
                break
            try:
                if (work := movie.edition_of_id or movie.pk) in works:
                    raise InputError(gettext("Another edition of it is used."))
                material.films.append(_labelled(movie, system.source))
                works.add(work)
            except InputError as error:
                material.left_out.append(LeftOut(str(movie), str(error)))
        return material


def _labelled(movie: Movie, source: str) -> TrainingFilm:
    assert movie.result
    if not storage.exists(movie.sound_file):
        raise InputError(gettext("Its file is missing."))
    track, duration = movie.result.original, movie.result.duration
    if source == TrainedSystem.Source.LABELS:
        reference = Reference.of(movie.annotation_sets.references().get())
        time, version = reference.time, reference.version
        if not time.seconds:
            raise InputError(
                gettext("All of its labelled time is left out, or lies after its end.")
            )
        is_loose = version.times_from == AnnotationSet.Times.CUES
        film = LabelledFilm(movie.path, track, time.span, time.segments, is_loose)
        return TrainingFilm(movie, film, str(version), reference.has_model_times)

    subtitles = movie.subtitles.filter(is_pictures=False)
    if source == TrainedSystem.Source.ALIGNED:
        subtitles = subtitles.filter(language__regex=r"^(en(-|$)|$)").order_by("-language")
    fullest = max(subtitles, key=lambda subtitle: len(subtitle.cues), default=None)
    cues = [cue for cue in fullest.synced_cues() if cue.end <= duration] if fullest else []
    dialogue = [(cue.start, cue.end) for cue in cues if cue.is_dialogue]
    if not dialogue:
        raise InputError(gettext("It has no subtitles of that kind with dialogue."))
    film, speech = LabelledFilm.from_cues(movie.path, track, cues), movie.found_speech()
    if estimate_sync(dialogue, spans_of(speech)).is_needed:
        raise InputError(gettext("Its subtitles are out of time. Shift them on their page."))
    inside = without(speech, [(0, film.span[0]), (film.span[1], duration)])
    uncued = sum(segment.duration for segment in without(inside, spans_of(film.labels)))
    if uncued > MOST_SPEECH_WITHOUT_CUES * sum(segment.duration for segment in inside):
        raise InputError(gettext("Much of its speech has no cue."))
    return TrainingFilm(movie, film, gettext("Subtitles: {fullest}").format(fullest=fullest))
