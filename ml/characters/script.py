"""What subtitles add to the lines: who is named, and what they say."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from ml.characters.lines import Line
from ml.cues import Cue, Utterance

# Chinese and Japanese are written without spaces, so each of their signs counts as a word.
_SIGNS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_SIGNS}]|[^\W{_SIGNS}][^\s{_SIGNS}]*")


class Said(NamedTuple):
    start: float
    end: float
    voice: str
    speaker: str  # as the subtitles name them
    words: str


class Script:
    def __init__(self, cues: Sequence[Cue], lines: Sequence[Line]) -> None:
        starts, ends = [line.start for line in lines], [line.end for line in lines]
        self.said: list[Said] = []
        for start, end, utterance in sorted(own for cue in cues for own in _utterances_in(cue)):
            heard = lines[bisect_right(ends, start) : bisect_left(starts, end)]
            self.said.append(Said(start, end, _main_voice(heard, start, end), *utterance))

    def between(self, start: float, end: float) -> list[Said]:
        first = max(0, bisect_left(self.said, start, key=attrgetter("start")) - 1)
        last = bisect_left(self.said, end, key=attrgetter("start"))
        return [
            said
            for said in self.said[first:last]
            if min(end, said.end) - max(start, said.start)
            > min(end - start, said.end - said.start) / 3
        ]

    def words_between(self, start: float, end: float) -> str:
        return " ".join(said.words for said in self.between(start, end))

    def word_counts(self) -> Counter[str]:
        """By voice."""
        counts = Counter[str]()
        for said in self.said:
            counts[said.voice] += len(_WORD.findall(said.words))
        return counts

    def names(self) -> dict[str, str]:
        """For each voice, the name that it has in most of the cues that give it one."""
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for said in self.said:
            if said.voice and (name := said.speaker):
                votes[said.voice][name.title() if name.isupper() else name] += 1
        return {
            voice: name
            for voice, own in votes.items()
            for name, count in own.most_common(1)
            if 2 * count > own.total()
        }


def _utterances_in(cue: Cue) -> Iterator[tuple[float, float, Utterance]]:
    """Where a cue has several speakers, they share its time by the length of their words."""
    utterances = cue.utterances
    pace = (cue.end - cue.start) / max(1, sum([len(words) for _, words in utterances]))
    start = cue.start
    for utterance in utterances:
        end = start + pace * len(utterance.words)
        yield start, end, utterance
        start = end


def _main_voice(lines: Sequence[Line], start: float, end: float) -> str:
    if len(lines) == 1:
        return lines[0].voice
    seconds: dict[str, float] = defaultdict(float)
    for line in lines:
        seconds[line.voice] += min(end, line.end) - max(start, line.start)
    return max(seconds, key=seconds.__getitem__, default="")
