"""The films that count, as arrays. Each film counts once, by its current result."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from analysis.models import Movie
from analysis.sample import SAMPLE_HASHES
from analysis.spotchecks.listening import Checked, Listening
from ml import statistics
from ml.arrays import Floats, Integers
from ml.statistics import Estimate

THIN = 10  # films
NO_MEDIA, NOT_ANALYSED = "In the sheet, with no media", "Not analysed"
CUT_SHORT, NO_SPEECH, EDITION = "Cut short", "No speech found", "Another edition is counted"
SAMPLE = "Synthetic sample"
FLAG_OF_REASON = {
    NO_MEDIA: "no_media",
    NOT_ANALYSED: "no_result",
    CUT_SHORT: "cut_short",
    NO_SPEECH: "no_speech",
    EDITION: "edition",
    SAMPLE: "sample",
}


class _Film(NamedTuple):
    """A film's own fields, then its result's, which are None where it has no result."""

    pk: int
    edition_of: int | None
    size: int
    year: int | None
    result: int | None
    result__analysis__system: str
    result__system_version: str
    result__cut_short: bool
    figures__first_voice: str
    figures__female_seconds: float
    figures__male_seconds: float
    figures__singing_seconds: float
    figures__female_turns: int
    figures__male_turns: int
    figures__longest_without_female: float
    figures__corrections: int


@dataclass(frozen=True)
class Summary:
    """A group's women's share, both ways."""

    count: int
    mean: Estimate  # over films
    pooled: Estimate  # over all their speaking time

    @property
    def is_thin(self) -> bool:
        return self.count < THIN


class FilmTable:
    def __init__(self, films: QuerySet[Movie], count_cut_short: bool = False) -> None:
        self.films = films
        self.left_out: dict[int, str] = {}  # by film: the reason
        works: dict[int, _Film] = {}
        # The film itself comes before its editions, and a whole edition before a cut one.
        for film in sorted(
            map(_Film._make, films.values_list(*_Film._fields)),
            key=lambda film: (bool(film.result__cut_short), film.edition_of is not None, film.pk),
        ):
            if film.result is None:
                self.left_out[film.pk] = NOT_ANALYSED if film.size else NO_MEDIA
            elif film.result__cut_short and not count_cut_short:
                self.left_out[film.pk] = CUT_SHORT
            elif not film.figures__first_voice:
                self.left_out[film.pk] = NO_SPEECH
            elif works.setdefault(film.edition_of or film.pk, film) is not film:
                self.left_out[film.pk] = EDITION
        counted = sorted(works.values())
        if len(counted) > 1:  # alone, the sample shows what the dashboards look like
            sample = set(
                Movie.objects.filter(sha256__in=SAMPLE_HASHES).values_list("pk", flat=True)
            )
            self.left_out |= {film.pk: SAMPLE for film in counted if film.pk in sample}
            counted = [film for film in counted if film.pk not in sample]

        def column(name: str) -> Floats:
            return np.array(list(map(attrgetter(name), counted)), float)

        self.ids: Integers = column("pk").astype(int)
        self.years = column("year")  # NaN where unknown
        self.woman_first = np.array([f.figures__first_voice == "female" for f in counted], bool)
        self.models = Counter(
            (f.result__analysis__system, f.result__system_version) for f in counted
        )
        self.female, self.male = column("figures__female_seconds"), column("figures__male_seconds")
        self.singing = column("figures__singing_seconds")
        self.female_turns = column("figures__female_turns")
        self.male_turns = column("figures__male_turns")
        self.longest = column("figures__longest_without_female")
        self.reviewed_count = sum(film.figures__corrections > 0 for film in counted)
        self.shares: Floats = self.female / (self.female + self.male)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def listening(self) -> Listening:
        return Listening([*self.ids.tolist(), *self.left_out])

    @cached_property
    def checked(self) -> Checked:
        return self.listening.of(self.ids.tolist())

    def reasons(self) -> list[tuple[str, str, int]]:
        """Why films are left out, the library's flag for them, and how many."""
        counts = Counter(self.left_out.values())
        return [
            (reason, flag, counts[reason])
            for reason, flag in FLAG_OF_REASON.items()
            if counts[reason]
        ]

    def summary(self, members: Integers | slice = slice(None)) -> Summary:
        female, shares = self.female[members], self.shares[members]
        pooled = statistics.pooled_ratio(female, female + self.male[members])
        return Summary(len(shares), statistics.mean(shares).within(0, 1), pooled.within(0, 1))
