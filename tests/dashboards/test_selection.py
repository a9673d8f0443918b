import re
from urllib.parse import urlsplit

import numpy as np
from bs4 import BeautifulSoup

from analysis.dashboards.exploration import PAGES
from analysis.dashboards.selection import Selection
from analysis.films.renaming import rename_value
from analysis.models import Genre, Movie, SavedView
from tests.dashboards.invented import frame_of, library  # noqa: F401
from tests.support.invented_library import COUNTRIES, GENRES


def test_any_filters_select_what_pandas_does(browser_client, library):  # noqa: F811
    films, rng = frame_of(browser_client.get("/exports/films.csv")), np.random.default_rng(0)

    def any_of(key, column, values):
        chosen = rng.choice(values, 3, replace=False).tolist()
        return f"{key}:{'|'.join(chosen)}", films[column].str.contains("|".join(chosen), na=False)

    def between(key, column, values):
        low, high = sorted(rng.choice(values, 2))
        return f"{key}:{low} to {high}", films[column].between(low, high)

    for _ in range(25):
        query, expected = [], np.ones(len(films), bool)
        for text, holds in (
            any_of("genre", "genres", GENRES),
            any_of(library["Country"], "Country", COUNTRIES),
            between("year", "year", range(2019, 2027)),
            between(library["Budget"], "Budget", range(200)),
            ("lead:A woman", films.lead_label == "female"),
        ):
            if (name := rng.choice(["where", "unless", "", ""])) != "":
                query.append(f"{name}={text}")
                expected &= holds == (name == "where")
        selection = Selection("&".join(query))
        for own in (selection, Selection(selection.query)):
            assert sorted(own.films.values_list("pk", flat=True)) == list(films.film_id[expected])


def test_every_count_opens_just_the_films_that_it_counts(browser_client, library):  # noqa: F811
    opened = 0
    for page in PAGES:
        path = "/dashboards/" + f"{page}/" * (page != "overview")
        html = browser_client.get(f"{path}?year_from=2023&unless=genre:War").text
        links = BeautifulSoup(html, "html.parser").select('main a[href^="/?"]')
        for link in [own for own in links if re.match(r"\d", own.text)][:25]:
            there, numbers = Selection(urlsplit(link["href"]).query), re.findall(r"\d+", link.text)
            if "left_out" in link["href"]:
                assert len(there.listed) == int(numbers[0])
            else:
                titles = there.table.title_count(there.listed)
                assert titles == sum(map(int, numbers[:2]))  # as in "3 films and 2 series"
            opened += 1
    assert opened > 70


def test_a_filter_after_following_a_mark_keeps_its_group(browser_client, library):  # noqa: F811
    chart = browser_client.get("/dashboards/trend/").context["finding"].chart
    page = browser_client.get(chart.series[0].marks[0].url + "&edit=genre")
    form = BeautifulSoup(page.text, "html.parser").select("#filter input[type=hidden]")
    sent = [(own["name"], own["value"]) for own in form] + [("pick", g) for g in GENRES[:9]]
    films = browser_client.get("/", sent).context["selection"].films
    assert set(films.values_list("year", flat=True)) == {2020}
    assert set(films) == set(films.filter(genres__name__in=GENRES[:9]))


def test_a_filter_is_never_ignored(browser_client, library):  # noqa: F811
    drama = Genre.objects.get(name="Drama")
    for query in (f"genre={drama.pk}", "genre=drama&sort=title&page=2&q="):
        assert Selection(query).problem() == ""
        assert set(Selection(query).films) == set(drama.movies.all())
    both = Movie.objects.filter(genres=drama).filter(genres__name="War")
    assert set(Selection("genre=Drama&genre=War").films) == set(both)
    assert Selection("limit=5").problem(["limit"]) == ""
    for query, cause in (
        ("gnere=Drama", "gnere"),
        ("genre=Dramma", "Dramma"),
        ("year_from=soon", "soon"),
        ("year_from=2024&year_to=2020", "cannot start"),
        ("where=field-999:x", "no longer exists"),
        ("unit=reel", "unit must be"),
    ):
        answer = browser_client.get(f"/exports/films.csv?{query}")
        assert (answer.status_code, answer["Content-Type"][:10]) == (400, "text/plain")
        assert cause in answer.text


def test_a_saved_view_keeps_its_filters_and_choices(browser_client, library):  # noqa: F811
    budget = library["Budget"]
    query = f"genre=Drama&by={budget}&bands.{budget}=100&measure=balanced&unit=episode"
    save = f"/dashboards/views/new/?view=groups&{query}"
    saved = browser_client.post(save, {"name": "Dramas"}, follow=True).context["finding"]
    assert (
        saved.chart == browser_client.get(f"/dashboards/groups/?{query}").context["finding"].chart
    )
    assert saved.chart.categories == ["Under 100", "100 or more"]

    other = "/dashboards/views/new/?view=overview&genre=War"
    assert "There is a view of that name" in browser_client.post(other, {"name": "Dramas"}).text
    browser_client.post(other, {"name": "Wars"})
    compared = "/dashboards/compare/?split=view&first.view=Dramas&second.view=Wars&data"
    by_genre = "/dashboards/compare/?split=genre&first.genre=Drama&second.genre=War&data"
    assert frame_of(browser_client.get(compared)).equals(frame_of(browser_client.get(by_genre)))
    browser_client.post(
        f"/dashboards/views/{SavedView.objects.last().pk}/delete/", {"confirmed": 1}
    )
    assert "Choose two saved views" in browser_client.get(compared.removesuffix("&data")).text


def test_a_saved_filter_follows_values_that_are_renamed_or_merged(library):  # noqa: F811
    director = library["Director"]
    queries = (
        "unless=genre:Drama",
        "genre=Drama",
        "where=genre:War|Western",
        f"where={director}:Woman",
        "where=series:Invented series 1",
    )
    before = [Selection(query).table.ids for query in queries]
    rename_value("genres", "Drama", "Dramas")
    rename_value("genres", "Western", "War")
    rename_value(director, "Woman", "Female")
    rename_value("series", "Invented series 1", "Harbour")
    assert [Selection(query).table.ids for query in queries] == before
    assert Selection(queries[2]).describe() == "Genre: War"
