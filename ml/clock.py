"""The rates that everything shares, and how times are written for people."""

from ml.translation import gettext

SAMPLE_RATE = 16_000
FRAME_RATE = 25  # decisions a second
SAMPLES_PER_FRAME = SAMPLE_RATE // FRAME_RATE


def to_samples(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE)


def to_frames(seconds: float) -> int:
    return round(seconds * FRAME_RATE)


def clock_time(seconds: float) -> str:
    """A position in a film: 4:05, or 1:04:05."""
    minutes, second = divmod(round(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def exact_time(seconds: float) -> str:
    """A position to the millisecond, for people to edit: 4:05, or 4:05.25."""
    whole, milliseconds = divmod(round(1000 * seconds), 1000)
    return clock_time(whole) + f".{milliseconds:03}".rstrip("0").rstrip(".")


def spoken_length(seconds: float) -> str:
    """A length of time: 4.2 s, 12 min 5 s, or 1 h 12 min."""
    if round(seconds, 1) < 60:
        return gettext("{seconds:.1f} s").format(seconds=seconds)
    minutes, second = divmod(round(seconds), 60)
    if minutes < 60:
        return gettext("{minutes} min {seconds} s").format(minutes=minutes, seconds=second)
    hours, minutes = divmod(round(seconds / 60), 60)
    return gettext("{hours} h {minutes} min").format(hours=hours, minutes=minutes)
