"""What a track lacks, in words for the user."""

from ml.arrays import runs
from ml.channels import Mix
from ml.clock import FRAME_RATE, clock_time, spoken_length
from ml.speech.detection import TrackFrames
from ml.translation import gettext

NOTICEABLE_GAPS = 0.2  # s, in all
LATE_START = 2.0  # s
LONG_SILENCE = 10.0  # s
MOST_MISSING = 0.15  # of a film's length


def is_cut_short(heard: TrackFrames, film_duration: float | None) -> bool:
    """Also where much of the middle is gone, as in a download that never finished."""
    coverage = heard.coverage
    has_holes = coverage.missing > MOST_MISSING * coverage.end
    return has_holes or coverage.breaks_off or bool(_lost_ending(heard, film_duration))


def _lost_ending(heard: TrackFrames, film_duration: float | None) -> float:
    """Seconds missing from the end; 0 for a whole track. The duration is the one declared."""
    end = heard.coverage.end
    own_end = heard.track.declared_end
    if own_end and own_end - end > 1:
        return own_end - end
    if heard.coverage.joins:  # the length is read off a clock that jumps
        return 0
    # Picture or subtitles often run on a little after the sound, more so where the file says so.
    if film_duration and film_duration - end > max(2, film_duration * (0.05 if own_end else 0.005)):
        return film_duration - end
    return 0


def describe_losses(heard: TrackFrames, film_duration: float | None) -> list[str]:
    coverage = heard.coverage
    losses = []
    if lost := _lost_ending(heard, film_duration):
        losses.append(
            gettext(
                "The audio is cut short: it ends at {end} of {length}, so {lost} were not analysed."
            ).format(
                end=clock_time(coverage.end),
                length=clock_time(coverage.end + lost),
                lost=spoken_length(lost),
            )
        )
    elif coverage.breaks_off:
        losses.append(
            gettext(
                "The file is cut short: it breaks off at {end}, without the ending that its "
                "format calls for."
            ).format(end=clock_time(coverage.end))
        )
    if coverage.start > LATE_START:
        losses.append(
            gettext("The audio starts late: the first {start} have none.").format(
                start=spoken_length(coverage.start)
            )
        )
    has_gaps = coverage.missing > NOTICEABLE_GAPS
    # A file that is cut always ends in a broken packet.
    if coverage.damaged_packets and (has_gaps or not lost):
        losses.append(
            gettext(
                "The audio is damaged: {count} of its packets could not be decoded, and "
                "{missing} are missing."
            ).format(count=coverage.damaged_packets, missing=spoken_length(coverage.missing))
            if has_gaps
            else gettext(
                "The audio is damaged: {count} of its packets could not be decoded."
            ).format(count=coverage.damaged_packets)
        )
    elif has_gaps:
        losses.append(
            gettext("The audio has gaps: {missing} are missing.").format(
                missing=spoken_length(coverage.missing)
            )
        )
    silences = [
        (start / FRAME_RATE, stop / FRAME_RATE)
        for start, stop in runs(heard.frames[Mix.MONO].is_silent())
        if stop - start >= LONG_SILENCE * FRAME_RATE
    ]
    silent = sum(end - start for start, end in silences)
    if silent - coverage.missing - coverage.start >= LONG_SILENCE - 1:
        losses.append(
            gettext(
                "The audio is digitally silent for {silent}, first at {start}. Any speech "
                "that belongs there is not counted."
            ).format(silent=spoken_length(silent), start=clock_time(silences[0][0]))
        )
    return losses
