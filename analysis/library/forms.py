from typing import Any

from django import forms

from analysis.models import Movie
from analysis.results import systems


class BulkForm(forms.Form):
    ACTIONS = {
        "compare": "Compare their shares",
        "collect": "Add to a collection",
        "uncollect": "Take out of a collection",
        "series": "Put in a series",
        "analyse": "Analyse again",
        "run_beside": "Run a system for comparison",
        "switch": "Run a system and replace the figures",
        "remove_media": "Remove media…",
        "delete": "Delete…",
    }

    chosen = forms.ModelMultipleChoiceField(
        Movie.objects.all(), error_messages={"required": "Tick some films first."}
    )
    action = forms.ChoiceField(label="With the ticked films", choices=ACTIONS.items())
    name = forms.CharField(label="Collection or series", required=False, max_length=100)
    system = forms.ChoiceField(required=False)

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        self.fields["system"].choices = systems.choices()  # type: ignore[attr-defined]

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("action") in (
            "collect",
            "uncollect",
        ) and not self.cleaned_data.get("name"):
            raise forms.ValidationError("Name the collection.")
