"""What an intake would do. The dry run shows the plan, and the real run carries it out."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

from django.db import transaction

from analysis import storage
from analysis.films.editions import link_edition
from analysis.intake.adding import admit, new_film, row_waiting_for
from analysis.intake.copies import same_film
from analysis.intake.extras import extras_among
from analysis.intake.folders import attach_subtitles, find_films
from analysis.intake.matching import FilmIndex, Found
from analysis.models import Field, Genre, Movie, Series, User
from analysis.results.jobs import start_analysis
from ml.formats.film_sheet import SheetRow
from ml.hashes import sha256_of
from ml.words import title_key


@dataclass
class Plan:
    new: list[Movie] = field(default_factory=list)
    known: list[Movie] = field(default_factory=list)
    moved: list[Movie] = field(default_factory=list)
    changed: list[Movie] = field(default_factory=list)  # known films whose file is another now
    extras: list[Path] = field(default_factory=list)
    subtitles: list[tuple[Movie, list[Path]]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    matches: list[tuple[SheetRow, Found]] = field(default_factory=list)
    misses: list[SheetRow] = field(default_factory=list)  # rows with no film: gaps in coverage
    conflicts: list[tuple[SheetRow, str]] = field(default_factory=list)
    unlisted: list[Movie] = field(default_factory=list)  # the folder's films that have no row

    @classmethod
    def of(
        cls, folder: Path | None, rows: list[SheetRow], roots: list[Path] | None, user: User | None
    ) -> Plan:
        plan, films = cls(), list(Movie.objects.all())
        if folder:
            plan._add_folder(folder, roots, films, user)
        plan._match(rows, [*films, *(movie for movie in plan.new if not movie.pk)])
        return plan

    def carry_out(self) -> None:
        """Film by film, so that workers are not locked out. Running it again finishes the job."""
        for movie in self.new:
            admit(movie)
        for movie in self.moved:
            movie.save(update_fields=["file"])
        for movie in self.changed:
            if start_analysis(movie):
                movie.save(update_fields=["size"])
        for movie, paths in self.subtitles:
            self.problems += attach_subtitles(movie, paths)
        for row, found in self.matches:
            for movie in found.films:
                _describe(movie, row)
        for row in self.misses:
            name = PureWindowsPath(row.file).name[-255:]
            _describe(
                Movie.objects.create(title=row.title or name or row.imdb_id, file_name=name), row
            )
        for movie in sorted(
            (m for _, found in self.matches for m in found.films), key=lambda m: m.pk
        ):
            link_edition(Movie.objects.get(pk=movie.pk))

    def _add_folder(
        self, folder: Path, roots: list[Path] | None, films: list[Movie], user: User | None
    ) -> None:
        paths, self.problems = find_films(folder, roots)
        by_path = {movie.file: movie for movie in films}
        self.extras = [path for path in extras_among(paths) if str(path) not in by_path]
        for path in self.extras:
            del paths[path]
        gaps = [movie for movie in films if not movie.size]
        by_size: dict[int, list[Movie]] = {}
        stored = {movie.pk: movie for movie in films}
        for path, subtitles in paths.items():
            size = path.stat().st_size
            movie = by_path.get(str(path))
            if movie and movie.size != size:  # another cut, or a copy that has since finished
                movie.size = size
                self.changed.append(movie)
                self.known.append(movie)
            elif movie:
                self.known.append(movie)
            elif same := same_film(path):
                movie = stored[same.pk]
                if not storage.exists(movie.file):
                    movie.file = str(path)
                    self.moved.append(movie)
                self.known.append(movie)
            elif twin := _twin(path, by_size.get(size, [])):
                self.problems.append(f"{path}: it is a copy of {twin.file}.")
                continue
            else:
                movie = row_waiting_for(
                    new_film(str(path), path.name, user), (g for g in gaps if not g.size)
                )
                by_size.setdefault(size, []).append(movie)
                self.new.append(movie)
            self.subtitles.append((movie, subtitles))

    def _match(self, rows: list[SheetRow], films: list[Movie]) -> None:
        index = FilmIndex(films)
        distinct = list({repr(replace(row, line=0)): row for row in reversed(rows)}.values())[::-1]
        found = [(row, index.find(row.file, row.imdb_id, row.title, row.year)) for row in distinct]
        # Unsaved films cannot be hashed, hence id(). A file name outranks any other claim.
        by_file = {
            id(film) for _, match in found if match.how == "file name" for film in match.films
        }
        claims: dict[int, list[int]] = {}
        for row, match in found:
            if match.how != "file name":
                match.films[:] = [film for film in match.films if id(film) not in by_file]
            for film in match.films:
                claims.setdefault(id(film), []).append(row.line)
        for row, match in sorted(found, key=lambda pair: pair[0].line):
            rivals = {line for film in match.films for line in claims[id(film)]} - {row.line}
            if match.conflict or rivals:
                self.conflicts.append(
                    (
                        row,
                        match.conflict
                        or f"Line {min(rivals)} says something else about the same film.",
                    )
                )
            elif match.films:
                self.matches.append((row, match))
            else:
                self.misses.append(row)
        self.unlisted = [
            movie for movie in self.new + self.known if rows and id(movie) not in claims
        ]


def _twin(path: Path, same_size: list[Movie]) -> Movie | None:
    """Among the new films of this run."""
    digest = sha256_of(path) if same_size else None
    for movie in same_size:
        movie.sha256 = movie.sha256 or sha256_of(movie.path)
        if movie.sha256 == digest:
            return movie
    return None


@transaction.atomic
def _describe(movie: Movie, row: SheetRow) -> None:
    """The sheet's word replaces ours; an empty cell changes nothing."""
    stated = {
        "title": row.title,
        "year": row.year,
        "imdb_id": row.imdb_id,
        "stated_minutes": row.minutes,
        "series": row.series and Series.named(row.series),
        "title_key": title_key(row.title),
    }
    Movie.objects.filter(pk=movie.pk).update(
        **{name: value for name, value in stated.items() if value}
    )
    if row.genres:
        movie.genres.set(Genre.named(name) for name in row.genres)
    for name, value in row.facts.items():
        movie.facts.update_or_create(
            field=Field.named(name), defaults={"value": value, "number": _number(value)}
        )


def _number(text: str) -> float | None:
    """7.5, 7,5, $60,000 or 60 000 000. A bare 7.125 could be either, and stays text."""
    if re.fullmatch(r"-?[1-9]\d{0,2}[.,](?!000)\d{3}", text):
        return None
    bare = re.sub(r"^[$€£¥] ?| ?[$€£¥%]$", "", text)
    if grouped := re.fullmatch(
        r"(-?[1-9]\d{0,2}([,. '’])\d{3}(?:\2\d{3})*)(?:[.,](\d{1,2}))?", bare
    ):
        bare = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    return float(bare.replace(",", ".")) if re.fullmatch(r"-?\d{1,15}([.,]\d+)?", bare) else None
