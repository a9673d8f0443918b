"""Takes a film through `ml.pipeline`, and keeps what comes out."""

from contextlib import nullcontext
from typing import Any

from django.utils.translation import gettext

from analysis.films.contents import stamps_of
from analysis.films.jobs import discard_if_unused, saving_preview
from analysis.films.names import name_of, read_name, take_name
from analysis.films.parts import join_sound
from analysis.jobs.running import RunningJob
from analysis.models import Movie
from analysis.results.replaced_files import FileIdentity, adopt, choices_for, for_tracks
from analysis.results.storing import detection_of, store_analysis, store_result
from analysis.results.systems import system_named
from ml.arrays import Floats
from ml.errors import InputError
from ml.fusion.settings import FusionSettings
from ml.media.embedded import EmbeddedSubtitles
from ml.media.probe import MediaInfo
from ml.media.tracks import Track
from ml.pipeline import conclude, detect
from ml.speech.detection import find_tracks
from ml.systems import usual_method


def analyse(job: RunningJob, system: str, for_comparison: bool) -> None:
    movie, chosen, subtitles = job.movie, system_named(system), EmbeddedSubtitles()
    if not movie.file:
        raise InputError(gettext("This film has no media file. Upload it again."))
    stamps = stamps_of(movie)
    join_sound(movie, lambda fraction: job.report(0))
    reading = find_tracks(movie.path, FusionSettings.from_dict(movie.fusion_settings).layout)
    with job.holding():
        _describe(movie, reading.info)
    file = FileIdentity.of(movie)
    choices = choices_for(movie, file, reading)
    settings = for_tracks(_settings(movie, choices, chosen.name), movie, reading.tracks)
    wants_preview = not for_comparison and movie.result is None
    previewed = None
    try:
        with saving_preview(file.sha256) if wants_preview else nullcontext() as write:

            def preview(track: Track, samples: Floats) -> None:
                nonlocal previewed
                if write:
                    write(samples)
                    previewed = track.index

            detection = detect(
                movie.path,
                chosen,
                settings,
                reading,
                is_part=movie.lacks_parts,
                progress=job.report,
                subtitles=subtitles,
                preview=preview,
            )
            if stamps_of(movie) != stamps:
                raise InputError(
                    gettext("The file changed while it was read. Is it still being copied?")
                )
        outcome = conclude(detection, settings)
        with job.finishing() as done:
            adopt(movie.pk, file, choices)
            if wants_preview:
                Movie.objects.filter(pk=movie.pk).update(preview_track=previewed)
            for index, found in subtitles.tracks.items():
                movie.subtitles.get_or_create(stream=index, defaults=vars(found))
            analysis = store_analysis(movie, chosen, file.sha256, detection, for_comparison)
            store_result(analysis, outcome)
            done["model_hash"] = chosen.model_hash
    finally:
        discard_if_unused(file.sha256)


def fuse_again(job: RunningJob, analysis_id: int) -> None:
    analysis = job.movie.analyses.get(pk=analysis_id)
    settings = _settings(job.movie, job.movie.fusion_settings, analysis.system)
    outcome = conclude(detection_of(analysis), settings)
    with job.finishing():
        store_result(analysis, outcome)


def _settings(movie: Movie, choices: dict[str, Any], system: str) -> FusionSettings:
    """The user's choices, except that a combination chosen for one system is not another's."""
    usual = {"method": usual_method(system)}
    is_other_system = movie.result and movie.result.analysis.system != system
    return FusionSettings.from_dict(choices | usual if is_other_system else usual | choices)


def _describe(movie: Movie, info: MediaInfo) -> None:
    if not movie.container and (info.title or info.year):
        take_name(movie, read_name(name_of(movie), info.title, info.year))
    Movie.objects.filter(pk=movie.pk).update(container=info.container, video_codec=info.video_codec)
