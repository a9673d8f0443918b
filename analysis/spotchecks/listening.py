"""What people have heard in spot checks, for any group of films."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from django.db.models import F

from analysis.models import Answer, ChannelVerdict, Clip, Movie, Result, SpotCheck
from analysis.models.spotchecks import SampledFilm
from ml.arrays import Floats
from ml.sampling.design import FEWEST_CLIPS, STRATA, Strata, top_up
from ml.sampling.estimate import Heard, corrected_share
from ml.sampling.pooling import FilmSample, Pool, rates_of
from ml.segments import Label, Segment
from ml.statistics import Estimate
from ml.timeline import Span, covered, without

FEWEST_FOR_A_FIGURE = 40  # clips
_HEARD = {"female": Heard.FEMALE, "male": Heard.MALE, "none": Heard.NONE, "unknown": Heard.UNKNOWN}


class Checked(NamedTuple):
    """A group's corrected share, over the speaking time of those of its films that are covered."""

    share: Estimate | None  # None with too few clips, or if no woman or man was heard
    clips: int
    films: int
    covered: int  # the films that clips were drawn from
    without_media: int  # the films that are not covered, and cannot be
    clips_needed: int  # for a figure that covers every film with media
    check_id: int | None  # the latest check that it rests on

    @property
    def whole_share(self) -> Estimate | None:
        """The share, if it is that of all the films."""
        return self.share if self.covered == self.films else None

    @property
    def is_checked(self) -> bool:
        return self.clips >= FEWEST_FOR_A_FIGURE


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


class CurrentFilm(NamedTuple):
    pk: int
    file: str
    result: int
    result__duration: float
    result__excluded_seconds: float


class Listening:
    """Load it once for all the films in question, and then ask about any group of them."""

    def __init__(self, film_ids: Collection[int]) -> None:
        self._heard: dict[int, list[HeardFilm]] = {}
        self._films_of: dict[int, frozenset[int]] = {}
        self._current: dict[int, CurrentFilm] = {}
        checks = list(SpotCheck.objects.exclude(finished=None).values_list("pk", "finished"))
        if not checks:
            return
        self._films_of = {pk: frozenset(_draw(pk, finished)) for pk, finished in checks}
        self._current = current_films(film_ids)
        heard = heard_films(checks, self._current.keys())
        for film in _still_valid(heard, self._current):
            self._heard.setdefault(film.sampled.movie_id, []).append(film)

    def has_heard(self, film_ids: Iterable[int]) -> bool:
        """Whether clips were drawn from any of them."""
        return not self._heard.keys().isdisjoint(film_ids)

    def films(self, film_ids: Collection[int]) -> dict[int, HeardFilm]:
        """Where a film was drawn from in several ways, the choice is by design, never by figure."""
        wanted = frozenset(film_ids)
        made_for = {pk for pk, films in self._films_of.items() if films == wanted}
        return {
            pk: own[0]
            if len(own) == 1
            else max(own, key=lambda f: (not made_for.isdisjoint(f.checks), f.expected_clips))
            for pk in sorted(wanted & self._heard.keys())
            if (own := self._heard[pk])
        }

    def of(self, film_ids: Collection[int], weights: Mapping[int, float] | None = None) -> Checked:
        """`weights` multiply the films' seconds."""
        if not self._films_of:
            return Checked(None, 0, len(film_ids), 0, 0, FEWEST_CLIPS, None)
        heard = self.films(film_ids)
        clips = sum(len(film.clips) for film in heard.values())
        others = [self._current[pk] for pk in film_ids if pk in self._current and pk not in heard]
        missing = [film.pk for film in others if film.file]
        is_enough = clips >= FEWEST_FOR_A_FIGURE
        return Checked(
            share=corrected_share(*tally(list(heard.values()), weights)) if is_enough else None,
            clips=clips,
            films=len(film_ids),
            covered=len(heard),
            without_media=len(others) - len(missing),
            clips_needed=0
            if is_enough and not missing
            else self._needed([*heard, *missing], heard),
            check_id=max((max(film.checks) for film in heard.values()), default=None),
        )

    def _needed(self, film_ids: Sequence[int], heard: Mapping[int, HeardFilm]) -> int:
        playable = [self._current[pk] for pk in film_ids if self._current[pk].file]
        return more_clips(playable, heard, FEWEST_CLIPS)[0]


def checked_film(film_id: int) -> Checked:
    return Listening([film_id]).of([film_id])


def current_films(film_ids: Collection[int]) -> dict[int, CurrentFilm]:
    """Those that have a result."""
    films = Movie.objects.exclude(result=None)
    if len(film_ids) < 500:  # a longer list takes the database more time than all of them
        films = films.filter(pk__in=film_ids)
    wanted = set(film_ids)
    rows = map(CurrentFilm._make, films.order_by("pk").values_list(*CurrentFilm._fields))
    return {film.pk: film for film in rows if film.pk in wanted}


def more_clips(
    films: Sequence[CurrentFilm], heard: Mapping[int, HeardFilm], wanted: int
) -> tuple[int, Floats]:
    lengths = np.array([film.result__duration - film.result__excluded_seconds for film in films])
    if not (lengths > 0).any():
        return 0, lengths
    own = [heard.get(film.pk) for film in films]
    expected = np.array([film.expected_clips if film else 0 for film in own])
    return top_up(lengths, expected, sum(len(film.clips) for film in own if film), wanted)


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


@lru_cache(maxsize=256)  # a finished check never changes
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


def _still_valid(
    heard: Sequence[HeardFilm], current: Mapping[int, CurrentFilm]
) -> Iterable[HeardFilm]:
    """Answers last as long as the film has the same file and the same original track."""
    renewed = [f for f in heard if f.sampled.result_id != current[f.sampled.movie_id].result]
    ids = [pk for f in renewed for pk in (f.sampled.result_id, current[f.sampled.movie_id].result)]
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
        then, now = film.sampled, current[film.sampled.movie_id]
        if then.result_id == now.result:
            yield film
        elif sounds.get(then.result_id) == sounds[now.result]:
            before, after = excluded[then.result_id], excluded[now.result]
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
