"""One page of an intake's report, and the choices that a person makes on it."""

from copy import deepcopy
from typing import Any

from django.core.paginator import Paginator
from django.http import QueryDict

from analysis.intake.choices import Choices
from analysis.intake.report import OFFERS
from analysis.models import Intake, Sheet
from ml.formats.film_columns import READINGS
from ml.hashes import digest
from ml.records import from_mapping

PER_PAGE = 100  # lines of each list, which keeps a form within Django's 1,000 fields


class Preview:
    """Its lists turn their pages together."""

    def __init__(self, intake: Intake, page: str | None) -> None:
        self.report, self.choices = intake.report, from_mapping(Choices, intake.choices)
        self.sheet: dict[str, Any] = self.report.get("sheet") or {}
        self.mark = digest(intake.report, intake.choices)  # by which a stale page is known
        lists = [section["lines"] for section in self.report.get("sections", [])]
        lists += [*self.report.get("offers", {}).values(), self.sheet.get("rows", [])]
        self.page = Paginator(range(max(map(len, lists))), PER_PAGE).get_page(page)

    @property
    def sections(self) -> list[dict[str, Any]]:
        return [
            own | {"lines": lines, "count": len(own["lines"])}
            for own in self.report["sections"]
            if (lines := self._shown(own["lines"]))
        ]

    @property
    def offers(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "title": OFFERS[name][0],
                "note": OFFERS[name][1],
                "count": len(items),
                "items": [(*item, item[0] in getattr(self.choices, name)) for item in shown],
            }
            for name in OFFERS
            if (shown := self._shown(items := self.report["offers"].get(name, [])))
        ]

    @property
    def rows(self) -> list[dict[str, Any]]:
        return self._shown(self.sheet.get("rows", []))

    @property
    def versions(self) -> list[Sheet]:
        return [] if self.sheet["is_export"] else list(Sheet.objects.order_by("-imported"))

    def choices_in(self, sent: QueryDict) -> Choices:
        """What was chosen on other pages stays."""
        choices = deepcopy(self.choices)
        for number, column in enumerate(self.sheet.get("columns", [])):
            reading = str(sent.get(f"column-{number}", ""))
            if reading in READINGS and reading != column["reading"]:
                choices.readings[column["heading"]] = reading
        if self.sheet and (version := str(sent.get("version_of", ""))):
            others = {"0", *(str(sheet.pk) for sheet in self.versions)}
            if version in others - {str(self.sheet["version_of"])}:
                choices.version_of = int(version)
        for row in self.rows:
            line = row["line"]
            if (line in sent.getlist("use")) != row["is_ticked"]:
                choices.ticks[line] = not row["is_ticked"]
            if typed := str(sent.get(f"file-{line}", "")).strip():
                choices.pairs[line] = f"file {typed}"
            elif picked := sent.get(f"pair-{line}"):
                choices.pairs[line] = str(picked)
        for offer in self.offers:
            name = offer["name"]
            ticked = set(getattr(choices, name)) - {item[0] for item in offer["items"]}
            ticked |= set(sent.getlist(name))
            every = name in sent.getlist("every")
            offered = (token for token, _ in self.report["offers"][name])
            setattr(choices, name, [token for token in offered if every or token in ticked])
        return choices

    def _shown[T](self, lines: list[T]) -> list[T]:
        start = PER_PAGE * (self.page.number - 1)
        return lines[start : start + PER_PAGE]
