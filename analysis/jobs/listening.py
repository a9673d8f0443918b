"""The long part of an analysis: from the film's file to its channel results."""

import importlib.metadata
import logging
from dataclasses import asdict

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from analysis.hashes import file_hash
from analysis.jobs.heartbeat import Heartbeat, RunTakenAwayError
from analysis.models import Analysis, AudioTrack, ChannelResult, Movie
from analysis.models.runs import State
from analysis.titles import suggest
from ml.errors import InputError
from ml.media.embedded import EmbeddedSubtitles
from ml.media.probe import MediaInfo, probe
from ml.voice.hearing import HeardTrack, hear
from ml.voice.system import SYSTEMS

RECORDED_PACKAGES = ("mediagender", "av", "onnxruntime")
UNEXPECTED = "Something went wrong that we did not foresee. The server's log has the details."

logger = logging.getLogger(__name__)


def listen(analysis: Analysis) -> bool:
    """Carries out a claimed run. True when its channels are stored and await fusion."""
    try:
        with Heartbeat(analysis) as heartbeat:
            movie = analysis.movie
            if not movie.file:
                raise InputError("This film has no media file. Upload it again.")
            info = probe(movie.path)
            _describe(analysis, info)
            system, subtitles = SYSTEMS[analysis.system], EmbeddedSubtitles()
            heard = hear(movie.path, info, info.tracks, system, heartbeat.report, subtitles)
            file_hash(movie)
        _store(analysis, info, heard, subtitles)
    except RunTakenAwayError:
        pass
    except InputError as error:
        analysis.while_ours().end(State.FAILED, str(error))
    except (InterfaceError, OperationalError):
        raise  # the database is away, which is no fault of the film: the sweep starts it again
    except Exception:
        logger.exception("%s failed", analysis)
        analysis.while_ours().end(State.FAILED, UNEXPECTED)
    else:
        return True
    return False


@transaction.atomic
def _describe(analysis: Analysis, info: MediaInfo) -> None:
    if not analysis.while_ours().update(heartbeat=timezone.now()):
        raise RunTakenAwayError
    movie = analysis.movie
    row = Movie.objects.filter(pk=movie.pk)
    if not movie.container:
        # Tags can improve on the file name, but never on what the user has typed meanwhile.
        title, year = suggest(movie.file_name)
        better_title, better_year = suggest(movie.file_name, info.title, info.year)
        row.filter(title=title, year=year).update(title=better_title, year=better_year)
    row.update(container=info.container, video_codec=info.video_codec)
    for track in info.tracks:
        AudioTrack.objects.update_or_create(movie=movie, index=track.index, defaults=asdict(track))


@transaction.atomic
def _store(
    analysis: Analysis, info: MediaInfo, heard: list[HeardTrack], subtitles: EmbeddedSubtitles
) -> None:
    system = SYSTEMS[analysis.system]
    if not analysis.while_ours().update(
        state=State.FUSING,
        progress=1,
        listened=(timezone.now() - analysis.started).total_seconds() if analysis.started else None,
        heartbeat=timezone.now(),
        settings=asdict(system.segmenter),
        versions={name: importlib.metadata.version(name) for name in RECORDED_PACKAGES},
        file_hash=file_hash(analysis.movie),
        model_hash=system.model_hash,
        declared_duration=info.declared_duration,
    ):
        raise RunTakenAwayError
    for index, found in subtitles.tracks.items():
        analysis.movie.subtitles.get_or_create(stream=index, defaults=vars(found))
    rows = {row.index: row for row in analysis.movie.tracks.all()}
    ChannelResult.objects.bulk_create(
        ChannelResult(
            analysis=analysis,
            track=rows[track.track.index],
            mix=mix,
            frames=frames.to_bytes(),
            coverage=asdict(track.coverage),
        )
        for track in heard
        for mix, frames in track.frames.items()
    )
