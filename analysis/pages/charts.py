"""Plotly figures, as plain dictionaries: `plotly.graph_objects` would cost more than the page.

Colours are CSS variables, which charts.js resolves for the light or the dark theme.
"""

from typing import Any

Figure = dict[str, Any]

AXIS = {"gridcolor": "var(--line)", "zeroline": False, "fixedrange": True}
