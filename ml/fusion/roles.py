"""Which track is the original, and which of the others can vouch for it."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from itertools import combinations

from ml.fusion.likeness import ENOUGH_SPEECH, Likeness, narration, offset, same_recording
from ml.media.tracks import Track
from ml.speech.frames import Frames
from ml.translation import gettext


class Role(StrEnum):
    """What a track is, as its page says it."""

    ORIGINAL = gettext("This track is the original.")
    DUB = gettext("This track is a dub: its speech lines up with the original's.")
    COMMENTARY = gettext("This track is marked as commentary.")
    DESCRIPTION = gettext("This track is marked as audio description.")
    NARRATED = gettext(
        "This track is audio description: it is another track with a narrator added."
    )
    ALTERNATIVE = gettext("This track is another way to read the same sound.")
    VOICE_OVER = gettext("This track is a voice-over: one voice speaks for both women and men.")
    UNRELATED = gettext(
        "This track is out of line with the original's speech, like commentary or audio "
        "description."
    )
    DUPLICATE = gettext("This track is a copy of another track.")
    WORDLESS = gettext("This track is without most of the dialogue.")
    CHOSEN = gettext("This track is included by choice.")
    REJECTED = gettext("This track is left out by choice.")

    @property
    def votes(self) -> bool:
        return self in (Role.ORIGINAL, Role.DUB, Role.CHOSEN)


# Titles are matched without case or accents.
_TAGS = {
    Role.COMMENTARY: (
        {"comment"},
        r"comm?ent(ar|air|o\b|s?\b)|komm?ent|коммент|комент|σχολι|yorum|コメンタリ|評論|评论|코멘터리",
    ),
    Role.DESCRIPTION: (
        {"visual_impaired", "descriptions"},
        r"descri|deskry|deskri|\b(ad|dvs)\b|visually impaired|horfilm|horfassung|syntolk|synstolk|"
        r"kuvailutulk|тифло|sesli betim|音声ガイド|解説|解说|口述影像|화면\s?해설",
    ),
    Role.VOICE_OVER: (set[str](), r"voice.?over|lektor|одноголос|авторск|\bavo\b"),
    Role.WORDLESS: ({"clean_effects", "karaoke"}, r"isolated|\bm\s?&\s?e\b|(music|score) only"),
}


def tagged_role(track: Track) -> Role | None:
    if track.is_alternative:
        return Role.ALTERNATIVE
    for role, (flags, words) in _TAGS.items():
        if flags & set(track.flags) or re.search(_plain(words), _plain(track.title.casefold())):
            return role
    return None


def says_dub(track: Track) -> bool:
    return "dub" in track.flags or bool(re.search(r"(?i)\bdub|doubl|dobla|дубл", track.title))


def ranked(tracks: Sequence[Track]) -> list[Track]:
    """The likeliest original first, going by flags and order."""

    def unlikeliness(track: Track) -> tuple[int, ...]:
        says_original = "original" in track.flags or re.search(
            r"(?i)\borigina|оригинал", track.title
        )
        return (
            bool(tagged_role(track)),
            not says_original,
            says_dub(track),
            "default" not in track.flags,
            track.index,
        )

    return sorted(tracks, key=unlikeliness)


def find_original(
    tracks: Sequence[Track],
    frames: Mapping[int, Frames],
    moved: Callable[[int, int], tuple[Frames, int]],
) -> int:
    """By flags and order, unless the sound shows that this track cannot be it.

    `moved` gives `aligned` for two tracks' numbers.
    """
    first, *others = ranked(tracks)
    rivals = [track.index for track in others if not tagged_role(track)]

    def agree(one: int, other: int) -> bool:
        return Likeness.of(frames[one], moved(one, other)[0]).lines_up

    for rival in rivals:
        likeness = Likeness.of(frames[first.index], frames[rival])
        if likeness.speech > ENOUGH_SPEECH and likeness.original_speech < 0.05 * likeness.speech:
            return find_original(others, frames, moved)
        if narration(frames[first.index], moved(first.index, rival)[0]):
            same_film = [t for t in others if t.index == rival or agree(rival, t.index)]
            return find_original(same_film, frames, moved)

    # An untagged commentary may come first: then the others agree, and none agrees with it.
    if (
        len(rivals) > 1
        and "original" not in first.flags
        and not any(agree(first.index, r) for r in rivals)
    ):
        for one, other in combinations(rivals, 2):
            if agree(one, other) and not same_recording(frames[one], frames[other]):
                return one
    return first.index


def aligned(original: Frames, other: Frames) -> tuple[Frames, int]:
    """`other` on the original's clock, and how many frames late it was."""
    late = offset(original, other)
    return other.shifted(-late, len(original)), late


def judge(track: Track, frames: Frames, original: Frames, voters: Sequence[Frames]) -> Role:
    """The role of a track that is not the original, given the tracks that already vote."""
    if role := tagged_role(track):
        return role
    if copied := next((voter for voter in voters if same_recording(voter, frames)), None):
        return Role.NARRATED if narration(frames, copied) else Role.DUPLICATE
    likeness = Likeness.of(original, frames)
    if likeness.lacks_dialogue:
        return Role.WORDLESS
    if not likeness.lines_up:
        return Role.UNRELATED
    return Role.VOICE_OVER if likeness.is_one_voice else Role.DUB


def _plain(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
