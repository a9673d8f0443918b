"""What a file's name and tags say about its film."""

import re
import unicodedata
from pathlib import PurePath

from django.utils import timezone

# Only words that no title has. guessit knows more, and so reads Spider-Man as "Man".
_TECHNICAL = re.compile(
    r"(?i)[ (\[]+(\d{3,4}[pi]|[xh] ?26[45]|hevc|xvid|(dvd|bd|br|hd|tv|web)rip|blu-?ray|dvd|hdtv"
    r"|web-?dl|remux|uhd)\b.*"
)
_EDITION = re.compile(
    r"(?i)[ -]+((director'?s|final) cut|(extended|theatrical)( cut| edition)?|remastered|unrated)$"
)
_IDS = re.compile(
    r"(?i)[\[{]((imdb|tmdb|tvdb)(id)?-|edition-|tt\d)[^\]}]*[\]}]"
)  # as Plex has them
_EPISODE = re.compile(r"(?i)\bs\d+ ?e\d+")
_PART = re.compile(r"(?i)\b(cd|dis[ck]|part|vol) ?\d+")
_YEAR = re.compile(r"(?<=.)( | ?[(\[])((?:18|19|20)\d\d)\b[)\]]?")


def disc_of(folder: PurePath) -> PurePath | None:
    """The folder that a DVD or Blu-ray was copied to, if this one holds its streams."""
    if folder.match("BDMV/STREAM"):
        return folder.parent.parent
    return folder.parent if folder.match("VIDEO_TS") else None


def suggest(
    file_name: str, tagged_title: str = "", tagged_year: int | None = None
) -> tuple[str, int | None]:
    """A file name with a year was made by someone who cared, so it beats the tags."""
    title, year = _read(PurePath(file_name).stem)
    if not year and tagged_title:
        title, year = _read(tagged_title)
    return (title or file_name)[:300], year or tagged_year


def _read(name: str) -> tuple[str, int | None]:
    """Words that may tell two films apart are kept: namesakes of one year count as editions."""
    name = unicodedata.normalize("NFC", _IDS.sub("", name[:300])).strip()
    plain = " ".join(re.sub(r"[_]" if " " in name else r"[._]", " ", name).split())
    if _EPISODE.search(plain):
        return plain, None
    words = _TECHNICAL.sub("", plain)
    latest = timezone.now().year + 1  # which Blade Runner 2049 is past
    years = [year for year in _YEAR.finditer(words) if int(year[2]) <= latest]
    parts = [part[0] for part in _PART.finditer(plain, len(words))]
    undated = " ".join([words, *parts]), None
    if not years:
        return undated
    year = years[-1]
    rest = _EDITION.sub("", words[year.end() :]).strip(" -")
    if rest[:1].isdigit():  # a date
        return undated
    if rest and year[1] == " ":  # after a bare year, only a release's tags may follow
        if words == plain and not _PART.fullmatch(rest):
            return undated
        rest = " ".join(part[0] for part in _PART.finditer(rest))
    title = _EDITION.sub("", words[: year.start()]).rstrip(" -,")
    return " ".join(filter(None, [title, rest, *parts])), int(year[2])
