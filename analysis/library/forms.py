from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_lazy

from analysis.dashboards.selection import Selection
from analysis.films.details import LABELS
from analysis.films.forms import read_typed
from analysis.films.vocabulary import LISTS, Vocabulary
from analysis.models import Field, Movie
from analysis.pages.stale_forms import RefusesStale
from analysis.results import systems
from ml.errors import InputError
from ml.formats.field_values import Kind
from ml.formats.film_cells import MAX_NAME


def films_among(ids: Iterable[str]) -> QuerySet[Movie]:
    """Those that still exist."""
    numbers = [int(pk) for pk in ids if pk.isdecimal() and len(pk) < 10]
    return Movie.objects.filter(pk__in=numbers).order_by("pk")


class BulkForm(forms.Form):
    ACTIONS = {
        "compare": gettext_lazy("Compare their shares"),
        "collect": gettext_lazy("Add to a collection"),
        "uncollect": gettext_lazy("Take out of a collection"),
        "series": gettext_lazy("Put in a series"),
        "set": gettext_lazy("Set a detail or field"),
        "add": gettext_lazy("Add a genre or another choice"),
        "take_out": gettext_lazy("Take out a genre or another choice"),
        "clear": gettext_lazy("Clear a detail or field"),
        "analyse": gettext_lazy("Analyse again"),
        "run_beside": gettext_lazy("Run a system for comparison"),
        "switch": gettext_lazy("Run a system and replace the figures"),
        "remove_media": gettext_lazy("Remove media…"),
        "delete": gettext_lazy("Delete…"),
    }
    EDITS = ("set", "add", "take_out", "clear")
    _SHORTCUTS = {
        "collect": ("add", "collections"),
        "uncollect": ("take_out", "collections"),
        "series": ("set", "series"),
    }
    _SHARED = ("genres", "year", "series", "season", "collections")  # that films can have in common

    action = forms.ChoiceField(label=gettext_lazy("With the ticked films"), choices=ACTIONS.items())
    detail = forms.ChoiceField(label=gettext_lazy("Which"), required=False)
    name = forms.CharField(label=gettext_lazy("Name or value"), required=False, max_length=300)
    system = forms.ChoiceField(label=gettext_lazy("System"), required=False)
    query = forms.CharField(required=False, widget=forms.HiddenInput)  # the library's filters
    everything = forms.BooleanField(required=False)  # that those filters select

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)
        self.vocabulary = Vocabulary()
        self.labels = {key: str(LABELS[key]) for key in self._SHARED}
        self.labels |= {key: field.name for key, field in self.vocabulary.fields.items()}
        self.fields["detail"].choices = self.labels.items()  # type: ignore[attr-defined]
        self.fields["system"].choices = systems.choices()  # type: ignore[attr-defined]

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        own, ticked = self.cleaned_data, set(self.data.getlist("chosen"))  # type: ignore[attr-defined]
        films = Selection(own["query"]).films if own["everything"] else films_among(ticked)
        own["films"] = films = films.order_by("pk")
        own["gone"] = 0 if own["everything"] else len(ticked) - len(films)
        if not films:
            raise forms.ValidationError(
                gettext("Those films have been deleted already.")
                if ticked
                else gettext("Tick some films first.")
            )
        own["action"], own["detail"] = self._SHORTCUTS.get(
            own["action"], (own["action"], own["detail"])
        )
        if own["action"] in self.EDITS:
            own["value"] = self._value(own["action"], own["detail"], own["name"])

    def _value(self, action: str, key: str, text: str) -> Any:
        if not key:
            raise forms.ValidationError(gettext("Choose which detail to change."))
        field, label = self.vocabulary.field(key), self.labels[key]
        has_several = key in LISTS or (field and field.kind == Kind.CHOICES)
        if action in ("add", "take_out") and not has_several:
            raise forms.ValidationError(
                gettext("{label} holds one value, so set it or clear it.").format(label=label)
            )
        if action != "clear" and not text:
            raise forms.ValidationError(
                gettext("Type a name or value for {label}. Nothing was changed.").format(
                    label=label
                )
            )
        if key == "collections" and action != "clear":  # one name, even with a comma in it
            return self.vocabulary.spelt(key, [text[:MAX_NAME]])
        try:
            value = read_typed(key, "" if action == "clear" else text, self.vocabulary)
        except InputError as error:
            raise forms.ValidationError(
                gettext("“{text}” cannot be used for {label}. {error}").format(
                    text=text, label=label, error=error
                )
            ) from error
        return self.vocabulary.spelt(key, value)


class FieldForm(RefusesStale, forms.ModelForm):
    class Meta:
        model = Field
        fields = ["name", "kind"]

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if (other := Field.find(name)) and other.pk != self.instance.pk:
            raise forms.ValidationError(
                gettext("The field {other} has or had this name.").format(other=other)
            )
        return name


class RenameForm(forms.Form):
    old = forms.MultipleChoiceField(
        error_messages={
            "required": gettext_lazy("Tick the values to rename."),
            "invalid_choice": gettext_lazy(
                "%(value)s has been renamed already, so nothing was changed."
            ),
        }
    )
    new = forms.CharField(label=gettext_lazy("New name"), max_length=MAX_NAME)

    def __init__(self, values: Iterable[str], data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.fields["old"].choices = [(value, value) for value in values]  # type: ignore[attr-defined]
