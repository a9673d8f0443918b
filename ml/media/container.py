"""Opening a user's file so that the decoder can read that file and nothing else."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import av
from av.container import InputContainer
from av.stream import Discard

from ml.errors import InputError
from ml.media.transport import parts_of
from ml.translation import gettext

# Playlists (concat, hls, dash) are left out: they would make the decoder open other files.
FORMATS = (
    "matroska,mov,avi,mpegts,mpeg,mxf,asf,flv,ogg,dv,rm,wtv,"
    "wav,w64,aiff,caf,flac,mp3,aac,ac3,eac3,dts,dtshd,truehd,amr,wv,ape,au"
)


# Their clocks may restart or jump anywhere, so only bytes say where a packet lies in the film.
MPEG_FORMATS = ("mpegts", "mpeg")


@contextmanager
def open_media(
    path: Path, part: range | None = None, container_format: str | None = None
) -> Iterator[InputContainer]:
    """`part` is a range of bytes to open as if it were the whole file."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(
            gettext("The file cannot be read: {strerror}.").format(strerror=error.strerror)
        ) from error
    with file:
        try:
            container = av.open(
                _Slice(file, part or range(path.stat().st_size), path.name),
                "r",
                container_format,
                options={"format_whitelist": FORMATS, "protocol_whitelist": "none"},
                buffer_size=1 << 17,
            )
        except (av.FFmpegError, OSError) as error:
            file.seek(0)
            raise InputError(_why_unreadable(file.read(12))) from error
        with container:
            yield container


def find_parts(path: Path) -> list[range]:
    """The ranges of bytes that keep one list of streams: nearly always the whole file."""
    with open_media(path) as container, path.open("rb") as file:
        size = path.stat().st_size
        return parts_of(file, size) if container.format.name == "mpegts" else [range(size)]


@contextmanager
def open_part(path: Path, parts: Sequence[range], part: range) -> Iterator[InputContainer]:
    with open_media(path, part, "mpegts") if len(parts) > 1 else open_media(path) as container:
        yield container


def packets_of(container: InputContainer, stream_indexes: Collection[int]) -> Iterator[av.Packet]:
    for stream in container.streams:
        if stream.index not in stream_indexes:
            stream.discard = Discard.all  # lets the demuxer skip the picture unread
    try:
        yield from container.demux([container.streams[index] for index in stream_indexes])
    except av.FFmpegError, IndexError:
        # The rest is unreadable (PyAV raises IndexError for a stream that damage invented).
        # What was lost shows as a track that ends early.
        return


class _Slice:
    def __init__(self, file: BinaryIO, part: range, name: str) -> None:
        self.name = name  # its suffix helps FFmpeg to tell the format
        self._file = file
        self._part = part
        file.seek(part.start)

    def read(self, size: int) -> bytes:
        return self._file.read(max(0, min(size, self._part.stop - self._file.tell())))

    def tell(self) -> int:
        return self._file.tell() - self._part.start

    def seek(self, offset: int, whence: int = 0) -> int:
        base = (0, self.tell(), len(self._part))[whence]
        # Damage can ask for any position, and the system refuses absurd ones.
        self._file.seek(self._part.start + min(max(0, base + offset), 2 * len(self._part)))
        return self.tell()


def _why_unreadable(first_bytes: bytes) -> str:
    if not first_bytes:
        return gettext("The file is empty.")
    if first_bytes[4:8] == b"ftyp" or first_bytes[:4] in (b"\x1aE\xdf\xa3", b"RIFF", b"OggS"):
        return gettext(
            "The file is cut short or damaged: the part that lists its contents is "
            "missing. Copy or download it again."
        )
    return gettext("This is not a video or audio file in a format that MediaGender reads.")
