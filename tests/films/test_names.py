import random
from pathlib import PurePath

import pytest

from analysis.films.names import read_name
from ml.media.parts import part_name


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("Harbour (2015) [imdbid-tt9000001]/Harbour S01E02.mkv", ("Harbour", 1, 2)),
        ("Tower/Tower.2020.E03.1080p.mkv", ("Tower", None, 3)),
        ("Harbour/Season 2/05 Home.mkv", ("Harbour", 2, 5)),
        ("Harbour/Staffel 3/Folge 4.mkv", ("Harbour", 3, 4)),
        ("tv/The.French.Chef.2x11.720p.mkv", ("The French Chef", 2, 11)),
        ("[Group] Harbour - 03 [1080p].mkv", ("Harbour", None, 3)),
        ("Apollo 13 (1995).mkv", ("", None, None)),
        ("Room 237.mkv", ("", None, None)),
        ("Star Wars Episode 4 A New Hope (1977).mkv", ("", None, None)),
        ("10x10 (2018).mkv", ("", None, None)),
        ("Open Season 2 (2008)/Open Season 2 (2008).mkv", ("", None, None)),
    ],
)
def test_episodes_are_told_from_films(path, expected):
    read = read_name(PurePath("/drive", path))
    assert (read["series"], read["season"], read["episode"]) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Long Road (2020).part2.mkv", ("Long Road (2020).mkv", 2)),
        ("Heat.1995.CD1.avi", ("Heat.1995.avi", 1)),
        ("VTS_01_3.VOB", ("VTS_01_1.vob", 3)),
        ("The Godfather Part 2 (1974).mkv", None),
        ("Dune.Part2.2024.mkv", None),
        ("Kill Bill Vol 2.mkv", None),
    ],
)
def test_parts_are_told_from_sequels(name, expected):
    part = part_name(name)
    assert (part and part[:2]) == expected


def test_any_name_gives_details_that_can_be_stored():
    pieces = "Harbour S01 E02 s1e2e3 0x00 99x999 E9999 Episode Folge 7 123456 (2015) 2020-02-30"
    pieces += " 1920x1080 [Group] CD1 part2 Season Specials tt9000001 Été 話 - . _"
    draw = random.Random(1)

    def name():
        return draw.choice(" ._").join(draw.choices(pieces.split(), k=draw.randint(1, 4)))

    for _ in range(300):
        path = PurePath("/", name(), draw.choice(["Season 2", name()]), f"{name()}.mkv")
        read = read_name(path)
        assert 0 < len(read["title"]) <= 300, path
        assert all(0 <= (read[key] or 0) < 10_000 for key in ("year", "season", "episode")), path
