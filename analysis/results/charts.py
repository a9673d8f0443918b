"""The charts of one film's page."""

from collections.abc import Sequence

import numpy as np
from django.utils.translation import gettext, gettext_lazy

from analysis.pages.charts import AXIS, Figure
from analysis.pages.lanes import MEANINGS, by_label, lane, lanes_layout
from analysis.results.figures import ReviewedFilm
from ml.arrays import moving_sum, runs
from ml.characters.corrections import Action
from ml.characters.lines import Line
from ml.segments import GENDERS, Label, Segment
from ml.timeline import seconds_before, seconds_by_bin
from ml.totals import share

LANES = {
    Label.FEMALE: gettext_lazy("Women"),
    Label.MALE: gettext_lazy("Men"),
    Label.CHILD: gettext_lazy("Children"),
    Label.SINGING: gettext_lazy("Singing"),
}
SHARE_POINTS = 240
STRIP_BINS = 300
_MEANINGS = MEANINGS | {Label.IGNORE: gettext_lazy("Not dialogue")}
_EXCLUDED: Figure = {
    "fillcolor": "var(--edge)",
    "opacity": 0.35,
    "line": {"width": 0},
    "label": {
        "text": gettext_lazy("Left out"),
        "textposition": "top center",
        "font": {"color": "var(--ink)"},
    },
}


def timeline(film: ReviewedFilm) -> Figure:
    """Who speaks when, above the women's share so far and in the time around each moment."""
    segments, duration = film.segments, film.result.duration
    fixes = [
        Segment(start, end, Label(correction.label))
        for correction in film.applied
        if correction.action == Action.FIX
        for start, end in correction.spans
    ]
    bars = [
        *_lanes([line.segment for line in film.lines if not line.is_checked], is_reviewed=False),
        *_lanes([line.segment for line in film.lines if line.is_checked], is_reviewed=True),
        *(lane(gettext("Fixed"), label, own) for label, own in by_label(fixes).items()),
    ]
    names = dict.fromkeys(
        [*(str(LANES[gender]) for gender in GENDERS), *(bar["name"] for bar in bars)]
    )
    layout = lanes_layout(list(names), duration)
    layout["xaxis"]["anchor"] = "y2"
    layout["yaxis"]["domain"] = [0.58, 1]
    layout["yaxis2"] = AXIS | {
        "domain": [0, 0.5],
        "range": [-0.04, 1.04],
        "tickformat": ".0%",
        "dtick": 0.5,
        "ticklabelstandoff": 6,
    }
    layout["legend"] = {"orientation": "h", "y": -0.1, "yanchor": "top", "x": 0}
    layout["newshape"] = _EXCLUDED | {"drawdirection": "vertical"}
    layout["shapes"] = [
        _EXCLUDED | {"type": "rect", "x0": start, "x1": end, "yref": "paper", "y0": 0, "y1": 1}
        for start, end in film.excluded
    ]
    return {"data": [*bars, *_share_lines(segments, duration)], "layout": layout}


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


def presence(lines: Sequence[Line], duration: float) -> str:
    """An SVG path with a mark wherever one of the lines is spoken."""
    spoken = np.diff(
        seconds_before([line.span for line in lines], np.linspace(0, duration, STRIP_BINS + 1))
    )
    return "".join(f"M{start} 0H{stop}V10H{start}z" for start, stop in runs(spoken > 0))


def _lanes(segments: Sequence[Segment], is_reviewed: bool) -> list[Figure]:
    bars = []
    for label, own in by_label(segments).items():
        bar = lane(str(LANES.get(label, gettext("Other"))), label, own, steps=True)
        meaning = str(_MEANINGS[label])
        bar["meta"]["meaning"] = (
            gettext("{meaning}, reviewed").format(meaning=meaning) if is_reviewed else meaning
        )
        bars.append(bar)
    return bars


def _share_lines(segments: Sequence[Segment], duration: float) -> list[Figure]:
    edges = np.linspace(0, duration, SHARE_POINTS + 1)
    female, male = (seconds_by_bin(segments, label, edges) for label in GENDERS)
    minutes = max(1, round(duration / 60 / 12))
    reach = round(SHARE_POINTS * minutes * 30 / max(duration, 30))
    nearby = gettext("In the {minutes} min around each moment").format(minutes=minutes)
    lines = {
        nearby: (moving_sum(female, reach), moving_sum(male, reach), "var(--female)", 1.5),
        gettext("Women's share so far"): (female.cumsum(), male.cumsum(), "var(--ink)", 2),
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
