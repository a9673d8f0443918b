"""Everything that one output scores against one reference, by both papers' protocols."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from ml.clock import FRAME_RATE
from ml.scoring.confusion import Confusion
from ml.scoring.cues import CueScores
from ml.scoring.roc import Roc
from ml.segments import SPEECH_LABELS, Label, Segment
from ml.speech.frames import Frames
from ml.timeline import CODES, Span, covered, label_codes
from ml.translation import gettext

DEFAULT_COLLAR = 0.3
_ROCS = ("speech", "gender_where_found", "gender_where_spoken")


@dataclass(frozen=True)
class Scorecard:
    whole: Confusion = field(default_factory=Confusion)
    collared: Confusion = field(default_factory=Confusion)
    cues: CueScores = field(default_factory=CueScores)
    # These stay empty for an output that has no frame probabilities.
    speech: Roc = field(default_factory=Roc)
    gender_where_found: Roc = field(default_factory=Roc)
    gender_where_spoken: Roc = field(default_factory=Roc)

    @classmethod
    def of(
        cls,
        reference: Sequence[Segment],
        span: Span,
        output: Sequence[Segment],
        collar: float = DEFAULT_COLLAR,
        frames: Frames | None = None,
    ) -> Scorecard:
        middles = np.array([(cue.start + cue.end) / 2 for cue in reference])
        scored = covered([span], middles) & (label_codes(reference, middles) != CODES[Label.IGNORE])
        cues = list(compress(reference, scored))
        confusions = [Confusion.of(reference, output, span, width) for width in (0, collar)]
        rocs = _rocs(reference, span, output, frames) if frames else (Roc(), Roc(), Roc())
        return cls(confusions[0], confusions[1], CueScores.of(cues, output), *rocs)

    def __add__(self, other: Scorecard) -> Scorecard:
        return Scorecard(**{name: part + getattr(other, name) for name, part in vars(self).items()})

    def figures(self) -> dict[str, float | None]:
        return {name: measure.read(self) for name, measure in MEASURES.items()}

    def to_json(self) -> dict[str, Any]:
        cues = [
            {"reference": truth, "output": answer, "count": count}
            for (truth, answer), count in self.cues.counts.items()
        ]
        rocs = {name: getattr(self, name).counts.tolist() for name in _ROCS}
        return {
            "whole": self.whole.to_json(),
            "collared": self.collared.to_json(),
            "cues": cues,
        } | rocs

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Scorecard:
        cues = {(Label(c["reference"]), Label(c["output"])): c["count"] for c in stored["cues"]}
        return cls(
            whole=Confusion.from_json(stored["whole"]),
            collared=Confusion.from_json(stored["collared"]),
            cues=CueScores(Counter(cues)),
            **{name: Roc(np.array(stored[name])) for name in _ROCS},
        )


def _rocs(
    reference: Sequence[Segment], span: Span, output: Sequence[Segment], frames: Frames
) -> tuple[Roc, Roc, Roc]:
    times = (np.arange(len(frames)) + 0.5) / FRAME_RATE
    truth = np.where(covered([span], times), label_codes(reference, times), CODES[Label.IGNORE])
    spoken = np.isin(truth, [CODES[label] for label in SPEECH_LABELS])
    found = covered(((s.start, s.end) for s in output if s.label in SPEECH_LABELS), times)
    men, women = truth == CODES[Label.MALE], truth == CODES[Label.FEMALE]
    return (
        Roc.of(frames.speech, ~spoken & (truth != CODES[Label.IGNORE]), spoken),
        Roc.of(frames.female, men & found, women & found),
        Roc.of(frames.female, men, women),
    )


class Measure(NamedTuple):
    protocol: str
    title: str
    read: Callable[[Scorecard], float | None]


SPEECH = gettext("Speech detection, frame level (Hebbar et al., table 1)")
GENDER = gettext("Gender, frame level, missed speech left out (Hebbar et al., table 3)")
CUES = gettext("Subtitle level, a missed cue counted as wrong (Kumar et al., tables 2 to 4)")
TIME = gettext("Speaking time")
PROTOCOLS = (TIME, SPEECH, GENDER, CUES)

MEASURES = {
    "identification_error": Measure(
        TIME, gettext("Identification error"), lambda s: s.collared.identification_error
    ),
    "female_missed": Measure(
        TIME, gettext("Women's speech missed"), lambda s: s.collared.missed(Label.FEMALE)
    ),
    "male_missed": Measure(
        TIME, gettext("Men's speech missed"), lambda s: s.collared.missed(Label.MALE)
    ),
    "share_error": Measure(
        TIME, gettext("Error in the women's share"), lambda s: s.whole.share_error
    ),
    "vad_accuracy": Measure(SPEECH, gettext("Accuracy"), lambda s: s.whole.accuracy),
    "vad_precision": Measure(SPEECH, gettext("Precision"), lambda s: s.whole.precision),
    "vad_recall": Measure(SPEECH, gettext("Recall"), lambda s: s.whole.speech_recall),
    "vad_f1": Measure(SPEECH, "F1", lambda s: s.whole.f1),
    "vad_equal_error_rate": Measure(
        SPEECH, gettext("Equal error rate"), lambda s: s.speech.equal_error_rate
    ),
    "miss_rate": Measure(SPEECH, gettext("Miss rate"), lambda s: s.whole.miss_rate),
    "false_alarm_rate": Measure(
        SPEECH, gettext("False alarm rate"), lambda s: s.whole.false_alarm_rate
    ),
    "gender_uwa": Measure(
        GENDER, gettext("UWA, own speech detection"), lambda s: s.whole.uwa_where_found
    ),
    "gender_auc": Measure(
        GENDER, gettext("Area under ROC, own"), lambda s: s.gender_where_found.area
    ),
    "gender_uwa_oracle": Measure(
        GENDER, gettext("UWA, reference's speech"), lambda s: s.gender_where_spoken.uwa
    ),
    "gender_auc_oracle": Measure(
        GENDER, gettext("Area under ROC, reference's"), lambda s: s.gender_where_spoken.area
    ),
    "cue_uwa": Measure(CUES, gettext("UWA"), lambda s: s.cues.uwa),
    "cues_missed": Measure(CUES, gettext("Cues missed"), lambda s: s.cues.missed),
}
