import chardet

from ml.errors import InputError

MAX_BYTES = 20_000_000  # a feature film's labels or subtitles take under 1 MB


def decode(data: bytes) -> str:
    """A user's file as text, with every line ending in a line feed."""
    refuse_too_large(len(data))
    encoding = chardet.detect(data, max_bytes=MAX_BYTES)["encoding"]
    if not encoding:
        raise InputError("This is not a text file.")
    text = data.decode(encoding, "replace").lstrip("\ufeff").replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def refuse_too_large(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
