"""Reads label files of any known format, recognised by their content."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath

from ml.errors import InputError
from ml.formats.elan import read_eaf
from ml.formats.grid import SPACES, is_workbook, split_text, split_workbook
from ml.formats.rows import Row, refuse_too_many, worded_row
from ml.formats.rttm import is_rttm, read_rttm
from ml.formats.subrip import has_cue_times, read_subrip
from ml.formats.tables import Table, label_merit, read_table
from ml.formats.text import decode
from ml.formats.textgrid import read_textgrid
from ml.formats.tiers import rows_of_tiers
from ml.segments import GENDERS, Label, Segment
from ml.timeline import Span
from ml.translation import gettext

CHUNK_SECONDS = 1800  # Lehner et al. cut each film into files of this length
_CHUNK = re.compile(r"(.*?)[_\- ]?chunk[_\- ]?(\d{1,2})", re.I)


@dataclass(frozen=True)
class Labels:
    segments: list[Segment]

    @property
    def span(self) -> Span:
        """From the first row to the last, rows of no speech included."""
        starts, ends = [s.start for s in self.segments], [s.end for s in self.segments]
        return min(starts, default=0), max(ends, default=0)

    @property
    def has_gender(self) -> bool:
        return any(segment.label in GENDERS for segment in self.segments)


@dataclass(frozen=True)
class LabelFile:
    """What a file holds, before it is settled which tier, speaker or word is which label."""

    rows: list[Row]

    @property
    def recordings(self) -> list[str]:
        return sorted({row.recording for row in self.rows if row.recording})

    @property
    def sources(self) -> dict[str, list[Row]]:
        found: dict[str, list[Row]] = {}
        for row in self.rows:
            found.setdefault(row.source, []).append(row)
        return found

    def only(self, recording: str) -> LabelFile:
        """The rows of one recording. Its name is not looked at unless the file holds several."""
        recordings = self.recordings
        if len(recordings) < 2:
            return self
        if recording not in recordings:
            some = ", ".join(name[:40] for name in recordings[:5]) + "..." * (len(recordings) > 5)
            raise InputError(
                gettext("The file has labels for {count} recordings ({some}). Name one.").format(
                    count=len(recordings), some=some
                )
            )
        if any(not row.recording for row in self.rows):
            raise InputError(
                gettext("The file has labels for several recordings, and rows that name none.")
            )
        return LabelFile([row for row in self.rows if row.recording == recording])

    def labels(self, choices: Mapping[str, Label | None] | None = None) -> Labels:
        """`choices` gives a source another label, or leaves it out."""
        choices, segments = choices or {}, set()
        for row in self.rows:
            if row.doubt and row.source not in choices:
                raise InputError(f"{row.place}: {row.doubt}")
            start, end = round(row.start, 6), round(row.end, 6)
            if (label := choices.get(row.source, row.label)) and start < end:
                segments.add(Segment(start, end, label, row.confidence))
        return Labels(sorted(segments))


def read_labels(data: bytes, recording: str = "") -> Labels:
    return LabelFile(_table(data, None).rows).only(recording).labels()


def read_label_files(files: Mapping[str, bytes], recording: str = "") -> Labels:
    return open_label_files(files).only(recording).labels()


def open_label_files(files: Mapping[str, bytes], encoding: str | None = None) -> LabelFile:
    """One file, or the `_chunkN` files of one film joined. Errors name the file."""
    chunks = {name: _CHUNK.fullmatch(PurePath(name).stem) for name in files}
    films = {match and match[1].casefold() for match in chunks.values()}
    if len(files) > 1 and (len(films) > 1 or None in films):
        raise InputError(
            gettext("Several files can be joined only if they are one film's _chunk1, _chunk2...")
        )
    parts: dict[int, list[Row]] = {}
    for name, data in files.items():
        try:
            table = _table(data, encoding)
            rows = [replace(row, place=f"{name}: {row.place}") for row in table.rows]
            match = chunks[name]
            if len(files) == 1 and not (match and table.is_open_ended):
                return LabelFile(rows)
            assert match
            if not table.is_open_ended or int(match[2]) in (0, *parts):
                raise InputError(
                    gettext("Chunks hold rows of time and label, and are numbered once from 1.")
                )
            parts[int(match[2])] = _chunk(rows, (int(match[2]) - 1) * CHUNK_SECONDS)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
    for number in range(min(parts), max(parts)):  # a missing chunk is unknown, not silent
        start, name = (
            (number - 1) * CHUNK_SECONDS,
            gettext("Missing chunk {number}").format(number=number),
        )
        parts.setdefault(number, [Row(name, start, start + CHUNK_SECONDS, name, Label.IGNORE)])
    refuse_too_many(sum(map(len, parts.values())))
    return LabelFile([row for number in sorted(parts) for row in parts[number]])


def _table(data: bytes, encoding: str | None) -> Table:
    if is_workbook(data):
        return read_table(split_workbook(data, label_merit))
    if data.startswith(b"ooBinaryFile"):
        raise InputError(
            gettext("This is a binary Praat file. In Praat, choose Save as text file.")
        )
    text = decode(data, encoding)
    if re.search("ooTextFile|Praat chronological", text[:200]):
        return Table(rows_of_tiers(read_textgrid(text)))
    if "<ANNOTATION_DOCUMENT" in text[:2000]:
        return Table(rows_of_tiers(read_eaf(text)))
    if is_rttm(text):
        return Table(read_rttm(text))
    if has_cue_times(text[:2000]):
        cues = enumerate(read_subrip(text), 1)
        return Table(
            [
                worded_row(gettext("Cue {n}").format(n=n), cue.start, cue.end, cue.text)
                for n, cue in cues
            ]
        )
    return read_table(*split_text(text, label_merit, "\t;|," + SPACES))


def _chunk(rows: list[Row], offset: float) -> list[Row]:
    if not rows or rows[-1].start > CHUNK_SECONDS + 1:
        raise InputError(
            gettext("A chunk's times run from 0 to {chunk_seconds} s.").format(
                chunk_seconds=CHUNK_SECONDS
            )
        )
    rows = [*rows[:-1], replace(rows[-1], end=max(rows[-1].start, CHUNK_SECONDS))]
    return [replace(row, start=row.start + offset, end=row.end + offset) for row in rows]
