from datetime import datetime

from ninja import Schema

from analysis.models import Movie


class ResultOut(Schema):
    id: int
    created: datetime
    duration: float
    female_share: float | None
    female_seconds: float
    male_seconds: float
    singing_seconds: float
    original_share: float | None
    cut_short: bool
    warnings: list[str]


class AnalysisOut(Schema):
    state: str
    progress: float
    error: str
    system: str
    model_hash: str


class FilmOut(Schema):
    id: int
    title: str
    year: int | None
    genres: list[str]
    imdb_id: str
    file_name: str
    edition_of_id: int | None
    latest_analysis: AnalysisOut | None
    result: ResultOut | None

    @staticmethod
    def resolve_genres(film: Movie) -> list[str]:
        return [genre.name for genre in film.genres.all()]


class SegmentOut(Schema):
    start: float
    end: float
    label: str
    confidence: float
