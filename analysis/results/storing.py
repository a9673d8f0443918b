"""`ml.pipeline`'s detections and outcomes as rows, and back."""

import importlib.metadata
from dataclasses import asdict

from analysis.films.jobs import ask_for_previews, outdate_preview
from analysis.models import (
    Analysis,
    ChannelResult,
    ChannelVerdict,
    Movie,
    Prediction,
    Result,
    VoiceEmbeddings,
)
from analysis.results.figures import store_figures
from ml.channels import Mix
from ml.media.layouts import Layout
from ml.media.streams import Coverage
from ml.pipeline import Detection, Outcome
from ml.records import from_mapping
from ml.sampling.design import Strata
from ml.speech.detection import TrackFrames
from ml.speech.frames import Frames
from ml.speech.segmenter import Segmenter
from ml.speech.system import System

RECORDED_PACKAGES = ("mediagender", "av", "onnxruntime")


def store_analysis(
    movie: Movie, system: System, file_hash: str, detection: Detection, for_comparison: bool
) -> Analysis:
    analysis = movie.analyses.create(
        system=system.name,
        for_comparison=for_comparison,
        segmenter=asdict(detection.segmenter),
        versions={name: importlib.metadata.version(name) for name in RECORDED_PACKAGES},
        file_hash=file_hash,
        model_hash=system.model_hash,
        frames_identity=detection.frames_identity,
        declared_duration=detection.declared_duration,
        layout=detection.layout,
        reading=detection.reading,
        why_no_embeddings=detection.why_no_embeddings,
    )
    if detection.embeddings:
        VoiceEmbeddings.objects.create(analysis=analysis, data=detection.embeddings.to_bytes())
    rows = {row.as_track(): row for row in movie.tracks.all()}
    for new in (own.track for own in detection.tracks if own.track not in rows):
        rows[new] = movie.tracks.create(**new.to_dict())
    ChannelResult.objects.bulk_create(
        ChannelResult(
            analysis=analysis,
            track=rows[track.track],
            mix=mix,
            frames=frames.to_bytes(),
            coverage=asdict(track.coverage),
        )
        for track in detection.tracks
        for mix, frames in track.frames.items()
    )
    return analysis


def detection_of(analysis: Analysis) -> Detection:
    tracks: dict[int, TrackFrames] = {}
    for channel in analysis.channels.select_related("track").order_by("pk"):
        track = channel.track.as_track()
        coverage = from_mapping(Coverage, channel.coverage)
        entry = tracks.setdefault(track.index, TrackFrames(track, coverage, {}))
        entry.frames[Mix(channel.mix)] = Frames.from_bytes(bytes(channel.frames))
    return Detection(
        tracks=list(tracks.values()),
        segmenter=from_mapping(Segmenter, analysis.segmenter),
        frames_identity=analysis.frames_identity,
        declared_duration=analysis.declared_duration,
        is_part=analysis.movie.lacks_parts,
        layout=Layout(analysis.layout),
        reading=analysis.reading,
        embeddings=analysis.load_embeddings(),
        why_no_embeddings=analysis.why_no_embeddings,
    )


def store_result(analysis: Analysis, outcome: Outcome) -> Result:
    """Unless the analysis is for comparison, it becomes the film's figure."""
    strata = Strata.of(outcome.segments, outcome.duration, outcome.settings.excluded_spans)
    result = Result.objects.create(
        analysis=analysis,
        settings=asdict(outcome.settings),
        software_version=importlib.metadata.version("mediagender"),
        system_version=outcome.system_version,
        identity=outcome.identity,
        original_track=outcome.original,
        original_is_dub=outcome.original_is_dub,
        lowest_agreement=min(
            (c.agreement for c in outcome.channels if c.used and c.agreement is not None),
            default=None,
        ),
        duration=outcome.duration,
        cut_short=outcome.cut_short,
        warnings=outcome.warnings,
        reading=outcome.reading,
        why_no_voices=outcome.why_no_voices,
        rival_tracks=outcome.rivals,
        stratum_seconds=strata.seconds_by_name,
        female_share=outcome.totals.female_share,
        original_share=outcome.original_totals.female_share,
        **asdict(outcome.totals),
    )
    Prediction.objects.bulk_create(Prediction(result=result, **asdict(s)) for s in outcome.segments)
    ChannelVerdict.objects.bulk_create(
        ChannelVerdict(
            result=result,
            track=analysis.tracks[report.channel.track],
            mix=report.channel.mix,
            used=report.used,
            reason=report.reason,
            offset=report.offset,
            female_share=report.totals.female_share if report.totals else None,
            speech_seconds=report.speech_seconds,
            agreement=report.agreement,
            warnings=report.warnings,
            timeline=report.segments,
        )
        for report in outcome.channels
    )
    if not analysis.for_comparison:
        film = Movie.objects.filter(pk=analysis.movie_id)
        before = film.get().result
        if before and before.original.sources != result.original.sources:
            outdate_preview(analysis.movie)
        film.update(result=result, fusion_settings=result.settings)
        store_figures(analysis.movie_id)
        ask_for_previews(film)
    return result
