from typing import Any

from django import forms

from analysis.spotchecks.checking import PRECISIONS, Population
from ml.sampling.design import MOST_CLIPS

SECONDS_A_CLIP = 5
HALF_AN_HOUR = 1800 // SECONDS_A_CLIP  # clips


class PrecisionForm(forms.Form):
    def __init__(self, population: Population, data: Any) -> None:
        super().__init__(data, label_suffix="")
        sizes = {precision: population.clips_for(precision) for precision in PRECISIONS}
        self.fields["precision"] = forms.TypedChoiceField(
            coerce=float,
            initial=min((p for p in sizes if sizes[p] <= HALF_AN_HOUR), default=PRECISIONS[0]),
            choices=[
                (
                    p,
                    f"About ± {100 * p:.0f} points: {clips:,} clips, "
                    f"some {clips * SECONDS_A_CLIP / 60:.0f} min",
                )
                for p, clips in sizes.items()
                if clips < MOST_CLIPS or p == PRECISIONS[0]  # else it is out of reach
            ],
        )
