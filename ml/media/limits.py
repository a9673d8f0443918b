from ml.errors import InputError

MAX_SECONDS = 24 * 3600
MAX_TRACKS = 64


def refuse_too_long(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise InputError(f"The file runs for more than the limit of {MAX_SECONDS // 3600} hours.")
