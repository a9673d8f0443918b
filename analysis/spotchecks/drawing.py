"""Drawing a check's clips. Films that have been listened to before get only what they lack."""

import secrets
from collections.abc import Collection

import numpy as np
from django.utils.translation import gettext

from analysis.models import Clip, Movie, Result, SpotCheck
from analysis.models.films import language_name
from analysis.models.spotchecks import SampledFilm
from analysis.spotchecks.listening import CurrentFilms, HeardFilm, Listening
from ml.errors import InputError
from ml.sampling.design import STRATA, Strata, clips_for, draw

MAX_FILMS = 3000
ROUGH = 1.0  # a precision that the fewest clips reach
PRECISIONS = (ROUGH, 0.1, 0.05, 0.03, 0.02)
DOUBLE_CODED = 10  # every tenth clip


class Population:
    """The films that can be listened to."""

    def __init__(self, film_ids: Collection[int]) -> None:
        self._films = CurrentFilms.read(film_ids).with_media()
        ids = self._films.ids.tolist()
        self.left_out = len(film_ids) - len(ids)
        if not ids:
            raise InputError(
                gettext("None of these films has both a result and its media to listen to.")
            )
        if len(ids) > MAX_FILMS:
            raise InputError(
                gettext("One spot check covers at most {max_films:,} films. Choose fewer.").format(
                    max_films=MAX_FILMS
                )
            )
        self._movies = Movie.objects.filter(pk__in=ids).order_by("pk")
        self._heard = Listening(self._films).films(ids)
        self.clips_heard = sum(len(film.clips) for film in self._heard.values())
        stored = self._movies.values_list("result__stratum_seconds", flat=True)
        self._seconds = np.sum([[own.get(name, 0) for name in STRATA] for own in stored], axis=0)
        if not self._seconds.any():
            raise InputError(gettext("Every part is left out, so there is nothing to listen to."))

    def clips_for(self, precision: float) -> int:
        """How many more."""
        return self._films.more_clips(self._heard, clips_for(self._seconds, precision))[0]

    def draw(self, name: str, precision: float) -> tuple[SpotCheck, list[Clip]]:
        """Not yet saved."""
        movies = self._movies.select_related("result__analysis").prefetch_related("genres")
        frame, strata = zip(*(_sampled(m, self._heard.get(m.pk)) for m in movies), strict=True)
        kept = {film.movie_id: self._heard[film.movie_id] for film in frame if film.first_check}
        count, weights = self._films.more_clips(kept, clips_for(self._seconds, precision))
        if not count:
            raise InputError(gettext("These films have enough clips for that precision already."))
        check = SpotCheck(
            name=name,
            frame=[f._replace(weight=w) for f, w in zip(frame, weights.tolist(), strict=True)],
            seed=secrets.randbits(32),
            size=count,
        )
        return check, [
            Clip(
                spot_check=check,
                film=film,
                time=time,
                stratum=list(STRATA)[stratum],
                wants_second=number % DOUBLE_CODED == 0,
            )
            for number, (film, time, stratum) in enumerate(draw(strata, count, check.seed, weights))
        ]


def _sampled(movie: Movie, heard: HeardFilm | None) -> tuple[SampledFilm, Strata]:
    """With its earlier strata where they still cover it, so that old and new clips add up."""
    assert movie.result
    if heard and not heard.unsampled:
        film, strata = _stratified(movie, Result.objects.get(pk=heard.sampled.result_id))
        if film.stratum_seconds == heard.sampled.stratum_seconds:
            return film._replace(first_check=heard.first_check), strata
    return _stratified(movie, movie.result)


def _stratified(movie: Movie, result: Result) -> tuple[SampledFilm, Strata]:
    track = result.original_track
    strata = Strata.of(
        result.predictions.segments(), result.duration, result.settings["excluded_spans"]
    )
    parts = [
        f"{movie.year // 10}0s" if movie.year else "",
        language_name(row.language) if (row := result.analysis.tracks.get(track)) else "",
        *map(str, movie.genres.all()),
    ]
    film = SampledFilm(
        movie_id=movie.pk,
        result_id=result.pk,
        title=str(movie),
        track=track,
        female_seconds=result.female_seconds,
        male_seconds=result.male_seconds,
        stratum_seconds=strata.seconds_by_name,
        parts=[part for part in parts if part],
    )
    return film, strata
