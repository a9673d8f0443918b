"""Fills the database with invented films. Only ever run against a scratch database."""

from collections.abc import Callable

import numpy as np
from django.db import connection, transaction
from django.db.models import OuterRef, Subquery

from analysis.models import (
    Analysis,
    Clip,
    Fact,
    Field,
    Figures,
    Genre,
    Movie,
    Result,
    Series,
    SpotCheck,
    User,
)
from analysis.models.results import StoredTotals
from analysis.spotchecks import answering
from analysis.spotchecks.drawing import Population
from ml.sampling.design import STRATA

GENRES = "Action Adventure Animation Biography Comedy Crime Documentary Drama Family Fantasy History Horror Music Mystery Romance Sci-Fi Thriller War Western".split()  # noqa: E501, SIM905
COUNTRIES = ("Belgium", "Denmark", "France", "Germany", "Ireland", "Poland")
_SEGMENTS = """
INSERT INTO analysis_prediction (result_id, start, "end", label, confidence)
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {count})
SELECT id, 6 * i, 6 * i + 2.5, CASE WHEN i % 3 = 0 THEN 'female' ELSE 'male' END, 0.9
FROM analysis_result CROSS JOIN n WHERE id > {after} ORDER BY id
"""


def invent_films(count: int, segments_each: int = 0, seed: int = 0) -> None:
    rng = np.random.default_rng(seed)
    years = rng.integers(1930, 2027, count).tolist()
    movies = Movie.objects.bulk_create(
        Movie(title=f"Invented film {n}", year=year, size=1, file=f"films/{n}")
        for n, year in enumerate(years)
    )
    runs = Analysis.objects.bulk_create(Analysis(movie=m, system="default") for m in movies)
    results = []
    for run, year in zip(runs, years, strict=True):
        speech, mean = rng.uniform(1200, 3600), 0.25 + 0.0012 * (year - 1930)
        share = float(rng.beta(8 * mean, 8 * (1 - mean)))
        results.append(
            Result(
                analysis=run,
                settings={"method": "anchored", "alpha": 0.4, "excluded_spans": []},
                warnings=[],
                why_no_voices="",
                original_track=0,
                original_is_dub=False,
                duration=6000,
                cut_short=rng.random() < 0.01,
                female_share=share,
                original_share=share,
                female_seconds=share * speech,
                male_seconds=(1 - share) * speech,
                stratum_seconds=dict(
                    zip(
                        STRATA,
                        [share * speech, 0, (1 - share) * speech, 0, 900, 5100 - speech],
                        strict=True,
                    )
                ),
                singing_seconds=rng.exponential(100),
                doubtful_seconds=100,
                excluded_seconds=0,
                female_turns=1 + int(share * 700),
                male_turns=1 + int((1 - share) * 600),
                longest_without_female=rng.exponential(600),
                first_voice="female" if rng.random() < share else "male",
            )
        )
    Result.objects.bulk_create(results)
    totals = [field.name for field in StoredTotals._meta.fields]
    Figures.objects.bulk_create(
        Figures(movie=movie, **{name: getattr(result, name) for name in totals})
        for movie, result in zip(movies, results, strict=True)
    )
    genres, link = [Genre.named(name) for name in GENRES], Movie.genres.through
    link.objects.bulk_create(
        link(movie=movie, genre=genres[index])
        for movie in movies
        for index in rng.choice(len(genres), rng.integers(1, 4), replace=False)
    )
    director, budget = Field.named("Director"), Field.named("Budget")
    Field.objects.filter(pk=budget.pk).update(kind="number")
    budgets = rng.integers(1, 200, count).tolist()
    Fact.objects.bulk_create(
        Fact(movie=m, field=director, value=("Woman", "Man")[rng.random() > 0.2]) for m in movies
    )
    Fact.objects.bulk_create(
        Fact(movie=m, field=budget, value=b, number=b) for m, b in zip(movies, budgets, strict=True)
    )
    own_result = Result.objects.filter(analysis__movie=OuterRef("pk")).values("pk")
    Movie.objects.filter(pk__gte=movies[0].pk).update(result=Subquery(own_result))
    with connection.cursor() as cursor:
        if segments_each:
            if connection.vendor == "postgresql":  # spares a foreign key check for every row
                cursor.execute("SET session_replication_role = replica")
            cursor.execute(_SEGMENTS.format(count=segments_each, after=results[0].pk - 1))
        cursor.execute("ANALYZE")


def invent_details(fields: int = 4, years: range | None = None, seed: int = 0) -> None:
    """Of the films that lack characters, makes a fifth episodes, and gives all more details."""
    rng = np.random.default_rng(seed)
    movies = list(
        Movie.objects.filter(figures__bechdel="").select_related("figures").order_by("pk")
    )
    for number, movie in enumerate(movies):
        movie.year = int(rng.choice(years)) if years else movie.year
        if number < len(movies) // 5:
            movie.series = Series.named(f"Invented series {number // 6}")
            movie.season, movie.episode = 1 + number % 6 // 3, 1 + number % 3
        own = movie.figures
        own.women_in_top_five = own.women_over_a_minute = int(
            rng.binomial(5, own.female_share or 0)
        )
        own.men_over_a_minute, own.share_without_lead = 5 - own.women_in_top_five, own.female_share
        own.lead_label = "female" if rng.random() < (own.female_share or 0) else "male"
        own.among_women_seconds, own.among_men_seconds = (
            own.female_seconds / 4,
            own.male_seconds / 2,
        )
        own.mixed_seconds = 0.75 * own.female_seconds + own.male_seconds / 2
        own.bechdel = str(rng.choice(["passes", "fails", "candidates found"]))
    with transaction.atomic():
        for movie in movies:
            movie.save(update_fields=["title", "year", "series", "season", "episode"])
            movie.figures.save()

    def countries() -> list[str]:
        return rng.choice(COUNTRIES, rng.integers(1, 3), replace=False).tolist()

    kinds: list[tuple[str, str, Callable[[], list[str]]]] = [
        ("Country", "choices", countries),
        ("Funded on", "date", lambda: [f"{rng.integers(2019, 2027)}-0{rng.integers(1, 10)}-15"]),
        ("Cost", "number", lambda: [str(round(rng.lognormal(14, 1), -4))]),
        ("Producer", "choice", lambda: [f"Studio {rng.integers(len(movies) // 5 + 1)}"]),
    ]
    for number in range(fields - 2):  # beside the director and the budget
        name, kind, values = kinds[number % len(kinds)]
        field = Field.named(name + f" {number}" * (number >= len(kinds)))
        Field.objects.filter(pk=field.pk).update(kind=kind)
        Fact.objects.bulk_create(
            Fact(movie=m, field=field, value=v, number=float(v) if kind == "number" else None)
            for m in movies
            for v in values()
        )


def invent_check(film_ids: list[int], precision: float = 0.03) -> SpotCheck:
    """A finished spot check whose answers all agree with the model."""
    check, clips = Population(film_ids).draw("Invented", precision)
    check.save()
    listener = User.objects.earliest("pk")
    for clip in Clip.objects.bulk_create(clips):
        said = {"Woman": "female", "Man": "male"}.get(clip.stratum.split(",")[0], "none")
        answering.answer(clip, listener, said)
    return SpotCheck.objects.get(pk=check.pk)
