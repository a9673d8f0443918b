"""How figures are written on pages. Loaded into every template."""

from django import template

from ml.clock import clock_time, spoken_length

register = template.Library()
register.filter("clock", clock_time)
register.filter("length_of_time", spoken_length)


@register.filter
def percent(fraction: float | None, digits: int = 1) -> str:
    """A missing figure is a dash, never 0%."""
    return "–" if fraction is None else f"{fraction:.{digits}%}"
