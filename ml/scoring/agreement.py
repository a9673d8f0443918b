"""How far two people's labels agree, and where a system's differ from a reference."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ml.scoring.confusion import ratio
from ml.segments import GENDERS, SPEECH_LABELS, Label, Segment
from ml.timeline import CODES, Span, covered, label_codes, pieces, spans_of, union


def labels_over(spans: Sequence[Span], segments: Sequence[Segment]) -> list[Label]:
    """For each span, the label of a segment with its very times, or else the commonest in it."""
    exact = {(segment.start, segment.end): segment.label for segment in segments}
    starts, ends = np.array(spans, float).reshape(-1, 2).T
    times = np.linspace(starts, ends, 41, axis=1)[:, 1::2]
    codes = label_codes(segments, times.ravel()).reshape(times.shape)
    labels = list(CODES)
    return [
        exact.get(span) or labels[np.bincount(row).argmax()]
        for span, row in zip(spans, codes, strict=True)
    ]


def cohens_kappa(pairs: Sequence[tuple[str, str]]) -> float | None:
    """Undefined when chance alone explains full agreement, as when both use one label only."""
    first, second = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    by_chance = sum(count * second[label] for label, count in first.items())
    agreed = sum(one == other for one, other in pairs)
    return ratio(agreed * len(pairs) - by_chance, len(pairs) ** 2 - by_chance)


def mistakes(
    reference: Sequence[Segment], output: Sequence[Segment], span: Span, shortest: float
) -> dict[str, list[Span]]:
    middles, lengths = pieces([span, *spans_of(reference), *spans_of(output)])
    truth, answer = label_codes(reference, middles), label_codes(output, middles)
    scored = covered([span], middles) & (truth != CODES[Label.IGNORE])
    spoken, found = (
        np.isin(codes, [CODES[label] for label in SPEECH_LABELS]) for codes in (truth, answer)
    )
    gendered = np.isin([truth, answer], [CODES[label] for label in GENDERS]).all(axis=0)
    kinds = {
        "Missed": spoken & ~found,
        "Invented": found & ~spoken,
        "Confused": gendered & (truth != answer),
    }
    edges = np.column_stack([middles - lengths / 2, middles + lengths / 2])
    return {
        kind: [
            (start, end)
            for start, end in union(map(tuple, edges[mask & scored].tolist()))
            if end - start >= shortest
        ]
        for kind, mask in kinds.items()
    }
