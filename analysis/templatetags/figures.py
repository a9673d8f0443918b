"""How figures are written on pages. Loaded into every template."""

from django import template

from ml.clock import clock_time, spoken_length
from ml.formats.writers import FORMATS
from ml.statistics import Estimate

register = template.Library()
register.filter("clock", clock_time)
register.filter("length_of_time", spoken_length)


@register.filter
def percent(fraction: float | None, digits: int = 1) -> str:
    """A missing figure is a dash, never 0%."""
    return "–" if fraction is None else f"{fraction:.{digits}%}"


@register.filter
def score(fraction: float | None) -> str:
    return "undefined" if fraction is None else percent(fraction)


@register.simple_tag
def export_formats() -> dict[str, str]:
    return {extension: entry.title for extension, entry in FORMATS.items()}


@register.filter
def interval(estimate: Estimate, form: str = ".1%") -> str:
    if estimate.low is None or estimate.high is None:
        return "no interval"
    return f"{estimate.low:{form}} to {estimate.high:{form}}"


@register.filter
def points(estimate: Estimate | None) -> str:
    """A change in a share, in percentage points."""
    if estimate is None:
        return "cannot be estimated from these films"
    hundredfold = Estimate(*(None if part is None else 100 * part for part in estimate))  # type: ignore[arg-type]
    return f"{hundredfold.value:+.1f} points ({interval(hundredfold, '+.1f')})"
