import pytest
from django.apps import apps
from django.db.migrations.loader import MigrationLoader

from analysis.films.details import details_of, set_details
from analysis.films.editions import link_editions
from analysis.models import Field, Movie, Series
from analysis.models.films import Source
from tests.intake.helpers import clip, fill, film, ingest


@pytest.fixture
def post(browser_client):
    def send(address, **fields):
        return browser_client.post(address, fields, follow=True)

    return send


def add(title, **details):
    movie = Movie.objects.create(title=title, size=1)
    set_details(movie, details, Source.SHEET)
    return movie


def originals():
    return list(Movie.objects.order_by("pk").values_list("edition_of", flat=True))


def test_search_and_order_ignore_case_and_accents(browser_client):
    names = ["Ame\u0301lie", "an Amigo", "Été 85", "Eve", "Zoo", "Сталкер"]
    for name in reversed(names):
        add(name)

    def listed(**query):
        return [own.title for own, _ in browser_client.get("/", query).context["films"]]

    assert listed(sort="title") == names
    for typed, found in (("сталкер", 5), ("amelie", 0), ("AMÉLIE", 0), ("ete", 2)):
        assert listed(q=typed) == [names[found]]


def test_editions_follow_one_rule_and_what_people_decide(post):
    first, second, other = add("Été 85", year=2020), add("Summer"), add("Heat")
    post(f"/films/{second.pk}/edit/", title="ÉTÉ 85", year=2020)
    assert originals() == [None, first.pk, None]
    address = f"/films/{first.pk}/editions/"
    post(address, action="original", other=second.pk)
    post(address, action="link", other=other.pk)
    assert originals() == [second.pk, None, second.pk]
    post(address, action="apart", other=first.pk)
    link_editions(first)
    assert originals() == [None, None, second.pk]
    assert "no longer an edition" in post(address, action="apart", other=other.pk).text


def test_bulk_actions_say_what_happened_and_keep_the_filter(post):
    films = [add("Heat", series="Harbour"), add("Up"), add("Jaws")]
    chosen = {"chosen": [own.pk for own in films], "query": "sort=title"}
    films.pop().delete()
    page = post("/bulk/", **chosen, action="uncollect", name="Noir")
    assert "Nothing was changed. 2 films needed no change." in page.text
    assert "1 film had been deleted already" in page.text
    assert page.redirect_chain == [("/?sort=title", 302)]
    assert "Type a name" in post("/bulk/", **chosen, action="series", name="").text
    assert "Heat (“Harbour”)" in post("/bulk/", **chosen, action="series", name="Tower").text
    assert Movie.objects.get(title="Heat").series.name == "Harbour"
    assert "was added to 2 films" in post("/bulk/", **chosen, action="collect", name="Noir").text
    post("/bulk/", query="q=heat", everything="on", action="set", detail="year", name="1995")
    assert list(map(str, Movie.objects.order_by("pk"))) == ["Heat (1995)", "Up"]
    assert "<li>Heat (1995)" in post("/bulk/", **chosen, action="delete").text
    page = post("/bulk/", **chosen, action="delete", confirmed="")
    assert "Deleted Heat (1995) and Up." in page.text


def test_fields_are_edited_merged_and_retyped(post):
    post("/fields/", name="Country", kind="choice")
    field = Field.objects.get()
    key, heat = field.detail_key, add("Heat", genres=["Sci-Fi", "SF"])
    post(f"/films/{heat.pk}/edit/", title="Heat", genre_names="Sci-Fi, SF", **{key: "Eire, Peru"})
    post(f"/fields/{field.pk}/edit/", name="Land", kind="choices")
    assert "Eire was renamed to Ireland" in post(f"/fields/{key}/", old="Eire", new="Ireland").text
    assert "renamed already" in post(f"/fields/{key}/", old="Eire", new="Ireland").text
    assert "cannot be told apart" in post("/fields/genres/", old="SF", new="Sci-Fi").text
    post("/fields/genres/", old="SF", new="Sci-Fi", confirmed="")
    for own, countries in ((heat, 2), (add("Up", genres=["sf"], **{key: ["EIRE"]}), 1)):
        details = details_of(Movie.objects.get(pk=own.pk))
        assert (details["genres"], details[key]) == (["Sci-Fi"], ["Ireland", "Peru"][:countries])


def test_a_series_adds_up_its_episodes(browser_client, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    (drive / "Harbour S01E01.wav").write_bytes(clip(32_000, 0))
    (drive / "Harbour S02E01.wav").write_bytes(clip(0, 64_000))
    ingest(drive, None, "--wait")
    women, men = (own.figures for own in Movie.objects.order_by("season"))
    share = women.female_seconds / (women.female_seconds + men.male_seconds)
    address = Series.objects.get().get_absolute_url()
    page = browser_client.get(address)
    assert f'"figure">{share:.1%}' in page.text
    assert [(n, own.estimate.value) for n, own in page.context["seasons"]] == [(1, 1), (2, 0)]
    assert f"{share:.1%}" in browser_client.get(address + "report").text


def test_what_the_first_release_took_for_films_is_offered_for_repair(
    browser_client, post, tmp_path
):
    names = [f"Harbour [tt9000001]/Harbour S01E0{number}.mkv" for number in (1, 2, 3)]
    names += ["Up.2009.CD1.avi", "Up.2009.CD2.avi", "Heat.mkv"]
    for path in map(fill(tmp_path / "drive", *names).joinpath, names):
        is_episode = "Harbour" in path.name
        first = Movie.objects.first() if is_episode else None
        stored = {"title": path.stem, "imdb_id": "tt9000001" * is_episode, "edition_of": first}
        Movie.objects.create(file=path, file_name=path.name, size=path.stat().st_size, **stored)
    set_details(film("Harbour S01E02.mkv"), {"title": "Home"}, Source.PERSON)
    migrations = MigrationLoader(None).disk_migrations.values()
    next(own for own in migrations if "offer_repairs" in own.name).operations[0].code(apps, None)

    assert "Check and repair them" in browser_client.get("/").text
    offered = [films[0].pk for films, _ in browser_client.get("/repairs/").context["groups"]]
    page = post("/repairs/", seen=offered, chosen=offered, confirmed="")
    assert "Repaired: 4." in page.text
    assert "Check and repair them" not in page.text
    assert list(Movie.objects.order_by("pk").values_list("title", "episode", "edition_of")) == [
        ("Harbour S01E01", 1, None),
        ("Home", 2, None),
        ("Harbour S01E03", 3, None),
        ("Up", None, None),
        ("Heat", None, None),
    ]
