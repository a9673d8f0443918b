from typing import Any

from django import forms

from analysis.checking import PRECISIONS, Population
from analysis.models import Study

SECONDS_A_CLIP = 5


class PrecisionForm(forms.Form):
    def __init__(self, population: Population, data: Any) -> None:
        super().__init__(data, label_suffix="")
        sizes = {precision: population.clips_for(precision) for precision in PRECISIONS}
        self.fields["precision"] = forms.TypedChoiceField(
            coerce=float,
            initial=0.05,
            choices=[
                (
                    p,
                    f"About ± {100 * p:.0f} points: {clips:,} clips, "
                    f"some {clips * SECONDS_A_CLIP / 60:.0f} min",
                )
                for p, clips in sizes.items()
            ],
        )


class StudyForm(forms.ModelForm):
    class Meta:
        model = Study
        fields = ["name"]
