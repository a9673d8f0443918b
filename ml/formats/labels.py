"""Reads label files of any known format, recognised by their content."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath

from ml.errors import InputError
from ml.formats.cells import parse_label
from ml.formats.grid import SPACES, is_workbook, split_text, split_workbook
from ml.formats.rows import Row, label_in, refuse_too_many, row, time_in
from ml.formats.subtitles import read_subtitles
from ml.formats.tables import Table, label_merit, read_table
from ml.formats.text import decode
from ml.formats.tiers import read_eaf, read_textgrid
from ml.segments import GENDERS, Label, Segment
from ml.timeline import Span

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


def read_labels(data: bytes, recording: str = "") -> Labels:
    """`recording` picks one where the file holds several, and is otherwise not looked at."""
    return _labels(_table(data).rows, recording)


def read_label_files(files: Mapping[str, bytes], recording: str = "") -> Labels:
    """One file, or the `_chunkN` files of one film joined. Errors name the file."""
    chunks = {name: _CHUNK.fullmatch(PurePath(name).stem) for name in files}
    films = {match and match[1].casefold() for match in chunks.values()}
    if len(files) > 1 and (len(films) > 1 or None in films):
        raise InputError(
            "Several files can be joined only if they are one film's _chunk1, _chunk2..."
        )
    parts: dict[int, list[Segment]] = {}
    for name, data in files.items():
        try:
            table = _table(data)
            match = chunks[name]
            if len(files) == 1 and not (match and table.is_open_ended):
                return _labels(table.rows, recording)
            assert match
            if not table.is_open_ended or int(match[2]) in (0, *parts):
                raise InputError(
                    "Chunks hold rows of time and label, and are numbered once from 1."
                )
            parts[int(match[2])] = _chunk(table, (int(match[2]) - 1) * CHUNK_SECONDS)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
    for number in range(min(parts), max(parts)):  # a missing chunk is unknown, not silent
        start = (number - 1) * CHUNK_SECONDS
        parts.setdefault(number, [Segment(start, start + CHUNK_SECONDS, Label.IGNORE)])
    return _labels([Row(segment) for part in parts.values() for segment in part], "")


def _table(data: bytes) -> Table:
    if is_workbook(data):
        return read_table(split_workbook(data, label_merit))
    text = decode(data)
    if "ooTextFile" in text[:200]:
        return Table(read_textgrid(text))
    if "<ANNOTATION_DOCUMENT" in text[:2000]:
        return Table(read_eaf(text))
    if re.search(r"^SPEAKER\s+\S+\s+\d+\s", text, re.M):
        return Table(_read_rttm(text))
    if re.search(r"\d *--> *\d", text[:2000]):
        places = ((f"Cue {number}", cue) for number, cue in enumerate(read_subtitles(data), 1))
        return Table([row(at, cue.start, cue.end, label_in(at, cue.text)) for at, cue in places])
    return read_table(*split_text(text, label_merit, "\t;|," + SPACES))


def _read_rttm(text: str) -> list[Row]:
    """A speaker's gender is their name or their SPKR-INFO line; others are just speech."""
    lines = [(number, line.split()) for number, line in enumerate(text.split("\n"), 1)]
    stated = {(f[1], f[7]): f[6] for _, f in lines if len(f) > 7 and f[0] == "SPKR-INFO"}
    rows = []
    for number, fields in lines:
        if fields[:1] != ["SPEAKER"]:
            continue
        place = f"Line {number}"
        if len(fields) < 8:
            raise InputError(f"{place}: an RTTM line has ten fields, and this has {len(fields)}.")
        start, duration = time_in(place, fields[3]), time_in(place, fields[4])
        label = parse_label(stated.get((fields[1], fields[7]), fields[7])) or Label.SPEECH
        rows.append(row(place, start, start + duration, label, recording=fields[1]))
    return rows


def _chunk(table: Table, offset: float) -> list[Segment]:
    segments = [entry.segment for entry in table.rows]
    if not segments or segments[-1].start > CHUNK_SECONDS + 1:
        raise InputError(f"A chunk's times run from 0 to {CHUNK_SECONDS} s.")
    segments[-1] = replace(segments[-1], end=CHUNK_SECONDS)
    return [replace(s, start=s.start + offset, end=s.end + offset) for s in segments]


def _labels(rows: list[Row], recording: str) -> Labels:
    refuse_too_many(len(rows))
    recordings = sorted({entry.recording for entry in rows if entry.recording})
    if len(recordings) > 1:
        if recording not in recordings:
            some = ", ".join(recordings[:5]) + ("..." if len(recordings) > 5 else "")
            raise InputError(
                f"The file has labels for {len(recordings)} recordings ({some}). Name one."
            )
        if any(not entry.recording for entry in rows):
            raise InputError("The file has labels for several recordings, and rows that name none.")
        rows = [entry for entry in rows if entry.recording == recording]
    return Labels(sorted({entry.segment for entry in rows if entry.segment.duration > 0}))
