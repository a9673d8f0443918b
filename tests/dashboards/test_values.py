import re

import numpy as np
import pytest

from analysis.dashboards.ranges import Notation, Years
from analysis.dashboards.values import Arrangement, Choices, Numbers


@pytest.mark.parametrize("seed", range(30))
def test_bands_hold_each_film_once_and_none_is_a_single_point(seed):
    rng = np.random.default_rng(seed)
    values = np.round(rng.lognormal(rng.uniform(-3, 16), 1.5, 80), rng.integers(-1, 4))
    values[: rng.integers(60)] = 5_000_000  # a budget that many films share
    values[-10:] *= rng.choice([1, -1])
    edges = rng.choice(values, seed % 3).tolist()
    groups = Numbers(values, Notation()).groups(np.arange(80), Arrangement(edges))
    assert sorted(np.concatenate([group.members for group in groups])) == list(range(80))
    assert not any(re.fullmatch(r"(\S+) to (under )?\1", group.name) for group in groups)
    assert len(groups) > 1 or edges


def test_years_are_earlier_and_later():
    groups = Numbers(np.array([1989, 1990, 2005.0]), Years()).groups(
        np.arange(3), Arrangement([1990, 2005])
    )
    assert [(name, *members) for name, members in groups] == [
        ("Before 1990", 0),
        ("1990 to 2004", 1),
        ("2005 or later", 2),
    ]


@pytest.mark.parametrize(
    "names",
    [
        ["Low", "Medium", "High"],
        ["Round 2", "Round 10"],
        ["Under 500k", "500k-1m", "1-5m", "Over 5m"],
        ["< €1 million", "€1 million to €10 million", "> €10 million"],
    ],
)
def test_ordered_values_keep_their_order(names):
    values = Choices.of(len(names), np.arange(len(names)), names[::-1])
    groups = values.groups(np.arange(len(names)), Arrangement())
    assert [group.name for group in values.in_order(groups, Arrangement())] == names
    assert values.in_order(groups, Arrangement(order=[names[-1].upper()]))[0].name == names[-1]
