"""Timestamps step forward alike when an MPEG file's clock jumps and when a part of it is lost.

Only the file's own packets tell the two apart (ISO 13818-1), and FFmpeg does not pass them on.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from statistics import median_low

from ml.media.transport import PACKET

_STRIDES = (188, 192, 204)  # plain, with a disc's timestamps, and with error correction
_AROUND = 1 << 15  # bytes on each side of a step, to take in every stream's next packet
_LONGEST_LOOK = 1 << 23  # bytes; where there are more, the programme went on without its sound
_PADDING = 0x1FFF
_CLOCK_RATE = 90_000
_LONGEST_PACK_STEP = 0.7  # s between the clock references of a programme stream (2.7.1)
# An MPEG-2 or MPEG-1 pack's clock reference, and the system header if one follows (2.5.3.3).
_PACK = re.compile(
    rb"\0\0\x01\xba(?:([\x44-\x7f].{4}).{5}\xff*|([\x21-\x2f].{4}).{3})(\0\0\x01\xbb)?", re.DOTALL
)
_BLANK_SECTOR = bytes(2048)


def shows_jump(path: Path, container: str, between: range, seconds: float) -> bool:
    """Whether the programme's clock steps by about `seconds` here, though no packet is lost."""
    if len(between) > _LONGEST_LOOK:
        return False
    start, stop = sorted((between.start, between.stop))
    with path.open("rb") as file:
        file.seek(max(0, start - _AROUND))
        data = file.read(stop + _AROUND - file.tell())
    if container == "mpeg":
        return _step_at_a_start(data) > max(seconds / 2, _LONGEST_PACK_STEP)
    packets = _packets(data)
    return not _lacks_packets(packets) and _clock_step(packets) > seconds / 2


def _step_at_a_start(data: bytes) -> float:
    """The longest step of a programme stream's clock to a pack at which a recording may start.

    Its packs are not counted. But a recording, and each cell of a disc, opens with a system header,
    while the file goes on anywhere after a loss, and rippers leave unreadable sectors blank.
    """
    steps = [
        _pack_time(later) - _pack_time(earlier)
        for earlier, later in pairwise(_PACK.finditer(data))
        if later[3] and not data.endswith(_BLANK_SECTOR, 0, later.start())
    ]
    return max(steps, default=0) / _CLOCK_RATE


def _pack_time(pack: re.Match[bytes]) -> int:
    """Its 33 bits are stored as 3, 15 and 15, with a marker bit after each part."""
    bits = int.from_bytes(pack[1]) >> 3 if pack[1] else int.from_bytes(pack[2]) >> 1
    return (bits >> 32 & 7) << 30 | (bits >> 16 & 0x7FFF) << 15 | bits & 0x7FFF


def _packets(data: bytes) -> list[bytes]:
    """Empty if damage has broken their rhythm."""
    for stride in _STRIDES:
        for first in range(stride):
            if set(data[first::stride]) == {0x47}:
                starts = range(first, len(data) - PACKET + 1, stride)
                return [data[at : at + PACKET] for at in starts]
    return []


def _stream_id(packet: bytes) -> int:
    return int.from_bytes(packet[1:3]) & 0x1FFF


def _adaptation_flags(packet: bytes) -> int:
    return packet[5] if packet[3] & 0x20 and packet[4] else 0


def _lacks_packets(packets: Iterable[bytes]) -> bool:
    """By each stream's continuity counter (2.4.3.3).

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
