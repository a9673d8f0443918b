"""How figures are written on pages. Loaded into every template."""

from django import template
from django.utils.translation import gettext

from analysis.pages.lanes import MEANINGS
from analysis.pages.shortcuts import names_in_words
from ml.clock import clock_time, spoken_length
from ml.formats.writers import FORMATS
from ml.segments import Label
from ml.statistics import Estimate

register = template.Library()
register.filter("clock", clock_time)
register.filter("length_of_time", spoken_length)
register.filter("in_words", names_in_words)


@register.filter
def percent(fraction: float | None, digits: int = 1) -> str:
    """A missing figure is a dash, never 0%."""
    return "–" if fraction is None else f"{fraction:.{digits}%}"


@register.filter
def score(fraction: float | None) -> str:
    return gettext("undefined") if fraction is None else percent(fraction)


@register.filter
def meaning(label: str) -> str:
    return str(MEANINGS[Label(label)])


@register.simple_tag
def export_formats() -> dict[str, str]:
    return {extension: entry.title for extension, entry in FORMATS.items()}


@register.filter
def interval(estimate: Estimate, form: str = ".1%") -> str:
    if estimate.low is None or estimate.high is None:
        return gettext("no margin")
    return gettext("{low} to {high}").format(
        low=format(estimate.low, form), high=format(estimate.high, form)
    )


@register.filter
def points(estimate: Estimate | None) -> str:
    """A change in a share, in percentage points."""
    if estimate is None:
        return gettext("cannot be estimated from these films")
    hundredfold = Estimate(*(None if part is None else 100 * part for part in estimate))  # type: ignore[arg-type]
    return gettext("{value:+.1f} points ({margin})").format(
        value=hundredfold.value, margin=interval(hundredfold, "+.1f")
    )
