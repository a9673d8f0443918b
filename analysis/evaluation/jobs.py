"""Scores everything that was said about a film against one reference."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils.translation import gettext, gettext_lazy

from analysis.evaluation.scores import RESULT, out_of_date
from analysis.jobs.kinds import Kind, every_sweep
from analysis.jobs.running import RunningJob
from analysis.labels.references import Reference
from analysis.models import AnnotationSet, Evaluation, Movie, Result, TrainedSystem
from analysis.models.evaluation import Scored
from analysis.results.storing import detection_of
from analysis.results.systems import other_results
from ml.channels import Channel, Mix
from ml.fusion.combiner import Combiner
from ml.fusion.settings import FusionSettings, Method
from ml.scoring.labelled import LabelledTime, has_edges_of
from ml.scoring.scorecard import Scorecard
from ml.segments import Segment
from ml.speech.frames import Frames


class _Output(NamedTuple):
    name: str
    segments: list[Segment]
    frames: Frames | None
    system: str
    pools: bool = True
    is_system: bool = False


def _score(job: RunningJob, reference_id: int, basis: str) -> None:
    """`basis` was taken before: a change since then leaves the scores marked out of date."""
    approved = AnnotationSet.objects.approved().filter(pk=reference_id)
    if not (labels := approved.first()):
        return
    reference = Reference.of(labels)
    scores = {
        "basis": basis,
        "outputs": list(_scores(labels.movie, reference.time)),
        "has_model_times": reference.has_model_times,
        "labelled_seconds": reference.time.seconds,
    }
    with job.finishing():
        if approved.select_for_update().first():
            Evaluation.objects.update_or_create(reference=labels, defaults=scores)


SCORING = Kind("scoring", gettext_lazy("Scoring"), _score, priority=1)


def subject_of(reference: AnnotationSet) -> str:
    return f"scores {reference.pk}"


def ask_for_scores(references: Sequence[AnnotationSet]) -> None:
    for reference, basis in out_of_date(references).items():
        SCORING.ensure(
            subject_of(reference), reference.movie, reference_id=reference.pk, basis=basis
        )


@receiver(post_save, sender=AnnotationSet)
def _score_when_approved(instance: AnnotationSet, raw: bool, **_: object) -> None:
    """So that the scores are usually there before anyone opens them."""
    if instance.is_reference and not raw:
        ask_for_scores([instance])


@every_sweep
def keep_scores_current() -> None:
    ask_for_scores(list(AnnotationSet.objects.references()))


def _scores(movie: Movie, truth: LabelledTime) -> Iterator[Scored]:
    taught, outputs = TrainedSystem.names_taught_by(movie), list(_outputs(movie))

    def card_of(output: _Output, time: LabelledTime) -> Scorecard:
        return Scorecard.of(time.segments, time.span, output.segments, frames=output.frames)

    def scored(output: _Output, card: Scorecard) -> Scored:
        has_learnt = output.system in taught
        return Scored(
            output.name, output.pools, card, output.is_system, has_learnt_the_film=has_learnt
        )

    cards: dict[int, Scorecard] = {}  # one timeline may be listed under several names
    for output in outputs:
        if id(output.segments) not in cards:
            cards[id(output.segments)] = card_of(output, truth)
        yield scored(output, cards[id(output.segments)])
    for tool in movie.annotation_sets.filter(kind=AnnotationSet.Kind.TOOL):
        answer = tool.labelled_time()
        part = truth.shared_with(answer)
        card = Scorecard.of(part.segments, part.span, answer.segments)
        has_its_times = has_edges_of(truth.segments, answer.segments)
        yield Scored(tool.name, True, card, is_tool=True, has_the_references_times=has_its_times)
        if movie.result and part.known != truth.known:
            beside = scored(outputs[0], card_of(outputs[0], part))
            yield beside._replace(pools=False, beside=tool.name)


def _outputs(movie: Movie) -> Iterator[_Output]:
    if result := movie.result:
        settings, combiner = FusionSettings.from_dict(result.settings), _combiner(result)
        system = result.analysis.system
        own = result.predictions.segments(), combiner.combined_frames(settings.method), system
        yield _Output(str(RESULT), *own)
        # Under its system's name too, so that rows of different systems cover the same films.
        yield _Output(_name_of(result), *own, is_system=True)
        if len(combiner.frames) > 1:
            combiner.timelines = {
                Channel(verdict.track.index, Mix(verdict.mix)): verdict.timeline
                for verdict in result.verdicts.select_related("track")
            }
            for method in Method:
                if method is not settings.method and combiner.can_combine(method):
                    segments = combiner.combine(replace(settings, method=method))
                    frames = combiner.combined_frames(method)
                    yield _Output(method.description, segments, frames, system)
            for channel, segments in combiner.timelines.items():
                if (frames := combiner.frames[channel]).heard.all():
                    name = gettext("Track {track} {mix}").format(
                        track=channel.track, mix=channel.mix.description
                    )
                    yield _Output(name, segments, frames, system, pools=False)
    for other in other_results(movie):
        frames = _combiner(other).combined_frames(Method(other.settings["method"]))
        name, segments = _name_of(other), other.predictions.segments()
        yield _Output(name, segments, frames, other.analysis.system, is_system=True)


def _name_of(result: Result) -> str:
    return gettext("System {name}").format(name=result.system_label)


def _combiner(result: Result) -> Combiner:
    settings = replace(FusionSettings.from_dict(result.settings), original=result.original_track)
    return detection_of(result.analysis).combiner(settings)
