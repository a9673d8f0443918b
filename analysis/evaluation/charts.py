"""The charts of the evaluation pages."""

from collections.abc import Mapping, Sequence
from html import escape

from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext, gettext_lazy

from analysis.models import Movie
from analysis.pages.charts import AXIS, Figure
from analysis.pages.lanes import by_label, lane, lanes_layout
from ml.scoring.confusion import Confusion
from ml.scoring.labelled import LabelledTime
from ml.scoring.roc import Roc
from ml.segments import Label, Segment
from ml.timeline import Span, spans_of, without

ERRORS = {
    "missed": gettext_lazy("Missed speech"),
    "invented": gettext_lazy("Invented speech"),
    "confused": gettext_lazy("Wrong gender"),
}
_MOST_FILMS = 20
_COLOURS = ("--ink", "--female", "--male", "--singing", "--danger", "--edge")
_DASHES = ("solid", "dash", "dot")


def against_reference(
    reference: LabelledTime,
    output: Sequence[Segment],
    wrong: Mapping[str, Sequence[Span]],
    duration: float,
) -> Figure:
    unknown = without([Segment(0, duration, Label.IGNORE)], reference.known)
    shown = [s for s in without(reference.segments, spans_of(unknown)) if s.label != Label.IGNORE]
    timelines = {gettext("Reference"): shown + unknown, "MediaGender": output}
    bars = [
        lane(name, label, own)
        for name, segments in timelines.items()
        for label, own in by_label(segments).items()
        if label is not Label.NONE
    ]
    names = [str(ERRORS[kind]) for kind in wrong]
    bars += [
        lane(name, Label.NONE, [Segment(*s, Label.NONE) for s in spans], True, name)
        for name, spans in zip(names, wrong.values(), strict=True)
    ]
    return {"data": bars, "layout": lanes_layout([*timelines, *names], duration)}


def errors_by_film(films: Sequence[tuple[Movie, Confusion]]) -> Figure | None:
    shares = {
        movie: [seconds / found.spoken_seconds for seconds in _errors(found)]
        for movie, found in films
        if found.spoken_seconds
    }
    worst = sorted(shares, key=lambda movie: sum(shares[movie]))[-_MOST_FILMS:]
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": kind,
            "x": [round(shares[movie][index], 4) for movie in worst],
            "y": list(range(len(worst))),
            "customdata": [reverse("film-evaluation", args=[movie.pk]) for movie in worst],
            "marker": {"color": f"var(--{colour})"},
            "hovertemplate": f"{kind}: %{{x:.1%}}<extra></extra>",
        }
        for index, (kind, colour) in enumerate(
            zip(map(str, ERRORS.values()), ("edge", "singing", "danger"), strict=True)
        )
    ]
    titles = [escape(Truncator(movie).chars(24), quote=False) for movie in worst]
    layout = {
        "height": 50 + 26 * len(worst),
        "barmode": "stack",
        "margin": {"l": 12, "r": 12, "t": 6, "b": 28},
        "showlegend": False,  # the page has one, which wraps on a narrow screen
        "xaxis": AXIS | {"tickformat": ".0%", "rangemode": "tozero"},
        "yaxis": AXIS
        | {"tickvals": list(range(len(worst))), "ticktext": titles, "automargin": True}
        | {"showgrid": False, "ticklabelstandoff": 6},
    }
    return {"data": bars, "layout": layout} if worst else None


def _errors(found: Confusion) -> list[float]:
    return [found.missed_seconds, found.invented_seconds, found.confused_seconds]


def roc_curves(rocs: Mapping[str, Roc], across: str, up: str) -> Figure | None:
    curves = {name: roc.curve for name, roc in rocs.items()}
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": escape(name, quote=False),  # Plotly reads tags in names
            "x": curve[0].round(4).tolist(),
            "y": curve[1].round(4).tolist(),
            "line": {
                "color": f"var({_COLOURS[i % 6]})",
                "dash": _DASHES[i // 6 % 3],
                "width": 1.5 if i else 2.5,
            },
        }
        for i, (name, curve) in enumerate(curves.items())
        if curve is not None
    ]
    axis = AXIS | {"range": [-0.01, 1.01], "tickformat": ".0%", "fixedrange": False}
    layout = {
        "margin": {"l": 60, "r": 12, "t": 6, "b": 44},
        "showlegend": True,
        "legend": {"x": 0.99, "xanchor": "right", "y": 0.02, "font": {"size": 10}},
        "xaxis": axis | {"title": {"text": across}},
        "yaxis": axis | {"title": {"text": up}},
    }
    return {"data": traces, "layout": layout} if traces else None
