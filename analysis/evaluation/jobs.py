"""Scores everything that was said about a film against one reference."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from analysis.evaluation.scores import RESULT, SYSTEM, out_of_date
from analysis.jobs.kinds import Kind, every_sweep
from analysis.jobs.running import RunningJob
from analysis.models import AnnotationSet, Evaluation, Movie, Result
from analysis.models.evaluation import Scored
from analysis.results.storing import detection_of
from analysis.results.systems import other_results
from ml.channels import Channel, Mix
from ml.fusion.combiner import Combiner
from ml.fusion.settings import FusionSettings, Method
from ml.scoring.scorecard import Scorecard
from ml.segments import Segment
from ml.speech.frames import Frames

Output = tuple[str, bool, list[Segment], Frames | None]


def _score(job: RunningJob, reference_id: int, basis: str) -> None:
    """`basis` was taken before: a change since then leaves the scores marked out of date."""
    reference = AnnotationSet.objects.filter(pk=reference_id).first()
    if not reference:
        return
    truth, movie = reference.annotations.segments(), reference.movie
    # Labels may run on past the film, as Lehner's last chunk does.
    end = min(reference.span_end, movie.result.duration) if movie.result else reference.span_end
    span = reference.span_start, max(end, reference.span_start)
    outputs = [
        Scored(name, pools, Scorecard.of(truth, span, segments, frames=frames))
        for name, pools, segments, frames in _outputs(movie)
    ]
    with job.finishing():
        if AnnotationSet.objects.select_for_update().filter(pk=reference_id).first():
            Evaluation.objects.update_or_create(
                reference=reference, defaults={"basis": basis, "outputs": outputs}
            )


SCORING = Kind("scoring", "Scoring", _score, priority=1)


def subject_of(reference: AnnotationSet) -> str:
    return f"scores {reference.pk}"


def ask_for_scores(references: Sequence[AnnotationSet]) -> None:
    for reference, basis in out_of_date(references).items():
        SCORING.ensure(
            subject_of(reference), reference.movie, reference_id=reference.pk, basis=basis
        )


@every_sweep
def keep_scores_current() -> None:
    ask_for_scores(list(AnnotationSet.objects.references()))


def _outputs(movie: Movie) -> Iterator[Output]:
    if result := movie.result:
        settings, combiner = FusionSettings.from_dict(result.settings), _combiner(result)
        own = result.predictions.segments(), combiner.combined_frames(settings.method)
        yield RESULT, True, *own
        # Under its system's name too, so that rows of different systems cover the same films.
        yield SYSTEM + result.system_label, True, *own
        if len(combiner.frames) > 1:
            combiner.timelines = {
                Channel(verdict.track.index, Mix(verdict.mix)): verdict.timeline
                for verdict in result.verdicts.select_related("track")
            }
            for method in Method:
                if method is not settings.method and combiner.can_combine(method):
                    segments = combiner.combine(replace(settings, method=method))
                    yield method.description, True, segments, combiner.combined_frames(method)
            for channel, segments in combiner.timelines.items():
                if combiner.frames[channel].heard.all():
                    yield str(channel).capitalize(), False, segments, combiner.frames[channel]
    for other in other_results(movie):
        frames = _combiner(other).combined_frames(Method(other.settings["method"]))
        yield SYSTEM + other.system_label, True, other.predictions.segments(), frames
    for tool in movie.annotation_sets.filter(kind=AnnotationSet.Kind.TOOL):
        yield tool.name, True, tool.annotations.segments(), None


def _combiner(result: Result) -> Combiner:
    return detection_of(result.analysis).combiner(FusionSettings.from_dict(result.settings))
