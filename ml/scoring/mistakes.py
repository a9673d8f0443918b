"""Where an output differs from a reference."""

from collections.abc import Sequence

import numpy as np

from ml.segments import GENDERS, SPEECH_LABELS, Label, Segment
from ml.timeline import CODES, Span, covered, label_codes, pieces, spans_of, union


def mistakes(
    reference: Sequence[Segment], output: Sequence[Segment], span: Span, shortest: float
) -> dict[str, list[Span]]:
    middles, lengths = pieces([span, *spans_of(reference), *spans_of(output)])
    truth, answer = label_codes(reference, middles), label_codes(output, middles)
    scored = covered([span], middles) & (truth != CODES[Label.IGNORE])
    spoken, found = (
        np.isin(codes, [CODES[label] for label in SPEECH_LABELS]) for codes in (truth, answer)
    )
    genders = [CODES[label] for label in GENDERS]
    gendered = np.isin(truth, genders) & np.isin(answer, [*genders, CODES[Label.CHILD]])
    kinds = {
        "missed": spoken & ~found,
        "invented": found & ~spoken,
        "confused": gendered & (truth != answer),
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
