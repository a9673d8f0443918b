import numpy as np
import pytest
import scipy.stats
from hypothesis import given

from ml.sampling.design import Strata, allocate, clips_for, draw
from ml.sampling.estimate import Heard, corrected_share, corrected_speaking_time
from ml.sampling.pooling import FilmSample, Pool, rates_of
from ml.segments import Label, Segment
from tests.strategies import timelines

SECONDS = np.array([600.0, 0, 1400, 0, 0, 4000])


def counts(women, men, rest):
    return np.array([women, [0] * 5, men, [0] * 5, [0] * 5, rest], float)


FLAWLESS = counts([40, 0, 0, 0, 0], [0, 60, 0, 0, 0], [0, 0, 0, 100, 0])


def test_errors_heard_correct_the_figure():
    heard = counts([30, 10, 0, 0, 0], [6, 54, 0, 0, 0], [2, 0, 1, 97, 0])
    assert corrected_share(SECONDS, heard).value == pytest.approx((450 + 140 + 80) / 2080)
    assert corrected_speaking_time(SECONDS, heard).value == pytest.approx(2080)


def test_no_errors_still_leave_room_for_some():
    value, low, high = corrected_share(SECONDS, FLAWLESS)
    assert (value, low < 0.29, high > 0.33) == (pytest.approx(0.3), True, True)
    nobody = corrected_share(SECONDS * [0, 1, 1, 1, 1, 1], FLAWLESS)
    assert (nobody.value, nobody.low, nobody.high > 0.04) == (0, 0, True)


def test_cannot_tell_widens_the_interval_both_ways():
    unsure = corrected_share(SECONDS, FLAWLESS + counts([0, 0, 0, 0, 5], [0, 0, 0, 0, 5], [0] * 5))
    sure = corrected_share(SECONDS, FLAWLESS)
    assert (unsure.value, unsure.low < sure.low - 0.02, unsure.high > sure.high + 0.02) == (
        sure.value,
        True,
        True,
    )


def test_one_stratum_gives_nearly_jeffreys_interval():
    estimate = corrected_share(np.array([100.0]), np.array([[30.0, 70, 0, 0, 0]]))
    assert estimate[1:] == pytest.approx(scipy.stats.beta(30.5, 70.5).interval(0.95), abs=0.01)


@given(timelines())
def test_strata_cover_all_that_is_not_excluded_and_each_gets_clips(segments):
    seconds = Strata.of(segments, 60, [(10, 15)]).seconds
    assert seconds.sum() == pytest.approx(55)
    clips = allocate(seconds, 50)
    assert (clips.sum(), ((clips >= 2) == (seconds > 0)).all()) == (50, True)


def test_moments_are_seeded_and_even_over_their_stratums_time():
    films = [
        Strata.of([Segment(10, 20, Label.MALE)], 40),
        Strata.of([Segment(0, 30, Label.MALE)], 30),
    ]
    moments = draw(films, 4000, seed=1)
    assert moments == draw(films, 4000, seed=1) != draw(films, 4000, seed=2)
    along = [m.time - 10 if m.film == 0 else m.time + 10 for m in moments if m.stratum == 2]
    assert scipy.stats.kstest(along, scipy.stats.uniform(0, 40).cdf).pvalue > 0.01


def test_more_precision_takes_more_clips():
    assert 50 <= clips_for(SECONDS, 0.1) < clips_for(SECONDS, 0.05) < clips_for(SECONDS, 0.02)


def test_equal_chances_pool_to_the_plain_counts():
    rates = rates_of(np.array([[10.0, 30], [30, 10]]), np.ones(2), np.array([3, 2]))
    pool = Pool(
        [
            FilmSample([10, 30], rates[0], [(0, Heard.FEMALE), (1, Heard.NONE)]),
            FilmSample([30, 10], rates[1], [(0, Heard.FEMALE), (0, Heard.MALE), (1, Heard.NONE)]),
        ]
    )
    seconds, heard = pool.tally(np.ones(2))
    assert (seconds.tolist(), heard[:2].tolist()) == (
        [40, 40, 0],
        [[2, 1, 0, 0, 0], [0, 0, 0, 2, 0]],
    )


def test_a_film_that_was_heard_closely_does_not_speak_for_the_others():
    close = FilmSample([100], [2], [(0, Heard.FEMALE)] * 200)
    unheard = FilmSample([900], [1 / 900], [])
    assert corrected_share(*Pool([close, unheard]).tally(np.ones(2))).low < 0.5
    thin = FilmSample([900], [10 / 900], [(0, Heard.MALE)] * 10)
    assert corrected_share(*Pool([close, thin]).tally(np.ones(2))).value == pytest.approx(0.1)
