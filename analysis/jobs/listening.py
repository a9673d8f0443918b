"""The long part of an analysis: from the film's file to its channel results."""

import importlib.metadata
from dataclasses import asdict

from django.db import transaction
from django.utils import timezone

from analysis.jobs.heartbeat import Heartbeat, RunTakenAwayError, ended_on_failure
from analysis.jobs.replaced_files import FileIdentity, adopt
from analysis.models import Analysis, AudioTrack, ChannelResult, Movie
from analysis.models.jobs import State
from analysis.systems import system_named
from analysis.titles import suggest
from ml.errors import InputError
from ml.media.embedded import EmbeddedSubtitles
from ml.media.probe import MediaInfo, probe
from ml.speech.detection import TrackFrames, detect_speech

RECORDED_PACKAGES = ("mediagender", "av", "onnxruntime")


def listen(analysis: Analysis) -> bool:
    """Carries out a claimed run. True when its channels are stored and await fusion."""
    with ended_on_failure(analysis):
        with Heartbeat(analysis) as heartbeat:
            movie = analysis.movie
            if not movie.file:
                raise InputError("This film has no media file. Upload it again.")
            info = probe(movie.path)
            size = movie.path.stat().st_size
            _describe(analysis, info)
            system, subtitles = system_named(analysis.system), EmbeddedSubtitles()
            heard = detect_speech(
                movie.path, info, info.tracks, system, heartbeat.report, subtitles
            )
            file = FileIdentity.of(movie)
            if file.size != size:
                raise InputError("The file changed while it was read. Is it still being copied?")
        _store(analysis, file, info, heard, subtitles)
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
    analysis: Analysis,
    file: FileIdentity,
    info: MediaInfo,
    heard: list[TrackFrames],
    subtitles: EmbeddedSubtitles,
) -> None:
    system = system_named(analysis.system)
    if not analysis.while_ours().update(
        state=State.FUSING,
        progress=1,
        listened=(timezone.now() - analysis.started).total_seconds() if analysis.started else None,
        heartbeat=timezone.now(),
        settings=asdict(system.segmenter),
        versions={name: importlib.metadata.version(name) for name in RECORDED_PACKAGES},
        file_hash=file.sha256,
        model_hash=system.model_hash,
        declared_duration=info.declared_duration,
    ):
        raise RunTakenAwayError
    adopt(analysis.movie_id, file, info)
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
