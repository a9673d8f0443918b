"""What a transport stream's own packets show, and FFmpeg does not pass on.

Its list of streams may change midway. Such a file is read as a series of parts, each of which keeps
one list. And its timestamps step forward alike when its clock jumps and when reception is lost.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import BinaryIO

# A packet that begins a programme association (0) or programme map (2) table: ISO 13818-1, 2.4.4.
_TABLE = re.compile(
    rb"\x47[\x40-\x5f].[\x10-\x1f]\x00([\x00\x02])([\xb0-\xb3].)(..)[\xc1-\xff]\x00\x00", re.DOTALL
)
_PACKET = 188
_CHUNK = 1 << 19
_SAMPLES = 200
_STRIDES = (188, 192, 204)  # plain, with a disc's timestamps, and with error correction
_AROUND = 1 << 15  # bytes on each side of a step, to take in every stream's next packet
_LONGEST_LOOK = 1 << 23  # bytes; where there are more, the programme went on without its sound
_PADDING = 0x1FFF
_CLOCK_RATE = 90_000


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
        data = file.read(_CHUNK + _PACKET)
        for table in _TABLE.finditer(data):
            if table.start() >= _CHUNK or table.start() + _PACKET > len(data):
                break
            length = (int.from_bytes(table[2]) & 0xFFF) - 9  # less its header and checksum
            body = data[table.end() : table.start() + _PACKET][:length]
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


def shows_jump(path: Path, between: range, seconds: float) -> bool:
    """Whether the programme's clock steps by about `seconds` here, though no packet is lost."""
    if len(between) > _LONGEST_LOOK:
        return False
    start, stop = sorted((between.start, between.stop))
    with path.open("rb") as file:
        file.seek(max(0, start - _AROUND))
        packets = _packets(file.read(stop + _AROUND - file.tell()))
    return not _lacks_packets(packets) and _clock_step(packets) > seconds / 2


def _packets(data: bytes) -> list[bytes]:
    """Empty if damage has broken their rhythm."""
    for stride in _STRIDES:
        for first in range(stride):
            if set(data[first::stride]) == {0x47}:
                starts = range(first, len(data) - _PACKET + 1, stride)
                return [data[at : at + _PACKET] for at in starts]
    return []


def _stream_id(packet: bytes) -> int:
    return int.from_bytes(packet[1:3]) & 0x1FFF


def _adaptation_flags(packet: bytes) -> int:
    return packet[5] if packet[3] & 0x20 and packet[4] else 0


def _lacks_packets(packets: Iterable[bytes]) -> bool:
    """By each stream's continuity counter (ISO 13818-1, 2.4.3.3).

    A splice may announce a break in the count, and a new recording starts it again at 0.
    """
    latest: dict[int, bytes] = {}
    for packet in packets:
        stream, counter = _stream_id(packet), packet[3] & 0xF
        if packet[1] & 0x80:  # the receiver could not repair it
            return True
        is_fresh = counter == 0 and packet[1] & 0x40
        if is_fresh or _adaptation_flags(packet) & 0x80:
            latest.pop(stream, None)
        if stream != _PADDING and packet[3] & 0x10:  # only those with a payload count
            before = latest.get(stream, packet)
            step = (counter - before[3]) % 16
            is_repeat = step == 0 and packet[12:] == before[12:]  # but for its clock reference
            if step != 1 and not is_repeat:
                return True
            latest[stream] = packet
    return False


def _clock_step(packets: Iterable[bytes]) -> float:
    """Seconds by which the longest step between clock references exceeds the usual one."""
    times: dict[int, list[int]] = defaultdict(list)
    for packet in packets:
        if _adaptation_flags(packet) & 0x10:
            times[_stream_id(packet)].append(int.from_bytes(packet[6:11]) >> 7)
    longest = 0
    for own in times.values():
        if steps := sorted((later - earlier) % 2**33 for earlier, later in pairwise(own)):
            longest = max(longest, steps[-1] - median_low(steps[:-1] or [0]))
    return longest / _CLOCK_RATE
