"""Takes a film through `ml.pipeline`, and keeps what comes out."""

from dataclasses import asdict
from typing import Any

from analysis import storage
from analysis.films.titles import suggest
from analysis.jobs.running import RunningJob
from analysis.models import AudioTrack, Movie
from analysis.results.replaced_files import FileIdentity, adopt, choices_for
from analysis.results.storing import detection_of, store_analysis, store_result
from analysis.results.systems import system_named
from ml.errors import InputError
from ml.fusion.settings import FusionSettings
from ml.media.embedded import EmbeddedSubtitles
from ml.media.probe import MediaInfo
from ml.pipeline import conclude, detect
from ml.systems import usual_method


def analyse(job: RunningJob, system: str, for_comparison: bool) -> None:
    movie, chosen, subtitles = job.movie, system_named(system), EmbeddedSubtitles()
    if not movie.file:
        raise InputError("This film has no media file. Upload it again.")
    size = None

    def probed(info: MediaInfo) -> None:
        nonlocal size
        size = storage.size_of(movie.file)
        with job.holding():
            _describe(movie, info)

    detection = detect(
        movie.path,
        chosen,
        name=movie.file_name,
        progress=job.report,
        probed=probed,
        subtitles=subtitles,
    )
    file = FileIdentity.of(movie)
    if file.size != size:
        raise InputError("The file changed while it was read. Is it still being copied?")
    choices = choices_for(movie, file, detection)
    outcome = conclude(detection, _settings(movie, choices, chosen.name))
    with job.finishing() as done:
        adopt(movie.pk, file, choices)
        for index, found in subtitles.tracks.items():
            movie.subtitles.get_or_create(stream=index, defaults=vars(found))
        analysis = store_analysis(movie, chosen, file.sha256, detection, for_comparison)
        store_result(analysis, outcome)
        done["model_hash"] = chosen.model_hash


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
    row = Movie.objects.filter(pk=movie.pk)
    if not movie.container:
        # Tags can improve on the file name, but never on what the user has typed meanwhile.
        title, year = suggest(movie.file_name)
        better_title, better_year = suggest(movie.file_name, info.title, info.year)
        row.filter(title=title, year=year).update(title=better_title, year=better_year)
    row.update(container=info.container, video_codec=info.video_codec)
    for track in info.tracks:
        AudioTrack.objects.update_or_create(movie=movie, index=track.index, defaults=asdict(track))
