from datetime import datetime
from typing import Annotated, Any, Literal

from ninja import Field, Schema

from analysis.api.common import Text
from analysis.films.flags import flags_of
from analysis.models import Movie
from analysis.results.jobs import FUSION
from ml.statistics import Estimate


class CorrectedOut(Schema):
    """With 95% certainty, the true share is from `low` to `high`."""

    value: float
    low: float
    high: float


class ResultOut(Schema):
    id: int
    created: datetime
    system: str = Field(alias="analysis.system")
    system_version: str
    model_hash: str = Field(alias="analysis.model_hash")
    identity: str
    duration: float
    female_share: float | None
    reviewed_share: float | None = Field(alias="current_for.figures.female_share")
    female_seconds: float
    male_seconds: float
    singing_seconds: float
    child_seconds: float
    why_no_voices: str
    original_share: float | None
    cut_short: bool
    warnings: list[str]
    reading: str
    rival_tracks: list[int]
    spot_check: Literal["checked", "not checked"]
    corrected_share: CorrectedOut | None

    @staticmethod
    def resolve_spot_check(result: Any) -> str:
        return "checked" if result.checked.is_checked else "not checked"

    @staticmethod
    def resolve_corrected_share(result: Any) -> Estimate | None:
        return result.checked.share


class FiguresOut(Schema):
    """After people's corrections. From `lead_label` on, they are empty without voices."""

    reviewed_share: float | None = Field(alias="female_share")
    reviewed_female_seconds: float = Field(alias="female_seconds")
    reviewed_male_seconds: float = Field(alias="male_seconds")
    corrections: int
    lead_label: str
    women_over_a_minute: int | None
    men_over_a_minute: int | None
    women_in_top_five: int | None
    share_without_lead: float | None
    among_women_seconds: float | None
    among_men_seconds: float | None
    mixed_seconds: float | None
    bechdel_status: str = Field(alias="bechdel")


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
    series: str | None = Field(None, alias="series.name")
    season: int | None
    episode: int | None
    collections: list[str]
    field_values: dict[str, list[str]] = Field(alias="by_name")
    notes: str
    flags: list[str]
    latest_analysis: AnalysisOut | None
    result: ResultOut | None
    figures: FiguresOut | None = None

    @staticmethod
    def resolve_genres(film: Movie) -> list[str]:
        return [genre.name for genre in film.genres.all()]

    @staticmethod
    def resolve_collections(film: Movie) -> list[str]:
        return [collection.name for collection in film.collections.all()]

    @staticmethod
    def resolve_flags(film: Movie) -> list[str]:
        return flags_of(film)

    @staticmethod
    def resolve_latest_analysis(film: Movie) -> dict[str, object] | None:
        """The one under way, or else the last to end."""
        jobs = filter(None, [film.result_job, film.job("comparison")])
        if not (job := max(jobs, key=lambda job: (job.is_active, job.finished), default=None)):
            return None
        if job.kind == FUSION.name and film.result:
            analysis = film.result.analysis
            return vars(job) | vars(analysis) | ({"state": "fusing"} if job.is_active else {})
        return {"model_hash": ""} | vars(job) | job.arguments | job.outcome


class SegmentOut(Schema):
    start: float
    end: float
    label: str
    confidence: float


class UploadedOut(FilmOut):
    was_duplicate: bool = Field(description="The library had this very file already.")


class CharacterOut(Schema):
    name: str
    label: str
    seconds: float
    lines: int
    words: int | None
    voice: str
    suggested_name: str


type Name = Annotated[Text, Field(min_length=1, max_length=100)]


class FilmIn(Schema):
    """What is left out stays as it is."""

    model_config = {"extra": "forbid"}

    title: Text = Field("", min_length=1, max_length=300)
    year: int | None = Field(None, ge=1880, le=2100)
    imdb_id: str = Field("", pattern=r"^(tt[0-9]{7,10})?$")
    series: Text = Field("", max_length=100)
    season: int | None = Field(None, ge=0, le=9999)
    episode: int | None = Field(None, ge=0, le=9999)
    genres: list[Name] = Field([], max_length=50)
    collections: list[Name] = Field([], max_length=50)
    field_values: dict[Name, list[Annotated[Text, Field(max_length=300)]]] = Field(
        {}, max_length=100
    )
