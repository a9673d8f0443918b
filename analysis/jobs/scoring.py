"""Scores everything that was said about a film against one reference."""

from collections.abc import Iterator
from dataclasses import replace

from analysis.evaluations import RESULT, bases
from analysis.jobs.fusing import heard_tracks
from analysis.models import AnnotationSet, Evaluation, Movie, Result
from analysis.systems import other_results
from ml.channels import Channel, Mix
from ml.fusion.combiner import Combiner
from ml.fusion.placement import place
from ml.fusion.settings import FusionSettings, Method
from ml.scoring.scorecard import Scorecard
from ml.segments import Segment
from ml.speech.frames import Frames
from ml.speech.segmenter import Segmenter
from ml.speech.system import DEFAULT

Output = tuple[str, bool, list[Segment], Frames | None]


def score(reference_id: int) -> None:
    sets = AnnotationSet.objects.filter(pk=reference_id)
    # The digest comes first: a change during scoring then leaves the scores marked out of date.
    basis = bases(list(sets)).get(reference_id, "")
    reference = sets.select_related("movie__result__analysis").first()
    if not reference or Evaluation.objects.filter(reference=reference, basis=basis).exists():
        return
    truth, movie = reference.annotations.segments(), reference.movie
    # Labels may run on past the film, as Lehner's last chunk does.
    end = min(reference.span_end, movie.result.duration) if movie.result else reference.span_end
    span = reference.span_start, max(end, reference.span_start)
    outputs = [
        (name, pools, Scorecard.of(truth, span, segments, frames=frames).to_json())
        for name, pools, segments, frames in _outputs(movie)
    ]
    Evaluation.objects.update_or_create(
        reference=reference, defaults={"basis": basis, "outputs": outputs}
    )


def _outputs(movie: Movie) -> Iterator[Output]:
    others = other_results(movie)
    if result := movie.result:
        settings, combiner = FusionSettings.from_dict(result.settings), _combiner(result)
        own = result.predictions.segments(), combiner.combined_frames(settings.method)
        yield RESULT, True, *own
        # Under its system's name too, so that rows of different systems cover the same films.
        if others or result.analysis.system != DEFAULT.name:
            yield f"System {result.analysis.system}", True, *own
        if len(combiner.frames) > 1:
            combiner.timelines = {
                Channel(verdict.track.index, Mix(verdict.mix)): verdict.segments()
                for verdict in result.verdicts.select_related("track")
            }
            for method in Method:
                if method is not settings.method:
                    segments = combiner.combine(replace(settings, method=method))
                    yield method.description, True, segments, combiner.combined_frames(method)
            for channel, segments in combiner.timelines.items():
                yield str(channel).capitalize(), False, segments, combiner.frames[channel]
    for other in others:
        frames = _combiner(other).combined_frames(Method(other.settings["method"]))
        yield f"System {other.analysis.system}", True, other.predictions.segments(), frames
    for tool in movie.annotation_sets.filter(kind=AnnotationSet.Kind.TOOL):
        yield tool.name, True, tool.annotations.segments(), None


def _combiner(result: Result) -> Combiner:
    placed = place(heard_tracks(result.analysis), FusionSettings.from_dict(result.settings))
    return Combiner(placed, Segmenter(**result.analysis.settings))
