"""Files, edits, sheets and intakes in any order, against a model of what must then hold."""

import hashlib
import os
import random
from functools import cache

import pytest
from django.core.management import CommandError

from analysis.films.details import details_of, set_details
from analysis.models import Field, Job, Movie, SheetRow
from analysis.models.films import Source
from ml.pipeline import analyse
from tests.intake.helpers import clip, ingest, library_state

SEEDS = int(os.environ.get("MEDIAGENDER_SEEDS", "3"))
TITLES = ["Heat", "Night Ferry", "Glass River", "Été 85", "Slow Water", "Up", "The Last Shift"]
NAMES = [f"{title} ({2000 + n}).wav" for n, title in enumerate(TITLES)] + ["old/t03.wav", "x.wav"]
COUNTRIES = ["France", "Ireland", "Peru"]


@cache
def contents():
    """By hash. Most have one size, so that only their content tells them apart."""
    clips = [clip(n, 48_000 - n + (n % 16_000 == 0) * n // 100) for n in range(0, 48_001, 6000)]
    return {hashlib.sha256(data).hexdigest(): data for data in clips}


class World:
    shares = {}  # by hash, as the command line measures them

    def __init__(self, folder, seed):
        self.folder, self.random = folder, random.Random(seed)
        (folder / "old").mkdir(parents=True)
        self.rows, self.edits, self.owners = [], {}, {}

    @property
    def files(self):
        paths = (self.folder / name for name in NAMES)
        return {p: hashlib.sha256(p.read_bytes()).hexdigest() for p in paths if p.exists()}

    def some(self, count):
        return self.random.sample(list(self.files), count) if len(self.files) >= count else []

    def write(self):
        """A new file, a copy or a replacement."""
        data = self.random.choice(list(contents().values()))
        (self.folder / self.random.choice(NAMES)).write_bytes(data)

    def replace_keeping_the_time(self):
        for path in self.some(1):
            before = path.stat()
            path.write_bytes(self.random.choice(list(contents().values())))
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def rename(self):
        for path in self.some(1):
            path.replace(self.folder / self.random.choice(NAMES))

    def swap(self):
        if pair := self.some(2):
            aside = pair[0].rename(self.folder / "aside")
            pair[1].rename(pair[0])
            aside.rename(pair[1])

    def delete(self):
        for path in self.some(1):
            path.unlink()

    def edit_film(self):
        if films := list(Movie.objects.filter(size__gt=0).order_by("pk")):
            film, number = self.random.choice(films), self.random.randrange(50)
            country = Field.named("Country").detail_key
            edits = [("title", f"Edited {number}"), ("year", 1950 + number), (country, ["Mali"])]
            edit = dict([self.random.choice(edits)])
            set_details(film, edit, Source.PERSON)
            self.edits[film.pk] = self.edits.get(film.pk, {}) | edit

    def add_row(self):
        number = self.random.randrange(len(TITLES))
        if all(row["number"] != number for row in self.rows):
            file = self.random.choice(["", NAMES[number]])
            row = {"title": TITLES[number], "year": 2000 + number, "file": file, "country": "Peru"}
            self.rows.append(row | {"number": number})

    def edit_row(self):
        if self.rows:
            row = self.random.choice(self.rows)
            typo = TITLES[row["number"]] + self.random.choice(["", "s", "e"])
            row |= self.random.choice([{"title": typo}, {"country": self.random.choice(COUNTRIES)}])

    def drop_row(self):
        if self.rows:
            self.rows.remove(self.random.choice(self.rows))

    def _ingest(self, *options):
        lines = ("{title},{year},{file},{country}\n".format(**row) for row in self.rows)
        sheet = "Title,Year,File,Country\n" + "".join(lines)
        try:
            ingest(self.folder, sheet, "--remove-rows", *options)
        except CommandError as error:  # rows in conflict are for a person to settle
            if "need your attention" not in str(error):
                raise
            return False
        return True

    def intake_and_leave(self):
        """The files change again before the workers get to them."""
        self._ingest()

    def intake(self):
        before = library_state()
        self._ingest("--preview")
        assert library_state() == before
        is_settled = self._ingest("--wait")
        self.check_figures()
        for pk, edits in self.edits.items():
            assert details_of(Movie.objects.get(pk=pk)).items() >= edits.items()
        waiting = Movie.objects.filter(size=0)
        assert [film.sheet_rows.count() for film in waiting] == [1] * len(waiting)
        if is_settled:
            assert SheetRow.objects.count() == len(self.rows)
            for row in SheetRow.objects.all():
                assert row.films.filter(size=0).count() + row.films.exclude(size=0).exists() == 1
        after = library_state()
        self._ingest()
        assert library_state() == after

    def check_figures(self):
        files = self.files
        here = Movie.objects.exclude(file="").exclude(file_state="missing")
        assert not Job.objects.filter(movie__in=here, state="failed").exists()
        assert sorted(files[film.path] for film in here) == sorted(set(files.values()))
        for film in here:
            content = files[film.path]
            if content not in self.shares:
                self.shares[content] = analyse(film.path).totals.female_share
            assert film.figures.female_share == pytest.approx(self.shares[content])
            assert (film.result.analysis.file_hash, film.file_name) == (content, film.path.name)
            assert self.owners.get(content, film.pk) == film.pk  # a film follows its content
        self.owners = dict(Movie.objects.exclude(result=None).values_list("sha256", "pk"))


STEPS = {
    **{"write": 4, "replace_keeping_the_time": 1, "rename": 2, "swap": 2, "delete": 1},
    **{"edit_film": 2, "add_row": 3, "edit_row": 2, "drop_row": 1},
    **{"intake": 3, "intake_and_leave": 1},
}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_library_stays_true(seed, user, tmp_path):
    world = World(tmp_path / "drive", seed)
    steps = world.random.choices(list(STEPS), list(STEPS.values()), k=35)
    for step in ["write", "write", "write", *steps, "intake"]:
        getattr(world, step)()
        print(step, {path.name: own[:4] for path, own in world.files.items()})
