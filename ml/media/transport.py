"""A transport stream's list of streams may change midway, which FFmpeg does not pass on.

Such a file is read as a series of parts, each of which keeps one list.
"""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import BinaryIO

# A packet that begins a programme association (0) or programme map (2) table: ISO 13818-1, 2.4.4.
_TABLE = re.compile(
    rb"\x47[\x40-\x5f].[\x10-\x1f]\x00([\x00\x02])([\xb0-\xb3].)(..)[\xc1-\xff]\x00\x00", re.DOTALL
)
PACKET = 188
_CHUNK = 1 << 19
_SAMPLES = 200


def parts_of(file: BinaryIO, size: int) -> list[range]:
    """Ranges of bytes. The whole file is searched only if a sample of it shows a change."""
    chunks = range(0, size, _CHUNK)
    sample = chunks[:: 1 + len(chunks) // _SAMPLES]
    changes = _changes(file, sample)
    if changes and sample != chunks:
        changes = _changes(file, chunks)
    return [range(start, stop) for start, stop in pairwise([0, *changes, size])]


def _changes(file: BinaryIO, chunks: Iterable[int]) -> list[int]:
    known: dict[bytes, bytes] = {}
    changes = []
    for start in chunks:
        file.seek(start)
        data = file.read(_CHUNK + PACKET)
        for table in _TABLE.finditer(data):
            if table.start() >= _CHUNK or table.start() + PACKET > len(data):
                break
            length = (int.from_bytes(table[2]) & 0xFFF) - 9  # less its header and checksum
            body = data[table.end() : table.start() + PACKET][:length]
            is_map = table[1] == b"\2"
            programme, content = (table[3], _streams_in(body)) if is_map else (b"", body)
            if known.setdefault(programme, content) != content:
                changes.append(start + table.start())
                known = {programme: content}
    return changes


def _streams_in(programme_map: bytes) -> bytes:
    """Each stream's type and id. Their descriptors change from one broadcast to the next."""
    at = 4 + (int.from_bytes(programme_map[2:4]) & 0xFFF)
    streams = b""
    while entry := programme_map[at : at + 5]:
        streams += entry[:3]
        at += 5 + (int.from_bytes(entry[3:]) & 0xFFF)
    return streams
