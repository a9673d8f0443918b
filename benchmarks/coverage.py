"""Do spot checks' intervals hold? Simulated listeners answer from known labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed
from numpy.random import Generator

from benchmarks import lasting_checks
from benchmarks.bench import Bench
from ml.arrays import Floats
from ml.formats.labels import read_labels
from ml.sampling.design import Strata, allocate
from ml.sampling.estimate import Heard, corrected_share
from ml.segments import GENDERS, Label, Segment
from ml.speech.system import DEFAULT
from ml.timeline import CODES, flattened, label_codes, pieces, spans_of, without
from ml.training.conversations import adults, frames_of, over_sound, reference

SHARES = (0.05, 0.2, 0.4, 0.6)
CLIPS = (50, 200, 1000)
DRAWS = 1000
MISSED, INVENTED, CONFUSED = 0.1, 0.02, 0.03
_HEARD = {Label.FEMALE: Heard.FEMALE, Label.MALE: Heard.MALE, Label.BOTH: Heard.OTHER_SPEECH}

Setting = tuple[
    str, float, Floats
]  # the film, its nominal share, and its seconds by stratum and truth


def main(bench: Bench) -> None:
    lasting_checks.measure(bench)
    rng = np.random.default_rng(0)
    biased = list(_with_biased_predictions(bench, rng))
    settings = [
        (*setting, clips)
        for setting in (*biased, *_with_the_real_model(bench, rng))
        for clips in CLIPS
    ]
    outcomes = Parallel(n_jobs=-1)(
        delayed(_simulate)(table, clips) for _, _, table, clips in settings
    )
    rows = []
    for film in dict.fromkeys(name for name, *_ in settings):
        for clips in CLIPS:
            own = np.array(
                [
                    o
                    for s, o in zip(settings, outcomes, strict=True)
                    if (s[0], s[3]) == (film, clips)
                ]
            )
            rows.append(
                [
                    film,
                    str(clips),
                    f"{own[:, 0].min():.1%}",
                    f"{np.abs(own[:, 1]).max():.2%}",
                    f"{own[:, 2].mean():.1%}",
                ]
            )
    bench.table(
        "Over the shares", ["", "Clips", "Least coverage", "Largest bias", "Mean width"], rows
    )
    bench.target("Least coverage in any setting", min(o[0] for o in outcomes), ">=", 0.93, ".1%")
    biases = [abs(o[1]) for s, o in zip(settings, outcomes, strict=True) if s[3] >= 200]
    bench.target("Largest bias from 200 clips up", max(biases), "<", 0.005, ".2%")
    for size in CLIPS[1:]:
        # Against the textbook normal interval, which is the narrowest that plain sampling claims.
        ratios = []
        for (_, share, table, clips), (_, _, width) in zip(
            settings[: len(biased) * len(CLIPS)], outcomes, strict=False
        ):
            if share >= 0.2 and clips == size:
                speech, truth = table[:, : len(GENDERS)].sum() / table.sum(), _true_share(table)
                ratios.append(clips / ((2 * 1.96 / width) ** 2 * truth * (1 - truth) / speech))
        bench.target(
            f"{size} clips, over what plain sampling needs (worst)", max(ratios), "<=", 0.5, ".2f"
        )


def _with_biased_predictions(bench: Bench, rng: Generator) -> Iterator[Setting]:
    """Real films' speech times, with genders dealt again to give each share."""
    for path in sorted((bench.corpus.folder.parent / "labels" / "sail").iterdir()):
        spoken = flattened(read_labels(path.read_bytes()).segments)
        duration = spoken[-1].end
        for share in SHARES:
            truth = [
                s if s.label not in GENDERS else replace(s, label=GENDERS[rng.random() >= share])
                for s in spoken
            ]
            # Confidence says nothing here, so the strata get no help from it.
            found = [
                Segment(
                    s.start,
                    s.end,
                    GENDERS[(s.label != Label.FEMALE) != (rng.random() < CONFUSED)],
                    rng.uniform(0.8, 1),
                )
                for s in truth
                if rng.random() >= MISSED
            ]
            noise = [
                Segment(t, t + 1, GENDERS[rng.choice(2)])
                for t in range(int(duration))
                if rng.random() < INVENTED
            ]
            yield path.stem, share, _table(truth, found + without(noise, spans_of(truth)), duration)


def _with_the_real_model(bench: Bench, rng: Generator) -> Iterator[Setting]:
    speech = bench.corpus.speech(bench.split)
    women, men = adults(speech, "female"), adults(speech, "male")
    for share in SHARES:
        clips = [
            pool[rng.choice(len(pool))]
            for pool in (women if rng.random() < share else men for _ in range(200))
        ]
        lines, _, sound = over_sound(clips, bench.corpus, bench.split, rng, mean_pause=6)
        frames = frames_of(sound, DEFAULT)
        yield (
            "constructed, real model",
            share,
            _table(reference(lines), DEFAULT.segmenter.segments(frames), frames.duration),
        )


def _table(truth: Sequence[Segment], found: Sequence[Segment], duration: float) -> Floats:
    strata = Strata.of(found, duration)
    middles, lengths = pieces(
        [*zip(strata.starts, strata.starts + strata.lengths, strict=True), *spans_of(truth)]
    )
    rows = strata.strata[np.searchsorted(strata.starts, middles) - 1]
    codes, columns = label_codes(truth, middles), np.full(len(middles), Heard.NONE)
    for label, heard in _HEARD.items():
        columns[codes == CODES[label]] = heard
    table = np.zeros((len(strata.seconds), len(Heard)))
    np.add.at(table, (rows, columns), lengths)
    return table


def _true_share(table: Floats) -> float:
    return float(table[:, Heard.FEMALE].sum() / table[:, : len(GENDERS)].sum())


def _simulate(table: Floats, clips: int) -> tuple[float, float, float]:
    """Coverage, bias and mean width. Answers to uniformly drawn moments are multinomial."""
    rng, seconds, truth = np.random.default_rng(clips), table.sum(axis=1), _true_share(table)
    chances = (table + 1e-12) / (table + 1e-12).sum(axis=1, keepdims=True)
    samples = rng.multinomial(allocate(seconds, clips), chances, (DRAWS, len(table)))
    value, low, high = np.array(
        [corrected_share(seconds, counts) or (np.nan,) * 3 for counts in samples]
    ).T
    return (
        float(np.mean((low <= truth) & (truth <= high))),
        float(np.nanmean(value) - truth),
        float(np.nanmean(high - low)),
    )
