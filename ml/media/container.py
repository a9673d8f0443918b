"""Opening a user's file so that the decoder can read that file and nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer

from ml.errors import InputError

# Playlists (concat, hls, dash) are left out: they would make the decoder open other files.
FORMATS = (
    "matroska,mov,avi,mpegts,mpeg,mxf,asf,flv,ogg,dv,rm,wtv,"
    "wav,w64,aiff,caf,flac,mp3,aac,ac3,eac3,dts,dtshd,truehd,amr,wv,ape,au"
)


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from error
    with file:
        try:
            container = av.open(
                file,
                "r",
                options={"format_whitelist": FORMATS, "protocol_whitelist": "none"},
                buffer_size=1 << 17,
            )
        except (av.FFmpegError, OSError) as error:
            file.seek(0)
            raise InputError(_why_unreadable(file.read(12))) from error
        with container:
            yield container


def _why_unreadable(first_bytes: bytes) -> str:
    if not first_bytes:
        return "The file is empty."
    if first_bytes[4:8] == b"ftyp" or first_bytes[:4] in (b"\x1aE\xdf\xa3", b"RIFF", b"OggS"):
        return (
            "The file is cut short or damaged: the part that lists its contents is missing. "
            "Copy or download it again."
        )
    return "This is not a video or audio file in a format that MediaGender reads."
