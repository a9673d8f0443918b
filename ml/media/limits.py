from ml.errors import InputError
from ml.translation import gettext

MAX_SECONDS = 24 * 3600
MAX_TRACKS = 64
MEDIA_SUFFIXES = (
    ".mkv .mka .mp4 .m4v .m4a .mov .avi .ts .m2ts .mts .vob .mpg .mpeg .webm .mxf .wmv .flv .ogv "
    ".dv .wav .w64 .flac .mp3 .aac .ac3 .eac3 .dts .ogg .opus .wma .aif .aiff"
)


def refuse_too_long(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise InputError(
            gettext("The file runs for more than the limit of {limit} hours.").format(
                limit=MAX_SECONDS // 3600
            )
        )
