"""How figures are written on pages. Loaded into every template."""

from django import template

from ml.clock import clock_time, spoken_length
from ml.formats.writers import FORMATS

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
