"""What an approved set says about its film, for scoring and for training."""

from dataclasses import dataclass
from functools import cached_property

from analysis.models import AnnotationSet, LabelVersion, Result
from ml.scoring.labelled import LabelledTime, has_edges_of


@dataclass(frozen=True)
class Reference:
    version: LabelVersion

    @classmethod
    def of(cls, labels: AnnotationSet) -> Reference:
        return cls(labels.versions.get(number=labels.version))

    @cached_property
    def time(self) -> LabelledTime:
        """Without the film's excluded spans. Labels may also run on past its end."""
        time, result = self.version.labelled_time(), self.version.set.movie.result
        if not result:
            return time
        return time.within((0, result.duration)).leaving_out(result.settings["excluded_spans"])

    @cached_property
    def has_model_times(self) -> bool:
        """Whether it began as one of our results. If so, it cannot test where we find speech."""
        results = Result.objects.filter(analysis__movie=self.version.set.movie_id)
        return self.version.times_from == AnnotationSet.Times.MODEL or any(
            has_edges_of(self.time.segments, result.predictions.segments()) for result in results
        )
