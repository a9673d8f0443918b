"""Whether a file lacks its ending, in formats whose stated length would not show that."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import av

from ml.errors import InputError
from ml.media.container import open_media, packets_of

_TAIL = 1 << 17  # holds the longest Ogg page, and the longest packet of a programme stream
_RAW_FORMATS = ("aac", "ac3", "eac3", "dts", "mp3")
_ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")


def breaks_off(path: Path, container: str) -> bool:
    size = path.stat().st_size
    if container in _RAW_FORMATS:
        return _raw(path, size, container)
    with path.open("rb") as file:
        return container in _CHECKS and _CHECKS[container](file, size)


def _read(file: BinaryIO, start: int, count: int) -> bytes:
    file.seek(max(0, start))
    return file.read(count)


def _ogg(file: BinaryIO, size: int) -> bool:
    """The last page is whole, and is marked as its stream's end."""
    tail = _read(file, size - _TAIL, _TAIL)
    page = tail[max(0, tail.rfind(b"OggS\0")) :]
    if len(page) < 27:
        return True
    header = 27 + page[26]
    return not page[5] & 4 or len(page) < header + sum(page[27:header])


def _transport_stream(file: BinaryIO, size: int) -> bool:
    """Recorders stop anywhere in a programme, but after a whole packet."""
    tail = _read(file, size - 2048, 2048)
    for spacing, length in ((188, 188), (192, 188), (204, 204)):
        for start in range(spacing):
            if len(marks := tail[start::spacing]) > 5 and set(marks) == {0x47}:
                return (len(tail) - start - length) % spacing != 0
    return False


def _programme_stream(file: BinaryIO, size: int) -> bool:
    """Each packet of the last pack states its length."""
    tail = _read(file, size - _TAIL, _TAIL)
    if (at := tail.rfind(b"\x00\x00\x01\xba")) < 0:
        return False
    packet = re.compile(rb"\x00\x00\x01[\xbb-\xff](..)", re.DOTALL)
    while found := packet.search(tail, at):
        at = found.end() + int.from_bytes(found[1])
    return at > len(tail)


def _fragmented_mp4(file: BinaryIO, size: int) -> bool:
    at, kind = 0, b""
    while len(header := _read(file, at, 16)) >= 8:
        length, kind = int.from_bytes(header[:4]), header[4:8]
        length = int.from_bytes(header[8:]) if length == 1 else length
        if length < 8:
            return False
        at += length
        if at > size:
            return kind in (b"moof", b"mdat")
    return kind == b"moof"


def _live_matroska(file: BinaryIO, size: int) -> bool:
    """A recording that states no size of its own still states each cluster's."""
    if not re.search(rb"\x18S\x80g(\xff|\x01\xff{7})", _read(file, 0, 256)):
        return False
    tail = _read(file, size - 64 * _TAIL, 64 * _TAIL)
    _, mark, cluster = tail.rpartition(b"\x1fC\xb6u")
    if not (mark and cluster and cluster[0]):
        return False
    width = 9 - cluster[0].bit_length()
    unknown = (1 << 7 * width) - 1
    return len(cluster) - width < (int.from_bytes(cluster[:width]) & unknown) < unknown


def _wave64(file: BinaryIO, size: int) -> bool:
    return size < int.from_bytes(_read(file, 16, 8), "little") < 1 << 62  # more is a placeholder


def _caf(file: BinaryIO, size: int) -> bool:
    at = 8
    while at < size and len(header := _read(file, at, 12)) == 12:
        if (length := int.from_bytes(header[4:], signed=True)) < 0:
            return False
        at += 12 + length
    return at > size


def _asf(file: BinaryIO, size: int) -> bool:
    properties = _read(file, 0, _TAIL).partition(_ASF_PROPERTIES)[2]
    is_broadcast = int.from_bytes(properties[72:76], "little") & 1
    # The last twentieth may be only the index.
    return not is_broadcast and size < 0.95 * int.from_bytes(properties[24:32], "little")


def _raw(path: Path, size: int, container: str) -> bool:
    """The last frame falls short of a constant bit rate, or cannot be decoded."""
    try:
        with open_media(path, range(max(0, size - _TAIL), size), container) as tail:
            packets = [packet for packet in packets_of(tail, [0]) if packet.size][1:]
            if len(packets) < 4:
                return False
            *sizes, last = (packet.size for packet in packets)
            if max(sizes) - min(sizes) <= 2:
                return last < min(sizes) - 2 and bytes(packets[-1])[0] == bytes(packets[0])[0]
            if container == "aac":
                packets[-1].decode()
    except av.InvalidDataError:
        return True
    except av.FFmpegError, InputError:
        pass
    return False


_CHECKS: dict[str, Callable[[BinaryIO, int], bool]] = {
    "ogg": _ogg,
    "mpegts": _transport_stream,
    "mpeg": _programme_stream,
    "mov": _fragmented_mp4,
    "matroska": _live_matroska,
    "w64": _wave64,
    "caf": _caf,
    "asf": _asf,
    "dv": lambda file, size: size % 120_000 != 0 and size % 144_000 != 0,  # NTSC and PAL frames
}
