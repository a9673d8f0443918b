"""The films that count, as arrays. Each film counts once, by its current result."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import QuerySet

from analysis.models import Movie, SpotCheck
from analysis.sample import SAMPLE_SHA256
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
_NUMBERS = (
    "female_seconds",
    "male_seconds",
    "singing_seconds",
    "female_turns",
    "male_turns",
    "longest_without_female",
)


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
        columns = (
            "cut_short",
            "first_voice",
            "analysis__system",
            "analysis__model_hash",
            "pk",
            *_NUMBERS,
        )
        rows = films.values_list(
            "pk", "edition_of", "size", "year", *(f"result__{c}" for c in columns)
        )
        works = {}
        # The film itself comes before its editions, and a whole edition before a cut one.
        for row in sorted(rows, key=lambda row: (bool(row[4]), row[1] is not None, row[0])):
            pk, edition_of, size, _, cut_short, first_voice = row[:6]
            if cut_short is None:
                self.left_out[pk] = NOT_ANALYSED if size else NO_MEDIA
            elif cut_short and not count_cut_short:
                self.left_out[pk] = CUT_SHORT
            elif not first_voice:
                self.left_out[pk] = NO_SPEECH
            elif (edition_of or pk) in works:
                self.left_out[pk] = EDITION
            else:
                works[edition_of or pk] = row
        counted = sorted(works.values())
        if len(counted) > 1:  # alone, the sample shows what the dashboards look like
            sample = set(Movie.objects.filter(sha256=SAMPLE_SHA256).values_list("pk", flat=True))
            self.left_out |= {row[0]: SAMPLE for row in counted if row[0] in sample}
            counted = [row for row in counted if row[0] not in sample]
        self.ids: Integers = np.array([row[0] for row in counted], int)
        self.years: Floats = np.array([row[3] for row in counted], float)  # NaN where unknown
        self.result_ids = [row[8] for row in counted]
        self.woman_first = np.array([row[5] == "female" for row in counted], bool)
        self.models = Counter((row[6], row[7][:12]) for row in counted)
        numbers = np.array([row[9:] for row in counted], float).reshape(-1, len(_NUMBERS))
        self.female, self.male, self.singing, self.female_turns, self.male_turns, self.longest = (
            numbers.T
        )
        self.shares: Floats = self.female / (self.female + self.male)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def spot_check(self) -> SpotCheck | None:
        """Of exactly these results."""
        return SpotCheck.objects.of_results(self.result_ids)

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
