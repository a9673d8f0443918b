"""Plotly figures, as plain dictionaries: `plotly.graph_objects` would cost more than the page.

Colours are CSS variables, which charts.js resolves for the light or the dark theme.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ml.arrays import moving_sum
from ml.clock import clock_time, spoken_length
from ml.segments import GENDERS, Label, Segment
from ml.timeline import seconds_by_bin
from ml.totals import share

Figure = dict[str, Any]

LANES = {Label.FEMALE: "Women", Label.MALE: "Men", Label.SINGING: "Singing"}
SHARE_POINTS = 240
STRIP_BINS = 300


def timeline(segments: Sequence[Segment], duration: float) -> Figure:
    """Who speaks when, above the women's share so far and in the time around each moment."""
    lanes = {label: [s for s in segments if s.label == label] for label in LANES}
    shown = [label for label in LANES if label in GENDERS or lanes[label]]
    axis = {"gridcolor": "var(--line)", "zeroline": False, "fixedrange": True}
    return {
        "data": [
            *(_lane(label, lanes[label]) for label in shown),
            *_share_lines(segments, duration),
        ],
        "layout": {
            "margin": {"l": 58, "r": 12, "t": 6, "b": 64},
            "barmode": "overlay",
            "bargap": 0.22,
            "hovermode": "closest",
            "legend": {"orientation": "h", "y": -0.1, "yanchor": "top", "x": 0},
            "xaxis": axis
            | {
                "range": [0, duration],
                "maxallowed": duration,
                "minallowed": 0,
                "fixedrange": False,
                "anchor": "y2",
            },
            "yaxis": axis
            | {
                "domain": [0.58, 1],
                "type": "category",
                "categoryarray": [LANES[label] for label in reversed(shown)],
                "range": [-0.5, len(shown) - 0.5],
                "showgrid": False,
                "ticklabelstandoff": 6,
            },
            "yaxis2": axis
            | {
                "domain": [0, 0.5],
                "range": [-0.04, 1.04],
                "tickformat": ".0%",
                "dtick": 0.5,
                "ticklabelstandoff": 6,
            },
        },
    }


def strip(segments: Sequence[Segment], duration: float) -> dict[str, str]:
    """SVG paths for a channel's small timeline: women above the middle line, men below it."""
    edges = np.linspace(0, max(duration, 1e-3), STRIP_BINS + 1)
    paths = {}
    for label, direction in ((Label.FEMALE, -10), (Label.MALE, 10)):
        heights = (
            (direction * seconds_by_bin(segments, label, edges) / edges[1]).round().astype(int)
        )
        paths[str(label)] = "M0 0" + "".join(f"V{height}h1" for height in heights.tolist()) + "V0z"
    return paths


def _lane(label: Label, segments: list[Segment]) -> Figure:
    return {
        "type": "bar",
        "orientation": "h",
        "name": LANES[label],
        "showlegend": False,
        "base": [round(segment.start, 2) for segment in segments],
        "x": [round(segment.duration, 2) for segment in segments],
        "y": [LANES[label]] * len(segments),
        "customdata": [(clock_time(s.start), round(s.confidence, 2)) for s in segments],
        "marker": {"color": f"var(--{label})", "line": {"width": 0}},
        "hovertemplate": LANES[label]
        + " at %{customdata[0]}, confidence %{customdata[1]:.0%}<extra></extra>",
    }


def _share_lines(segments: Sequence[Segment], duration: float) -> list[Figure]:
    edges = np.linspace(0, duration, SHARE_POINTS + 1)
    female, male = (seconds_by_bin(segments, label, edges) for label in GENDERS)
    reach = SHARE_POINTS // 24
    nearby = f"Within {spoken_length(duration * reach / SHARE_POINTS)} either way"
    lines = {
        nearby: (moving_sum(female, reach), moving_sum(male, reach), "var(--female)", 1.5),
        "Women's share so far": (female.cumsum(), male.cumsum(), "var(--ink)", 2),
    }
    return [
        {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "yaxis": "y2",
            "x": edges[1:].round(2).tolist(),
            # With no speech there is no share, and the line breaks.
            "y": [
                share(*pair)
                for pair in zip(women.round(2).tolist(), men.round(2).tolist(), strict=True)
            ],
            "line": {"color": colour, "width": width},
            "hovertemplate": name + ": %{y:.0%}<extra></extra>",
        }
        for name, (women, men, colour, width) in lines.items()
    ]
