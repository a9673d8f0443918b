"""Finds the results from version 0.1.0 whose files would now be read differently."""

from dataclasses import replace

from analysis.jobs.running import RunningJob
from analysis.models import Analysis, Result
from analysis.results.storing import detection_of
from ml.fusion.placement import place
from ml.fusion.settings import FusionSettings
from ml.media.container import MPEG_FORMATS
from ml.media.endings import breaks_off
from ml.media.streams import LONGEST_DROPOUT
from ml.speech.detection import find_tracks


def check_reading(job: RunningJob) -> None:
    result = job.movie.result
    if result and result.analysis.is_misread is None:
        is_misread = _is_misread(result)
        with job.finishing():
            Analysis.objects.filter(pk=result.analysis_id).update(is_misread=is_misread)


def _is_misread(result: Result) -> bool:
    """It takes excerpts and the stored frames, so that a large library is soon checked."""
    path = result.analysis.movie.path
    reading, heard = find_tracks(path), detection_of(result.analysis).tracks
    tracks = reading.tracks
    if [track.sources for track in tracks] != [own.track.sources for own in heard]:
        return True
    retagged = [replace(own, track=track) for own, track in zip(heard, tracks, strict=True)]
    original = place(retagged, FusionSettings.from_dict(result.settings))[0].heard
    info = reading.info
    return (
        original.track.index != result.original_track
        or bool(original.track.leaks)
        or len(info.parts) > 1
        or (info.container in MPEG_FORMATS and original.coverage.missing > LONGEST_DROPOUT)
        or (not result.cut_short and breaks_off(path, info.container))
    )
