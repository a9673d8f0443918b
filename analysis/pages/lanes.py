"""Timelines of bars in named lanes. timeline.js ties them to the player."""

from collections.abc import Sequence

from django.utils.translation import gettext, gettext_lazy

from analysis.pages.charts import AXIS, Figure
from ml.clock import clock_time
from ml.segments import Label, Segment

MEANINGS = {
    Label.FEMALE: gettext_lazy("A woman's voice"),
    Label.MALE: gettext_lazy("A man's voice"),
    Label.BOTH: gettext_lazy("Both at once"),
    Label.CHILD: gettext_lazy("A child's voice"),
    Label.SPEECH: gettext_lazy("Speech of unclear gender"),
    Label.SINGING: gettext_lazy("Singing, not counted"),
    Label.NONE: gettext_lazy("No speech"),
    Label.IGNORE: gettext_lazy("Not scored"),
}
_COLOURS = {
    Label.FEMALE: "female",
    Label.MALE: "male",
    Label.SINGING: "singing",
    Label.IGNORE: "line",
}


def by_label(segments: Sequence[Segment]) -> dict[Label, list[Segment]]:
    groups = {label: [segment for segment in segments if segment.label == label] for label in Label}
    return {label: own for label, own in groups.items() if own}


def lane(
    name: str, label: Label, segments: Sequence[Segment], steps: bool = False, meaning: str = ""
) -> Figure:
    """`steps` marks the bars that Previous and Next go through."""
    sureness = gettext("confidence {confidence:.0%}")
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "showlegend": False,
        "meta": {"meaning": meaning or str(MEANINGS[label]), "label": label, "steps": steps},
        "base": [round(segment.start, 3) for segment in segments],
        "x": [round(segment.duration, 3) for segment in segments],
        "y": [name] * len(segments),
        "customdata": [
            clock_time(s.start)
            + (", " + sureness.format(confidence=s.confidence) if s.confidence < 1 else "")
            for s in segments
        ],
        "marker": {
            "color": f"var(--{'danger' if meaning else _COLOURS.get(label, 'edge')})",
            "line": {"width": 0},
        },
        "hovertemplate": "%{meta.meaning}: %{customdata}<extra></extra>",
    }


def lanes_layout(names: Sequence[str], duration: float) -> Figure:
    return {
        "margin": {"l": 74, "r": 12, "t": 6, "b": 28},
        "barmode": "overlay",
        "bargap": 0.22,
        "hovermode": "closest",
        "xaxis": AXIS
        | {"range": [0, duration], "minallowed": 0, "maxallowed": duration, "fixedrange": False},
        "yaxis": AXIS
        | {
            "type": "category",
            "categoryarray": names[::-1],
            "range": [-0.5, len(names) - 0.5],
            "showgrid": False,
            "ticklabelstandoff": 6,
            "automargin": True,
        },
    }
