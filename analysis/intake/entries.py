"""The library as a sheet meets it. In a preview that includes files which are not in it yet."""

from dataclasses import dataclass, field
from typing import Self

from analysis.films.details import Details, details_of, plain_details
from analysis.films.parts import FilmFile
from analysis.models import Movie

_OWN_TO_AN_EPISODE = ("title", "imdb_id", "series", "season", "episode", "stated_minutes")


@dataclass(eq=False)
class Entry:
    details: Details
    file: str = ""
    file_name: str = ""
    has_content: bool = False  # otherwise a row made it, and it waits for its file
    movie: Movie | None = None
    sources: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, movie: Movie, lists: bool = True) -> Self:
        """Without `lists` it has only what matching needs."""
        own = movie.file, movie.file_name, bool(movie.size), movie, movie.sources
        return cls(details_of(movie) if lists else plain_details(movie), *own)

    def __str__(self) -> str:
        title, year = self.details["title"], self.details.get("year")
        return f"{title} ({year})" if year else title

    @property
    def tokens(self) -> list[str]:
        """By which a choice names it. A file that was new in the preview is a film afterwards."""
        by_number = [f"film {self.movie.pk}"] if self.movie else []
        return [*by_number, *([f"file {self.file}"] if self.file else [])]

    @property
    def work(self) -> object:
        return self.movie.work_id if self.movie else None

    def take_files(self, files: list[FilmFile], read: Details) -> None:
        self.file, self.file_name, self.has_content = files[0].file, files[0].file_name, True
        self.details |= {key: value for key, value in read.items() if key not in self.sources}

    def of_series_row(self, values: Details) -> Details:
        """What a row about its whole series says of this episode."""
        has_own_year = self.details.get("year") and "year" not in self.sources
        left_out = (*_OWN_TO_AN_EPISODE, *(["year"] if has_own_year else []))
        return {key: value for key, value in values.items() if key not in left_out}
