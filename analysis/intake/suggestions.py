"""Names that are nearly the same. A person decides whether they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher

from ml.words import title_key

MOST_SUGGESTED = 3
_ALIKE = 0.8
_ARTICLES = {"the", "a", "an", "le", "la", "les", "der", "die", "das", "el", "il"}


def is_misspelling(one: str, other: str) -> bool:
    """Of two keys. Rocky 2 is no misspelling of Rocky 3."""
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False
    matcher = SequenceMatcher(None, one, other)
    return matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE


class NearNames[T]:
    def __init__(self, names: Mapping[T, Iterable[str]]) -> None:
        self._words = {item: [_words(name) for name in own] for item, own in names.items()}
        self._by_start: dict[str, list[T]] = defaultdict(list)
        for item, own in self._words.items():
            for start in {word[:3] for words in own for word in words}:
                self._by_start[start].append(item)

    def near(self, *names: str) -> list[T]:
        """The nearest first."""
        wanted = [words for name in names if (words := _words(name))]
        lists = (self._by_start.get(word[:3], []) for words in wanted for word in words)
        shared = Counter(item for items in lists for item in items[:200])
        scores = {
            item: max(_likeness(words, own) for words in wanted for own in self._words[item])
            for item, _ in shared.most_common(10)
        }
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_SUGGESTED]
        return [item for item in best if scores[item] >= 0.75]


def _words(name: str) -> list[str]:
    words = title_key(name[:300]).split()
    return [word for word in words if word not in _ARTICLES] or words


def _likeness(title: list[str], name: list[str]) -> float:
    """Delivered files carry the title among codes and versions: NFF-003 Night Ferry FINAL v2."""
    wanted = "".join(title)
    stretches = {
        "".join(name[start : start + length])
        for length in {1, len(title), len(name)}
        for start in range(len(name) - length + 1)
    }
    ratios = (SequenceMatcher(None, wanted, own).ratio() for own in stretches)
    return max(ratios, default=0) - 0.001 * abs(len(name) - len(title))
