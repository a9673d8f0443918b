from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy

from analysis.models import TrainedSystem
from analysis.training.material import candidates
from ml.baselines.alignment import can_align
from ml.systems import SYSTEMS


class TrainingForm(forms.ModelForm):
    class Meta:
        model = TrainedSystem
        fields = ["name", "source", "collection"]
        labels = {"collection": gettext_lazy("Films")}

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        fields: dict[str, Any] = self.fields
        fields["collection"].empty_label = gettext("The whole library")
        fields["source"].choices = [
            choice
            for choice in TrainedSystem.Source.choices
            if choice[0] != TrainedSystem.Source.ALIGNED or can_align()
        ]

    def clean_name(self) -> str:
        if self.cleaned_data["name"].lower() in SYSTEMS:
            raise forms.ValidationError(gettext("That name is taken."))
        return self.cleaned_data["name"]

    def clean(self) -> None:
        super().clean()
        source = self.cleaned_data.get("source")
        if (
            source
            and (count := candidates(source, self.cleaned_data.get("collection")).count()) < 2
        ):
            raise forms.ValidationError(
                gettext(
                    "Training needs two analysed films that have their media and approved "
                    "labels. These films include {count}."
                ).format(count=count)
                if source == TrainedSystem.Source.LABELS
                else gettext(
                    "Training needs two analysed films that have their media and subtitles. "
                    "These films include {count}."
                ).format(count=count)
            )
