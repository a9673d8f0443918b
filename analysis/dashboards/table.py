"""Which films count, what they count as, and the figures of any group of them."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
from django.utils.translation import gettext, gettext_noop, ngettext

from analysis.dashboards.catalogue import CORRECTIONS, DURATION, Catalogue
from analysis.dashboards.measures import SHARE, Measure, Parts
from analysis.models import Movie, Series
from analysis.sample import SAMPLE_HASHES
from analysis.spotchecks.listening import Checked
from ml import statistics
from ml.arrays import Floats, Integers
from ml.statistics import Estimate, Sample

FEWEST_FOR_A_MARGIN = 5  # titles


class LeftOut(StrEnum):
    """The words are those of the exports."""

    NO_MEDIA = gettext_noop("In the sheet, with no media")
    NOT_ANALYSED = gettext_noop("Not analysed")
    CUT_SHORT = gettext_noop("Cut short")
    NO_SPEECH = gettext_noop("No speech found")
    EDITION = gettext_noop("Another edition is counted")
    SAMPLE = gettext_noop("Synthetic sample")

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def label(self) -> str:
        return gettext(self.value)

    def counted(self, count: int) -> str:
        """As in "3 not analysed"."""
        words = {
            LeftOut.NO_MEDIA: gettext("{count} whose file has not been added"),
            LeftOut.NOT_ANALYSED: gettext("{count} not analysed"),
            LeftOut.CUT_SHORT: gettext("{count} cut short"),
            LeftOut.NO_SPEECH: gettext("{count} with no speech"),
            LeftOut.EDITION: ngettext("{count} extra edition", "{count} extra editions", count),
            LeftOut.SAMPLE: gettext("{count} synthetic sample"),
        }
        return words[self].format(count=f"{count:,}")


class Unit(StrEnum):
    TITLE = "title"
    EPISODE = "episode"
    TIME = "time"
    SPEECH = "speech"

    @property
    def rule(self) -> str:
        return {
            Unit.TITLE: gettext("Each film or series counts once"),
            Unit.EPISODE: gettext("Each film or episode counts once"),
            Unit.TIME: gettext("Longer titles count for more"),
            Unit.SPEECH: gettext("All speaking time is added together"),
        }[self]


@dataclass(frozen=True)
class Summary:
    """A group's figure. A very small group has no margin, and shows its titles instead."""

    sample: Sample
    estimate: Estimate
    films: int  # and episodes

    @property
    def count(self) -> int:
        return len(self.sample.values)

    @property
    def is_small(self) -> bool:
        return self.count < FEWEST_FOR_A_MARGIN


def count_in_words(films: int, series: int, episodes: int) -> str:
    """As in "12 films and 2 series (16 episodes)"."""
    words = {
        "films": ngettext("{count:,} film", "{count:,} films", films).format(count=films),
        "series": ngettext("{count:,} series", "{count:,} series", series).format(count=series),
        "episodes": ngettext("{count:,} episode", "{count:,} episodes", episodes).format(
            count=episodes
        ),
    }
    if not series:
        return words["films"]
    both = gettext("{films} and {series} ({episodes})")
    return (both if films else "{series} ({episodes})").format(**words)


def count_films(
    catalogue: Catalogue, chosen: Integers, with_cut_short: bool
) -> tuple[Integers, dict[LeftOut, Integers]]:
    """Those that count, with one edition of each work, and the others by their reason."""
    left_out = {}

    def without(members: Integers, reason: LeftOut, is_out: np.ndarray) -> Integers:
        left_out[reason] = members[is_out]
        return members[~is_out]

    is_cut, members = catalogue["result__cut_short"], chosen
    if (unanalysed := np.isnan(is_cut))[members].any():
        no_media = catalogue.among(Movie.objects.filter(size=0, result=None))
        members = without(members, LeftOut.NO_MEDIA, no_media[members])
        members = without(members, LeftOut.NOT_ANALYSED, unanalysed[members])
    if not with_cut_short:
        members = without(members, LeftOut.CUT_SHORT, is_cut[members] == 1)
    members = without(members, LeftOut.NO_SPEECH, SHARE.read(catalogue)[1][members] == 0)

    # The film itself comes before its editions, and a whole edition before a cut one.
    original = catalogue["edition_of"][members]
    ranked = np.lexsort((members, ~np.isnan(original), is_cut[members]))
    works = np.where(np.isnan(original), catalogue.ids[members], original)
    is_extra = np.ones(len(members), bool)
    is_extra[ranked[np.unique(works[ranked], return_index=True)[1]]] = False
    members = without(members, LeftOut.EDITION, is_extra)

    if len(members) > 1:  # alone, the sample shows what the pages look like
        is_sample = catalogue.among(Movie.objects.filter(sha256__in=SAMPLE_HASHES))
        members = without(members, LeftOut.SAMPLE, is_sample[members])
    return members, {reason: own for reason, own in left_out.items() if len(own)}


@dataclass(frozen=True)
class FilmTable:
    """`members` are positions in the catalogue, here and in every method."""

    catalogue: Catalogue
    members: Integers
    unit: Unit

    def __len__(self) -> int:
        return len(self.members)

    @property
    def ids(self) -> list[int]:
        return self.catalogue.ids[self.members].tolist()

    @cached_property
    def has_series(self) -> bool:
        return bool((~np.isnan(self.catalogue["series"][self.members])).any())

    @cached_property
    def reviewed(self) -> Integers:
        return self.members[self.catalogue[CORRECTIONS][self.members] > 0]

    def summary(self, members: Integers, measure: Measure = SHARE) -> Summary | None:
        """None if none of these films has the figure."""
        members = self.having(members, measure)
        if not len(members):
            return None
        sample = self._sample(members, measure)
        if len(sample.values) < FEWEST_FOR_A_MARGIN:
            estimate = Estimate(sample.mean)
        elif measure.is_yes_or_no:
            estimate = statistics.proportion(sample)
        else:
            estimate = statistics.mean(sample).within(0, measure.highest)
        return Summary(sample, estimate, len(members))

    def having(self, members: Integers, measure: Measure) -> Integers:
        return members[self._parts(measure)[1][members] > 0]

    def by_title(self, members: Integers) -> tuple[Integers, Integers]:
        """The titles' numbers, and for each member its title's place among them."""
        own = self._titles[members]
        titles = np.sort(own)  # np.unique takes twice as long
        titles = np.concatenate([titles[:1], titles[1:][titles[1:] != titles[:-1]]])
        return titles, titles.searchsorted(own)

    def title_count(self, members: Integers) -> int:
        return len(self.by_title(members)[0])

    def title_shares(self, members: Integers) -> Floats:
        """For each member, the share of the title that it counts under."""
        return self._sample(members, SHARE).values[self.by_title(members)[1]]

    def checked(self, members: Integers) -> Checked:
        """What listening says of the women's share, with titles counted in the same way."""
        ids, listening = self.catalogue.ids[members].tolist(), self.catalogue.listening
        if not listening.has_heard(ids):
            return listening.of(ids)
        title = self.by_title(members)[1]
        speech = np.bincount(title, self._parts(SHARE)[1][members])
        weights = (self._weights(members, title) / speech)[title]
        # Time in which the model found no speech is weighed in seconds too, so keep the scale.
        weights /= weights.mean()
        return listening.of(ids, dict(zip(ids, weights.tolist(), strict=True)))

    def noun(self, count: int = 2) -> str:
        """What its units are called."""
        if not self.has_series:
            return ngettext("film", "films", count)
        if self.unit is Unit.EPISODE:
            return ngettext("film or episode", "films and episodes", count)
        return ngettext("title", "titles", count)

    def titles(self, count: int) -> str:
        """As in "1 film" or "12 titles"."""
        return gettext("{count:,} {titles}").format(count=count, titles=self.noun(count))

    @property
    def rule(self) -> str:
        """A sentence on how titles count, unless that goes without saying."""
        return f"{self.unit.rule}." if self.has_series or self.unit is not Unit.TITLE else ""

    def count(self, members: Integers) -> str:
        series = self.catalogue["series"][members]
        episodes = series[~np.isnan(series)]
        return count_in_words(len(members) - len(episodes), len(np.unique(episodes)), len(episodes))

    def title_name(self, title: int) -> str:
        return self._series_names.get(-title, "") if title < 0 else self.film_name(title)

    def film_name(self, position: int) -> str:
        name, series = self.catalogue.titles[position], self.catalogue["series"][position]
        series_name = "" if np.isnan(series) else self.title_name(-int(series))
        return name if name.startswith(series_name) else f"{series_name}: {name}"

    @cached_property
    def _series_names(self) -> dict[int, str]:
        return dict(Series.objects.values_list("pk", "name"))

    @cached_property
    def _titles(self) -> Integers:
        """A film's number is its position. That of a series is its id, negated."""
        own, series = np.arange(len(self.catalogue)), self.catalogue["series"]
        if self.unit is Unit.EPISODE:
            return own
        return np.where(np.isnan(series), own, -series).astype(int)

    @cached_property
    def _read(self) -> dict[Measure, Parts]:
        return {}

    def _parts(self, measure: Measure) -> Parts:
        if measure not in self._read:
            self._read[measure] = measure.read(self.catalogue)
        return self._read[measure]

    def _sample(self, members: Integers, measure: Measure) -> Sample:
        titles, title = self.by_title(members)
        part, whole = (np.bincount(title, own[members]) for own in self._parts(measure))
        return Sample(measure.of_title(part / whole), self._weights(members, title), titles)

    def _weights(self, members: Integers, title: Integers) -> Floats:
        """Of each title."""
        if self.unit is Unit.TIME:
            return np.bincount(title, self.catalogue[DURATION][members])
        if self.unit is Unit.SPEECH:
            return np.bincount(title, self._parts(SHARE)[1][members])
        return np.ones(title.max(initial=-1) + 1)
