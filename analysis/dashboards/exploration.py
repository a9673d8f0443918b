"""The one way from an address to its figures: a page of Explore, its selection and its options."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from django.http import QueryDict
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.http import urlencode
from django.utils.translation import gettext, gettext_lazy

from analysis.dashboards.drawing.blocks import warn
from analysis.dashboards.findings.by_group import by_group
from analysis.dashboards.findings.common import Finding, Options
from analysis.dashboards.findings.comparison import comparison
from analysis.dashboards.findings.over_time import over_time
from analysis.dashboards.findings.overview import overview
from analysis.dashboards.findings.ranking import ranking
from analysis.dashboards.options import BALANCE, OptionsForm
from analysis.dashboards.selection import Selection


class Page(NamedTuple):
    name: str | Promise
    find: Callable[[Selection, Options], Finding]
    defaults: Mapping[str, str]  # of its options


_SHARE = {"measure": "share"}
PAGES = {
    "overview": Page(gettext_lazy("Overview"), overview, {}),
    "trend": Page(gettext_lazy("Over time"), over_time, _SHARE | {"period": "", "then_by": ""}),
    "groups": Page(gettext_lazy("By group"), by_group, _SHARE | {"by": "genre"}),
    "periods": Page(
        gettext_lazy("By two fields"), by_group, _SHARE | {"by": "genre", "then_by": "decade"}
    ),
    "compare": Page(gettext_lazy("Compare"), comparison, _SHARE | {"split": "year", "by": ""}),
    "ranking": Page(gettext_lazy("Ranking"), ranking, {"rank": BALANCE, "length": "10"}),
}


class Exploration:
    def __init__(
        self, page: str, query: QueryDict | str, selection: Selection | None = None
    ) -> None:
        """`query` gives the options, and also the films unless a `selection` is given."""
        query = QueryDict(query) if isinstance(query, str) else query
        self.page, self.selection = page, selection or Selection(query)
        self.form = OptionsForm(self.selection, PAGES[page].defaults, query)

    @property
    def query(self) -> str:
        return urlencode([*self.selection.parameters, *self.form.parameters])

    @property
    def url(self) -> str:
        return f"{reverse(f'dashboard-{self.page}')}?{self.query}"

    @property
    def problem(self) -> str:
        """Why there are no figures, if so."""
        if self.selection.error:
            return self.selection.error
        if not len(self.selection.table):
            return gettext("No film is counted under these filters.")
        errors = (
            f"{self.form[name].label}: {own[0]}" if name in self.form.fields else str(own[0])
            for name, own in self.form.errors.items()
        )
        return " ".join(errors)

    @cached_property
    def finding(self) -> Finding:
        if problem := self.problem:
            return Finding(str(PAGES[self.page].name), [warn(problem)])
        return PAGES[self.page].find(self.selection, self.form.options)
