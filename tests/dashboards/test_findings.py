# ruff: noqa: F811
import numpy as np
import pytest
import scipy.stats
import statsmodels.formula.api as smf

from analysis.dashboards.exploration import Exploration
from analysis.models import Figures, Movie, Result
from tests.dashboards.invented import counted, each_value, frame_of, library, titles_of  # noqa: F401
from tests.spotchecks.test_checks import agree_with_the_model, draw
from tests.support.invented_library import invent_films


def words_of(page, query=""):
    blocks = Exploration(page, query).finding.blocks
    return " ".join(str(block.text) for block in blocks if hasattr(block, "text"))


def set_shares(shares, years):
    invent_films(len(shares))
    for film, share, year in zip(Movie.objects.order_by("pk"), shares, years, strict=True):
        Movie.objects.filter(pk=film.pk).update(year=year)
        Figures.objects.filter(movie=film).update(
            female_share=share, female_seconds=1000 * share, male_seconds=1000 * (1 - share)
        )


def test_each_way_of_counting_gives_what_pandas_does(browser_client, library):
    films = each_value(counted(frame_of(browser_client.get("/exports/films.csv"))), "Country")
    for unit, figure in {
        "title": lambda own: titles_of(own).share.mean(),
        "episode": lambda own: own.reviewed_share.mean(),
        "time": lambda own: np.average(titles_of(own).share, weights=titles_of(own).duration),
        "speech": lambda own: titles_of(own).women.sum() / titles_of(own).eval("women + men").sum(),
    }.items():
        query = f"by={library['Country']}&then_by={library['Director']}&unit={unit}&data"
        shown = frame_of(browser_client.get(f"/dashboards/periods/?{query}")).set_index("group")
        groups = films.groupby(["Country", "Director"])
        expected = {", ".join(names): figure(own) for names, own in groups}
        assert shown["mean"].to_dict() == pytest.approx(expected)


def test_two_selections_are_compared_as_welch_does(browser_client, library):
    films = counted(frame_of(browser_client.get("/exports/films.csv?where=kind:Film")))
    query = f"where=kind:Film&by={library['Director']}&data"
    shown = frame_of(browser_client.get(f"/dashboards/compare/?{query}")).set_index("group")
    for name, own in (("All", films), ("Man", films[films.Director == "Man"])):
        now, before = (own[own.year == year].reviewed_share for year in (2025, 2024))
        margin = scipy.stats.ttest_ind(now, before, equal_var=False).confidence_interval()
        assert list(shown.loc[name, "difference":]) == pytest.approx(
            [now.mean() - before.mean(), *margin]
        )


def test_a_trend_is_stated_over_the_films_own_span(browser_client, user):
    years = np.arange(40) % 4 + 2021
    set_shares(0.2 + 0.05 * (years - 2021) + np.random.default_rng(0).normal(0, 0.03, 40), years)
    Movie.genres.through.objects.all().delete()
    films = counted(frame_of(browser_client.get("/exports/films.csv")))
    fit = smf.ols("reviewed_share ~ year", films).fit(cov_type="HC3", use_t=True)
    change, low, high = 300 * np.array([fit.params.year, *fit.conf_int().loc["year"]])
    assert words_of("trend").startswith(
        f"From 2021 to 2024, women's share of speaking time rose by about {change:.1f} points in "
        f"all. Allowing for chance, the change is very likely between {low:+.1f} and {high:+.1f} "
        "points."
    )
    assert Exploration("trend", "").finding.chart.categories == ["2021", "2022", "2023", "2024"]
    assert "No trend is stated" in words_of("trend", "year_from=2023")

    Movie.objects.filter(pk=films.film_id[0]).update(year=1950)  # it alone would decide the line
    assert "No trend is stated" in words_of("trend")
    assert Exploration("trend", "").finding.chart.categories[0] == "1950s"


def test_a_film_in_which_no_man_speaks_is_not_balanced(user):
    set_shares([1, 0.52, 0.1, 0.7], [2020] * 4)
    assert "for women, in 1 film. Men have most of it in 1 film, and women in 2" in words_of(
        "overview"
    )
    _, *ranked = Exploration("ranking", "").finding.data()
    assert [share for _, _, share, _ in ranked] == pytest.approx([0.52, 0.7, 0.1, 1])

    chart, table = Exploration("groups", "by=year").finding.blocks
    (mark,) = chart.series[0].marks
    assert (mark.low, list(mark.dots)) == (None, pytest.approx([1, 0.52, 0.1, 0.7]))
    assert "Invented film 1 (2020): 52%" in str(table.rows[0][-1])


def test_an_episodes_share_is_never_called_its_series(library):
    first, second = Movie.objects.order_by("pk").values_list("pk", flat=True)[:2]
    assert "In Invented series 0: Invented film 0 (" in words_of("overview", f"films={first}")
    assert "In these 2 episodes of" in words_of("overview", f"films={first},{second}")


def test_films_without_voices_beside_others_are_pointed_out(browser_client, library):
    assert "not told apart in" not in browser_client.get("/dashboards/").text
    Result.objects.filter(analysis__movie__year=2020).update(
        why_no_voices="They were not asked for."
    )
    for path in ("/dashboards/", "/report"):
        assert "not told apart in" in browser_client.get(path).text
        assert "not told apart in" not in browser_client.get(f"{path}?year_from=2021").text


def test_listening_reaches_each_group_and_outlasts_a_new_film(browser_client, user, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)
    invent_films(4, segments_each=900)
    ids = list(Movie.objects.order_by("pk").values_list("pk", flat=True))
    Movie.objects.update(year=2024)
    Movie.objects.filter(pk__in=ids[2:]).update(year=2025)
    check = draw(ids, 0.05)
    agree_with_the_model(check, user)
    (summary,) = frame_of(browser_client.get("/exports/summary.csv")).itertuples()
    assert (summary.clips, summary.films_checked) == (check.size, 4)
    assert f"women have {summary.corrected_share:.1%}" in words_of("overview")

    invent_films(1, segments_each=900, seed=1)
    Movie.objects.exclude(pk__in=ids).update(year=2023)
    assert "come from 4 of the 5 films" in words_of("overview")
    assert words_of("compare").startswith("Corrected by listening, women's share")
    assert "the figure is corrected" in words_of("overview", "year_from=2025")
    years = frame_of(browser_client.get("/dashboards/trend/?data"))
    assert list(years.corrected_share.notna()) == [False, True, True]
    assert " more clips" in browser_client.get("/dashboards/trend/").text


def test_films_are_not_compared_with_themselves(library):
    assert "the same films" in words_of("compare", "first.year=2024&second.year=2024")
