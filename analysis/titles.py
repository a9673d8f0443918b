"""A film's likely title and year, from its file name and tags."""

import re
from pathlib import PurePath

from django.utils import timezone

_RELEASE_MARKS = {"year", "screen_size", "source", "video_codec", "audio_codec"}


def suggest(
    file_name: str, tagged_title: str = "", tagged_year: int | None = None
) -> tuple[str, int | None]:
    """A file name with a year was made by someone who cared, so it beats the tags."""
    title, year = _read(PurePath(file_name).stem)
    if not year and tagged_title:
        title, year = _read(tagged_title)
    return (title or file_name)[:300], year or tagged_year


def _read(name: str) -> tuple[str, int | None]:
    from guessit import guessit  # slow to import, and most processes never need it

    plain = " ".join(re.sub(r"[_]" if " " in name else r"[._]", " ", name).split())
    if bracketed := re.fullmatch(r"(.+?) ?[(\[]((?:18|19|20)\d\d)[)\]]", plain):
        return bracketed[1], int(bracketed[2])
    guess = guessit(name.replace("/", " ")[:300], {"single_value": True, "type": "movie"})
    is_episode = re.search(r"(?i)\bs\d+ ?e\d+", plain)
    year = guess.get("year")
    # guessit drops what it takes for noise, so trust it only on names that look like a release.
    if is_episode or "title" not in guess or not _RELEASE_MARKS & set(guess):
        return plain, None
    if year and year > timezone.now().year + 1:  # Blade Runner 2049
        return f"{guess['title']} {year}", None
    parts = (
        guess["title"],
        guess.get("alternative_title"),
        f"Part {guess['part']}" if "part" in guess else None,
    )
    return " - ".join(filter(None, parts)), year
