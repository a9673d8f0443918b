from django import template
from django.utils.safestring import SafeString, mark_safe

from analysis.dashboards.drawing import html, plotly, svg
from analysis.dashboards.drawing.charts import Chart
from analysis.dashboards.filter_panel import FilterPanel
from analysis.dashboards.selection import Selection

register = template.Library()
register.filter("plotly_figure", plotly.figure)
register.filter("as_text", html.text)
register.filter("as_rows", html.rows)


@register.simple_tag
def filter_panel(selection: Selection) -> FilterPanel:
    return FilterPanel(selection)


@register.filter
def picture(chart: Chart) -> SafeString:
    return mark_safe(svg.draw(chart))  # ElementTree has escaped its text
