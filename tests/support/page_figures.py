"""The figures that a page shows, read apart from its wording and layout."""

import re

from bs4 import BeautifulSoup

_FIGURE = re.compile(r"undefined|-?\d+(?:[.:]\d+)*(?:%| (?:h|min|s)\b)?")


def figures_of(html: str) -> list[list[str]]:
    """A list for each table row, paragraph and definition that has any."""
    blocks = BeautifulSoup(html, "html.parser").select("main :is(tr, p, dd, small)")
    return [found for block in blocks if (found := _FIGURE.findall(block.get_text(" ")))]


def missing_figures(expected: list[list[str]], html: str) -> list[list[str]]:
    """Blocks may move and gain figures, but those within a block keep their order."""
    shown = figures_of(html)
    return [wanted for wanted in expected if not any(_in_order(wanted, got) for got in shown)]


def _in_order(wanted: list[str], shown: list[str]) -> bool:
    rest = iter(shown)
    return all(figure in rest for figure in wanted)
