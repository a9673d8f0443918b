"""The choices on a view, such as what to group by. Like its filters, they live in the address."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext, gettext_lazy

from analysis.dashboards.findings.common import Options, Side
from analysis.dashboards.findings.over_time import span_variable
from analysis.dashboards.measures import MEASURES
from analysis.dashboards.selection import Parameters, Selection
from analysis.dashboards.table import Unit
from analysis.dashboards.values import Arrangement
from analysis.dashboards.variables import Variable
from analysis.models import SavedView
from ml.errors import InputError

SAVED_VIEWS = "view"  # in place of a field, for comparing any two selections
BALANCE = "balance"
MOST_CHOICES = 200
MOST_BANDS = 50
_GONE = {"invalid_choice": gettext_lazy("This choice no longer exists. Choose another.")}


class OptionsForm(forms.Form):
    """`defaults` names the choices that the view has. An empty default may be left empty."""

    def __init__(self, selection: Selection, defaults: Mapping[str, str], given: QueryDict) -> None:
        self.selection, self._defaults = selection, defaults
        self._given = {name: str(given[name]) for name in given}
        super().__init__(dict(self._given), label_suffix="")
        fields = [(key, v.name) for key, v in selection.variables.items() if key != "share"]
        measures = [(key, measure.name) for key, measure in MEASURES.items()]
        periods = [
            ("", gettext("Year or decade, as fits")),
            ("year", gettext("Year")),
            ("decade", gettext("Decade")),
        ]
        self._choice("measure", gettext("Figure"), measures)
        self._choice(
            "rank", gettext("Rank by"), [(BALANCE, gettext("Balance: how near to 50%")), *measures]
        )
        self._choice("length", gettext("At each end"), [(n, n) for n in ("5", "10", "20", "50")])
        if "period" in defaults:
            self._choice("by", gettext("Show each"), periods, "")
        self._choice(
            "split", gettext("Compare by"), [*fields, (SAVED_VIEWS, gettext("Saved views"))]
        )
        if "split" in defaults:
            self._add_sides(self.data["split"])
        for name, label in (("by", gettext("Group by")), ("then_by", gettext("Then by"))):
            nothing = [] if defaults.get(name) else [("", gettext("Nothing"))]
            self._choice(name, label, [*nothing, *fields])
        self._choice(
            "unit", gettext("Counting"), [(unit.value, unit.rule) for unit in Unit], Unit.TITLE
        )
        self.main_fields = list(self)
        chosen = [self.data[name] for name in ("split", "by", "then_by") if name in self.fields]
        if "period" in defaults and not self.data["by"]:
            chosen.insert(0, span_variable(selection))
        for key in dict.fromkeys(chosen):
            if key in selection.variables:
                self._add_arrangement(selection.variables[key])
        self.more_fields = list(self)[len(self.main_fields) :]

    def hide(self, *names: str) -> None:
        self.main_fields = [field for field in self.main_fields if field.name not in names]

    def _choice(
        self, name: str, label: str, choices: Sequence[tuple[str, str]], default: str | None = None
    ) -> None:
        if (default := self._defaults.get(name, default)) is not None:
            self.data[name] = self._given.get(name) or default  # type: ignore[index]
            self.fields[name] = forms.ChoiceField(
                label=label, choices=choices, required=False, error_messages=_GONE
            )

    def _add_sides(self, key: str) -> None:
        """Named after the field, so that values chosen for another one are not applied to it."""
        if variable := self.selection.variables.get(key):
            try:
                arrangement = self._arrangement(variable)
            except InputError:  # `clean` reports it
                arrangement = Arrangement()
            groups, _ = variable.groups(self.selection.table.members, arrangement, MOST_CHOICES)
            names = [group.name for group in groups]
        else:
            names = list(SavedView.objects.values_list("name", flat=True))
        stated = [name for name in names if not variable or name != variable.missing]
        usual = stated[::-1] if key in ("year", "decade") else stated
        for side, label, default in zip(
            ("first", "second"),
            (gettext("These films"), gettext("Compared with")),
            [*usual, "", ""],
            strict=False,
        ):
            name = f"{side}.{key}"
            value = self._given.get(name, default)
            value = self.data[name] = variable.present_name(value) if variable else value  # type: ignore[index]
            choices = [(own, own) for own in dict.fromkeys([*names, value]) if own]
            choices += [("", gettext("All the others"))] if side == "second" and variable else []
            widget = forms.Select(choices=choices)
            self.fields[name] = forms.CharField(label=label, required=False, widget=widget)

    def _add_arrangement(self, variable: Variable) -> None:
        if variable.notation:
            example = variable.notation.example_edges
            self.fields[f"bands.{variable.key}"] = forms.CharField(
                label=gettext("Your own bands for {in_sentence}").format(
                    in_sentence=variable.in_sentence
                ),
                help_text=gettext("Where each new band starts, such as {example}").format(
                    example=example
                ),
                required=False,
            )
        elif variable.key != "film":
            self.fields[f"order.{variable.key}"] = forms.CharField(
                label=gettext("Your own order for {in_sentence}").format(
                    in_sentence=variable.in_sentence
                ),
                help_text=gettext("The values that come first, such as Low; Medium; High"),
                required=False,
            )

    def _arrangement(self, variable: Variable) -> Arrangement:
        if not (notation := variable.notation):
            return Arrangement(order=_items(self._given.get(f"order.{variable.key}", ""), ";"))
        edges = _items(self._given.get(f"bands.{variable.key}", ""), r";|, ")
        if len(edges) > MOST_BANDS:
            raise InputError(
                gettext("A field can have {most_bands} bands at most.").format(
                    most_bands=MOST_BANDS
                )
            )
        return Arrangement([notation.read(edge) for edge in edges])

    def clean(self) -> dict[str, Any]:
        given, variables = self.cleaned_data, self.selection.variables
        if self.errors:
            return given
        keys = [given.get("by"), given.get("then_by")]
        if "period" in self._defaults:
            keys[0] = keys[0] or span_variable(self.selection)
        by = [variables[key] for key in dict.fromkeys(keys) if key]
        rank = given.get("rank", BALANCE)
        try:
            self.options = Options(
                measure=MEASURES[given.get("measure", "share") if rank == BALANCE else rank],
                by=by,
                arrangements={variable.key: self._arrangement(variable) for variable in by},
                sides=self._sides(by),
                by_balance=rank == BALANCE,
                length=int(given.get("length", 0)),
            )
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return given

    def _sides(self, by: Sequence[Variable]) -> list[Side]:
        if key := self.cleaned_data.get("split"):
            names = [self.cleaned_data[f"{side}.{key}"] for side in ("first", "second")]
        else:  # the short form, on the page of groups: by=genre&first=Drama&second=War
            key, names = by and by[0].key, [self._given.get(side) for side in ("first", "second")]
            if not (key and all(names)):
                return []
        if key == SAVED_VIEWS:
            return [self._saved(name) for name in names]
        variable, (first, second) = self.selection.variables[key], names
        self._arrangement(variable)
        if not first:
            raise InputError(
                gettext("None of these films has a value for {in_sentence}.").format(
                    in_sentence=variable.in_sentence
                )
            )
        for name in filter(None, names):
            variable.holding(name)  # raises if a range cannot be read
        others = self.selection.within(variable, second or first, is_negated=not second)
        return [
            Side(first, self.selection.within(variable, first)),
            Side(second or gettext("all the others"), others),
        ]

    def _saved(self, name: str) -> Side:
        if not (view := SavedView.objects.filter(name=name).first()):
            raise InputError(
                gettext("Choose two saved views. To make one, filter and press Save this view.")
            )
        own = Selection(f"{view.query}&{self.selection.query}", self.selection)
        if own.error:
            raise InputError(f"{name}: {own.error}")
        return Side(name, own.changed(unit=self.selection.filters.unit))

    @property
    def has_mistyped_bands(self) -> bool:
        try:
            for name in self.fields:
                if name.startswith("bands."):
                    self._arrangement(self.selection.variables[name.removeprefix("bands.")])
        except InputError:
            return True
        return False

    @property
    def is_arranged(self) -> bool:
        return any(field.value() for field in self.more_fields)

    @property
    def parameters(self) -> Parameters:
        """Those that were given, so that the others keep following the films."""
        names = [name for name in self.fields if name in self._given and name != "unit"]
        return [(n, self._given[n]) for n in names if self._given[n] or n.startswith("second.")]


def _items(text: str, separator: str) -> list[str]:
    return [item for item in map(str.strip, re.split(separator, text)) if item]
