"""The charts of the evaluation pages."""

from collections.abc import Mapping, Sequence
from html import escape

from analysis.pages.charts import AXIS, Figure
from analysis.pages.lanes import by_label, lane, lanes_layout
from ml.scoring.agreement import mistakes
from ml.scoring.roc import Roc
from ml.scoring.scorecard import DEFAULT_COLLAR
from ml.segments import Label, Segment
from ml.timeline import Span

_COLOURS = ("--ink", "--female", "--male", "--singing", "--danger", "--edge")
_DASHES = ("solid", "dash", "dot")


def against_reference(
    reference: Sequence[Segment], output: Sequence[Segment], span: Span, duration: float
) -> Figure:
    wrong = mistakes(reference, output, span, shortest=DEFAULT_COLLAR)
    bars = [
        lane(name, label, own)
        for name, segments in (("Reference", reference), ("Ours", output))
        for label, own in by_label(segments).items()
        if label is not Label.NONE
    ]
    bars += [
        lane(kind, Label.NONE, [Segment(*s, Label.NONE) for s in spans], True, f"{kind} speech")
        for kind, spans in wrong.items()
    ]
    return {"data": bars, "layout": lanes_layout(["Reference", "Ours", *wrong], duration)}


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
