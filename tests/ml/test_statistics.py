"""Do the 95% intervals cover the truth 95% of the time, when shares are skewed?"""

import numpy as np
import pytest
import scipy.stats
import statsmodels.api as sm

from ml import statistics

DRAWS = 2000
TREND = 0.015  # a decade


def sample(values, weights=None, first_unit=0):
    weights = np.ones(len(values)) if weights is None else weights
    return statistics.Sample(values, weights, first_unit + np.arange(len(values)))


def draw_films(rng, count):
    """Long films have fewer women's voices, and one genre grows with time."""
    decades = rng.uniform(-3.5, 3.5, count)
    genre = rng.random(count) < 0.5 + decades / 14
    long = rng.random(count) < 0.5
    mean = 0.28 + TREND * decades + 0.1 * (genre - 0.5) - 0.04 * (2 * long - 1)
    speech = rng.gamma(8, 250, count) * (1 + long)
    return decades, genre, rng.beta(6 * mean, 6 * (1 - mean)), speech


@pytest.mark.parametrize(
    ("films", "least", "most"), [(10, 0.90, 1), (30, 0.93, 0.97), (300, 0.93, 0.97)]
)
def test_coverage(films, least, most):
    rng = np.random.default_rng(0)
    truths = {
        "mean": 0.28,
        "pooled": 0.28 - 0.04 / 3,
        "trend": TREND + 0.1 / 14,
        "adjusted": TREND,
        "difference": 0,
        "overlapping": 0,
    }
    hits = dict.fromkeys(truths, 0)
    for _ in range(DRAWS):
        decades, genre, shares, speech = draw_films(rng, films)
        others, half = draw_films(rng, films)[2], films // 2
        half_the_same = sample(np.concatenate([shares[half:], others[:half]]), first_unit=half)
        estimates = {
            "mean": statistics.mean(sample(shares)),
            "pooled": statistics.mean(sample(shares, speech)),
            "trend": statistics.slope(decades, shares),
            "adjusted": statistics.slope(decades, shares, genre[:, None]),
            "difference": statistics.difference(sample(shares), sample(others, first_unit=films)),
            "overlapping": statistics.difference(sample(shares), half_the_same),
        }
        for name, estimate in estimates.items():
            hits[name] += estimate.low <= truths[name] <= estimate.high
    coverage = {name: count / DRAWS for name, count in hits.items()}
    print(films, coverage)
    assert all(least <= share <= most for share in coverage.values())


def test_agreement_with_statsmodels_and_scipy():
    decades, genre, shares, speech = draw_films(np.random.default_rng(1), 40)
    fit = sm.OLS(shares, sm.add_constant(np.column_stack([decades, genre]))).fit(
        cov_type="HC3", use_t=True
    )
    redundant = np.column_stack([genre, ~genre])
    assert statistics.slope(decades, shares, redundant) == pytest.approx(
        (fit.params[1], *fit.conf_int()[1])
    )
    fit = sm.WLS(shares, sm.add_constant(decades), speech).fit(cov_type="HC3", use_t=True)
    assert statistics.slope(decades, shares, weights=speech) == pytest.approx(
        (fit.params[1], *fit.conf_int()[1])
    )
    student = scipy.stats.ttest_1samp(shares, 0).confidence_interval()
    assert statistics.mean(sample(shares))[1:] == pytest.approx(student)
    welch = scipy.stats.ttest_ind(
        shares[genre], shares[~genre], equal_var=False
    ).confidence_interval()
    apart = sample(shares[genre]), sample(shares[~genre], first_unit=40)
    assert statistics.difference(*apart)[1:] == pytest.approx(welch)
    wilson = scipy.stats.binomtest(int(genre.sum()), 40).proportion_ci(method="wilson")
    assert statistics.proportion(sample(genre))[1:] == pytest.approx(wilson)


def test_too_little_gives_no_interval_rather_than_a_false_one():
    one = np.array([0.3])
    assert statistics.mean(sample(one)) == (0.3, None, None)
    assert statistics.slope(np.full(5, 199.5), np.arange(5.0)) is None
