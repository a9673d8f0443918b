from typing import Any

from django import forms
from django.utils.translation import gettext

from analysis.spotchecks.drawing import PRECISIONS, ROUGH, Population
from ml.sampling.design import MOST_CLIPS

SECONDS_A_CLIP = 5
HALF_AN_HOUR = 1800 // SECONDS_A_CLIP  # clips


class PrecisionForm(forms.Form):
    def __init__(self, population: Population, data: Any) -> None:
        super().__init__(data, label_suffix="")
        sizes = {precision: population.clips_for(precision) for precision in PRECISIONS}
        # A precision that the most clips allowed would not reach is not offered.
        offered = {p: n for p, n in sizes.items() if 0 < n < MOST_CLIPS - population.clips_heard}
        self.has_choices = bool(offered)
        self.fields["precision"] = forms.TypedChoiceField(
            label=gettext("Precision"),
            coerce=float,
            initial=min((p for p, n in offered.items() if n <= HALF_AN_HOUR), default=None),
            choices=[(precision, _offer(precision, clips)) for precision, clips in offered.items()],
        )


def _offer(precision: float, clips: int) -> str:
    if precision == ROUGH:
        words = gettext("A rough figure: {clips:,} clips, about {minutes} min")
    else:
        words = gettext("Within about {points:.0f} points: {clips:,} clips, about {minutes} min")
    minutes = max(1, round(clips * SECONDS_A_CLIP / 60))
    return words.format(points=100 * precision, clips=clips, minutes=minutes)
