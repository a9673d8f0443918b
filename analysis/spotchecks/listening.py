"""What people have heard in spot checks, for any group of films."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from django.db.models import Case, F, Q, When

from analysis.columns import Among, number_columns
from analysis.models import Answer, ChannelVerdict, Clip, Movie, Result, SpotCheck
from analysis.models.spotchecks import SampledFilm
from ml.arrays import Floats, Integers
from ml.sampling.design import FEWEST_CLIPS, STRATA, Strata, top_up
from ml.sampling.estimate import Heard, corrected_share
from ml.sampling.pooling import FilmSample, Pool, rates_of
from ml.segments import Label, Segment
from ml.statistics import Estimate
from ml.timeline import Span, covered, without

FEWEST_FOR_A_FIGURE = 40  # clips
AUDIBLE_SECONDS = Case(When(~Q(file=""), F("result__duration") - F("result__excluded_seconds")))
_HEARD = {"female": Heard.FEMALE, "male": Heard.MALE, "none": Heard.NONE, "unknown": Heard.UNKNOWN}


class _Answered(NamedTuple):
    time: float
    stratum: str
    heard: Heard


@dataclass(frozen=True)
class HeardFilm:
    """One film's strata, with every finished draw from them."""

    sampled: SampledFilm
    first_check: int
    checks: tuple[int, ...]
    rates: dict[str, float]
    clips: tuple[_Answered, ...]
    seconds: dict[str, float] = field(default_factory=dict)
    unsampled: float = 0

    @cached_property
    def expected_clips(self) -> float:
        return sum(seconds * self.rates[name] for name, seconds in self.seconds.items())

    def joined(self, later: HeardFilm) -> HeardFilm:
        rates = {name: rate + later.rates[name] for name, rate in self.rates.items()}
        return replace(
            self, checks=self.checks + later.checks, rates=rates, clips=self.clips + later.clips
        )


class CurrentFilms(NamedTuple):
    """Films that have a result, in the order of their ids."""

    ids: Integers
    results: Integers
    lengths: Floats  # s that are not excluded; NaN for a film without media

    @classmethod
    def read(cls, film_ids: Iterable[int]) -> CurrentFilms:
        films = Movie.objects.filter(Among("pk", film_ids)).order_by("pk")
        return cls.of(*number_columns(films, "pk", "result", AUDIBLE_SECONDS))

    @classmethod
    def of(cls, ids: Floats, results: Floats, lengths: Floats) -> CurrentFilms:
        kept = ~np.isnan(results)
        return cls(ids[kept].astype(int), results[kept].astype(int), lengths[kept])

    def among(self, film_ids: Collection[int]) -> CurrentFilms:
        wanted = np.sort(np.fromiter(film_ids, int))
        first, after = self.ids.searchsorted(wanted), self.ids.searchsorted(wanted, "right")
        return self._at(first[first < after])

    def with_media(self) -> CurrentFilms:
        return self._at(np.flatnonzero(~np.isnan(self.lengths)))

    def more_clips(self, heard: Mapping[int, HeardFilm], wanted: int) -> tuple[int, Floats]:
        """How many bring these films to `wanted`, and each film's weight in that draw."""
        if not (self.lengths > 0).any():
            return 0, self.lengths
        ids = self.among(heard).ids
        own = [heard[pk] for pk in ids.tolist()]
        expected = np.zeros(len(self.ids))
        expected[self.ids.searchsorted(ids)] = [film.expected_clips for film in own]
        return top_up(self.lengths, expected, sum(len(film.clips) for film in own), wanted)

    def _at(self, places: Integers) -> CurrentFilms:
        return CurrentFilms(self.ids[places], self.results[places], self.lengths[places])


@dataclass(frozen=True)
class Checked:
    """A group's corrected share, over the speaking time of those of its films that are covered.

    A table asks about hundreds of groups, so each figure is worked out only when it is read.
    """

    films: int
    heard: Mapping[int, HeardFilm]  # the films that clips were drawn from
    current: CurrentFilms
    weights: Mapping[int, float] | None = None  # multiply the films' seconds

    @cached_property
    def clips(self) -> int:
        return sum(len(film.clips) for film in self.heard.values())

    @property
    def covered(self) -> int:
        return len(self.heard)

    @property
    def is_checked(self) -> bool:
        return self.clips >= FEWEST_FOR_A_FIGURE

    @cached_property
    def share(self) -> Estimate | None:
        """None with too few clips, or if no woman or man was heard."""
        if not self.is_checked:
            return None
        return corrected_share(*tally(list(self.heard.values()), self.weights))

    @property
    def whole_share(self) -> Estimate | None:
        """The share, if it is that of all the films."""
        return self.share if self.covered == self.films else None

    @cached_property
    def without_media(self) -> int:
        """The films that are not covered, and cannot be."""
        silent = self.current.ids[np.isnan(self.current.lengths)]
        return len(set(silent.tolist()) - self.heard.keys())

    @cached_property
    def clips_needed(self) -> int:
        """For a figure that covers every film with media."""
        if not self.heard:  # as in most groups of a large table
            return FEWEST_CLIPS if (self.current.lengths > 0).any() else 0
        if self.is_checked and self.covered + self.without_media == len(self.current.ids):
            return 0
        return self.current.with_media().more_clips(self.heard, FEWEST_CLIPS)[0]

    @property
    def check_id(self) -> int | None:
        """The latest check that it rests on."""
        return max((max(film.checks) for film in self.heard.values()), default=None)


class Listening:
    """Load it once for all the films in question, and then ask about any group of them."""

    def __init__(self, films: CurrentFilms) -> None:
        checks = list(SpotCheck.objects.exclude(finished=None).values_list("pk", "finished"))
        self._current = films
        self._films_of = {pk: _draw(pk, finished).keys() for pk, finished in checks}
        sampled = films.among(set().union(*self._films_of.values()))
        results = dict(zip(sampled.ids.tolist(), sampled.results.tolist(), strict=True))
        self._heard: dict[int, list[HeardFilm]] = {}
        for film in _still_valid(heard_films(checks, results.keys()), results):
            self._heard.setdefault(film.sampled.movie_id, []).append(film)

    @classmethod
    def read(cls, film_ids: Iterable[int]) -> Listening:
        return cls(CurrentFilms.read(film_ids))

    def has_heard(self, film_ids: Iterable[int]) -> bool:
        """Whether clips were drawn from any of them."""
        return not self._heard.keys().isdisjoint(film_ids)

    def films(self, film_ids: Collection[int]) -> dict[int, HeardFilm]:
        """Where a film was drawn from in several ways, the choice is by design, never by figure."""
        wanted = set(film_ids)

        def preference(film: HeardFilm) -> tuple[bool, float]:
            return any(self._films_of[pk] == wanted for pk in film.checks), film.expected_clips

        found = ((pk, self._heard[pk]) for pk in sorted(self._heard.keys() & wanted))
        return {pk: own[0] if len(own) == 1 else max(own, key=preference) for pk, own in found}

    def of(self, film_ids: Collection[int], weights: Mapping[int, float] | None = None) -> Checked:
        return Checked(len(film_ids), self.films(film_ids), self._current.among(film_ids), weights)


def checked_film(film_id: int) -> Checked:
    return Listening.read([film_id]).of([film_id])


def tally(
    films: Sequence[HeardFilm], weights: Mapping[int, float] | None = None
) -> tuple[Floats, Floats]:
    found = {name for film in films for name in film.seconds}
    names = [name for name in STRATA if name in found] + sorted(found - STRATA.keys())
    pool = Pool(
        [
            FilmSample(
                seconds=[film.seconds.get(name, 0) for name in names],
                rates=[film.rates.get(name, 0) for name in names],
                clips=[(names.index(clip.stratum), clip.heard) for clip in film.clips],
                unsampled=film.unsampled,
            )
            for film in films
        ]
    )
    return pool.tally(np.array([weights[f.sampled.movie_id] if weights else 1.0 for f in films]))


def heard_films(
    checks: Iterable[tuple[int, datetime | None]], film_ids: Collection[int]
) -> list[HeardFilm]:
    """As they were drawn. `checks` are ids and times of finishing, the earliest first."""
    found: dict[tuple[int, int], HeardFilm] = {}
    for pk, finished in checks:
        draw = _draw(pk, finished)
        for film in (draw[film_id] for film_id in draw.keys() & film_ids):
            key = film.sampled.movie_id, film.first_check
            found[key] = found[key].joined(film) if key in found else film
    return [film for _, film in sorted(found.items()) if any(film.rates.values())]


@cache  # a finished check never changes
def _draw(check_id: int, finished: datetime | None) -> dict[int, HeardFilm]:
    frame = SpotCheck.objects.get(pk=check_id).frame
    names = list(frame[0].stratum_seconds)
    # The first answer counts. Later ones only measure agreement.
    answers = Answer.objects.filter(clip__spot_check=check_id).order_by("-pk")
    first = dict(answers.values_list("clip", "choice"))
    clips: dict[int, list[_Answered]] = defaultdict(list)
    drawn = np.zeros(len(names), int)
    for clip in Clip.objects.filter(spot_check=check_id):
        heard = _HEARD.get(first[clip.pk], Heard.OTHER_SPEECH)
        clips[clip.film].append(_Answered(clip.time, clip.stratum, heard))
        drawn[names.index(clip.stratum)] += 1
    seconds = np.array([[film.stratum_seconds[name] for name in names] for film in frame])
    rates = rates_of(seconds, np.array([film.weight for film in frame]), drawn).tolist()
    return {
        film.movie_id: HeardFilm(
            sampled=film,
            first_check=film.first_check or check_id,
            checks=(check_id,),
            rates=dict(zip(names, rates[place], strict=True)),
            clips=tuple(clips[place]),
            seconds=film.stratum_seconds,
        )
        for place, film in enumerate(frame)
    }


def _still_valid(heard: Sequence[HeardFilm], results: Mapping[int, int]) -> Iterable[HeardFilm]:
    """Answers last as long as the film has the same file and the same original track."""
    renewed = [f for f in heard if f.sampled.result_id != results[f.sampled.movie_id]]
    ids = [pk for f in renewed for pk in (f.sampled.result_id, results[f.sampled.movie_id])]
    facts = Result.objects.filter(pk__in=ids).values_list(
        "pk", "analysis__file_hash", "settings__excluded_spans"
    )
    originals = ChannelVerdict.objects.filter(
        result__in=ids, track__index=F("result__original_track")
    )
    sources = dict(originals.values_list("result", "track__sources"))
    sounds = {pk: (file_hash, sources.get(pk)) for pk, file_hash, _ in facts}
    excluded = {pk: spans for pk, _, spans in facts}
    for film in heard:
        then, now = film.sampled.result_id, results[film.sampled.movie_id]
        if then == now:
            yield film
        elif sounds.get(then) == sounds[now]:
            before, after = excluded[then], excluded[now]
            yield film if before == after else _with_other_spans(film, before, after)


def _with_other_spans(film: HeardFilm, before: list[Span], after: list[Span]) -> HeardFilm:
    """Clips in newly excluded time drop out. Time that is let back in could hold anything."""
    result = Result.objects.get(pk=film.sampled.result_id)
    strata = Strata.of(result.predictions.segments(), result.duration, [*before, *after])
    is_out = covered(after, np.array([clip.time for clip in film.clips]))
    let_in = without([Segment(*span, Label.NONE) for span in before], after)
    return replace(
        film,
        seconds=strata.seconds_by_name,
        clips=tuple(clip for clip, out in zip(film.clips, is_out, strict=True) if not out),
        unsampled=sum(span.duration for span in let_in),
    )
