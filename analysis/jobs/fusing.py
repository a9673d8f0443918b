"""The short part of an analysis: from its channel results to the film's result."""

import logging
from dataclasses import asdict, fields

from django.db import InterfaceError, OperationalError, transaction

from analysis.jobs.heartbeat import UNEXPECTED
from analysis.models import Analysis, ChannelVerdict, Movie, Prediction, Result
from analysis.models.jobs import State
from ml.channels import Mix
from ml.fusion.fuse import Fusion, fuse
from ml.fusion.settings import FusionSettings
from ml.media.decode import Coverage
from ml.media.parts import ONLY_A_PART, is_a_part
from ml.media.probe import Track
from ml.sampling.design import Strata
from ml.speech.detection import TrackFrames
from ml.speech.frames import Frames
from ml.speech.segmenter import Segmenter
from ml.systems import usual_method

logger = logging.getLogger(__name__)


def make_result(analysis_id: int) -> None:
    """Safe to run twice, or twice at once: one result is written."""
    waiting = Analysis.objects.filter(pk=analysis_id, state=State.FUSING)
    try:
        # Going round again picks up settings that were changed while we worked.
        while analysis := waiting.select_related("movie").first():
            settings = _settings(analysis)
            segmenter = Segmenter(**analysis.settings)
            fusion = fuse(heard_tracks(analysis), analysis.declared_duration, segmenter, settings)
            with transaction.atomic():
                movie = Movie.objects.select_for_update().filter(pk=analysis.movie_id).first()
                unchanged = movie and movie.fusion_settings == analysis.movie.fusion_settings
                if unchanged and waiting.end(State.DONE):
                    _store(analysis, settings, fusion)
    except InterfaceError, OperationalError:
        raise  # the sweep asks again
    except Exception:
        logger.exception("Fusing analysis %s failed", analysis_id)
        waiting.end(State.FAILED, UNEXPECTED)


def _settings(analysis: Analysis) -> FusionSettings:
    """The user's choices, except that a combination chosen for one system is not another's."""
    chosen, usual = analysis.movie.fusion_settings, {"method": usual_method(analysis.system)}
    current = analysis.movie.result
    is_other_system = current and current.analysis.system != analysis.system
    return FusionSettings.from_dict(chosen | usual if is_other_system else usual | chosen)


def heard_tracks(analysis: Analysis) -> list[TrackFrames]:
    heard: dict[int, TrackFrames] = {}
    for channel in analysis.channels.select_related("track").order_by("pk"):
        track = Track(**{field.name: getattr(channel.track, field.name) for field in fields(Track)})
        entry = heard.setdefault(track.index, TrackFrames(track, Coverage(**channel.coverage), {}))
        entry.frames[Mix(channel.mix)] = Frames.from_bytes(bytes(channel.frames))
    return list(heard.values())


def _store(analysis: Analysis, settings: FusionSettings, fusion: Fusion) -> None:
    strata = Strata.of(fusion.segments, fusion.duration, settings.excluded_spans)
    is_part = is_a_part(analysis.movie.file_name, analysis.movie.size)
    result = Result.objects.create(
        analysis=analysis,
        settings=asdict(settings),
        original_track=fusion.original,
        original_is_dub=fusion.original_is_dub,
        lowest_agreement=min(
            (c.agreement for c in fusion.channels if c.used and c.agreement is not None),
            default=None,
        ),
        duration=fusion.duration,
        cut_short=fusion.cut_short or is_part,
        warnings=[*fusion.warnings, ONLY_A_PART] if is_part else fusion.warnings,
        stratum_seconds=strata.seconds.tolist(),
        female_share=fusion.totals.female_share,
        original_share=fusion.original_totals.female_share,
        **asdict(fusion.totals),
    )
    Prediction.objects.bulk_create(Prediction(result=result, **asdict(s)) for s in fusion.segments)
    tracks = {track.index: track for track in analysis.movie.tracks.all()}
    ChannelVerdict.objects.bulk_create(
        ChannelVerdict(
            result=result,
            track=tracks[report.channel.track],
            mix=report.channel.mix,
            used=report.used,
            reason=report.reason,
            offset=report.offset,
            female_share=report.totals.female_share,
            speech_seconds=report.totals.female_seconds + report.totals.male_seconds,
            agreement=report.agreement,
            warnings=report.warnings,
            timeline=[(s.start, s.end, s.label, s.confidence) for s in report.segments],
        )
        for report in fusion.channels
    )
    if not analysis.for_comparison:
        film = Movie.objects.filter(pk=analysis.movie_id)
        film.update(result=result, fusion_settings=asdict(settings))
