"""One field's values over the library: which films have a value, and the groups that they form."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from analysis.dashboards.ranges import Notation
from ml.arrays import Floats, Integers, Mask
from ml.errors import InputError
from ml.words import value_key

# Words that have an order of their own. A field's values keep it if all are on one scale.
_SCALES = [
    scale.split(", ")
    for scale in (
        "none, micro, very low, low, medium, mid, middle, high, very high",
        "micro, very small, small, medium, mid, large, big, very large",
        "short, medium, mid-length, long, feature",
        "no, partly, yes",
        "first, second, third, fourth, fifth",
        "spring, summer, autumn, fall, winter",
        "g, pg, pg-13, r, nc-17",
        "u, pg, 12, 12a, 15, 18, r18",
        "development, pre-production, production, post-production, completed, released",
        "monday, tuesday, wednesday, thursday, friday, saturday, sunday",
        "january, february, march, april, may, june, july, august, september, october, "
        "november, december",
    )
]
_AMOUNT = re.compile(r"(\d(?:[\d.,]*\d)?(?: ?(?:k|m|bn|thousand|million|billion)\b)?)")
_BELOW = re.compile(r"(<|≤|under\b|below\b|less than\b|up to\b)")
_ABOVE = re.compile(r"(>|≥|over\b|above\b|more than\b)")


class Group(NamedTuple):
    name: str
    members: Integers  # positions in the catalogue


class Arrangement(NamedTuple):
    """How a user wants a field's groups."""

    edges: Sequence[float] = ()  # of a number's bands
    order: Sequence[str] = ()  # values to put first


@dataclass(frozen=True)
class Choices:
    """Pairs of a film's position and a value's code. A film may be in several, or in none."""

    size: int
    names: list[str]
    code_of: dict[str, int]  # by `value_key`
    positions: Integers
    codes: Integers
    renamed: Mapping[str, str] = field(default_factory=dict)  # by an earlier name's `value_key`

    @classmethod
    def of(
        cls,
        size: int,
        positions: Integers,
        values: Sequence[Any],
        names: Mapping[Any, str] | None = None,
    ) -> Self:
        """Names that differ only in case or accents are one value, and an empty one is none."""
        spellings: dict[str, tuple[int, str]] = {"": (-1, "")}
        code_of = {}
        for value in dict.fromkeys(values):
            name = (value or "") if names is None else names.get(value, "")
            code_of[value] = spellings.setdefault(value_key(name), (len(spellings) - 1, name))[0]
        codes = np.fromiter(map(code_of.__getitem__, values), int, len(values))
        stated = codes >= 0
        found = [name for _, name in spellings.values()][1:]
        keys = {key: code for key, (code, _) in spellings.items()}
        return cls(size, found, keys, positions[stated], codes[stated])

    def present_name(self, name: str) -> str:
        key = value_key(name)
        return name if key in self.code_of else self.renamed.get(key, name)

    def stated(self) -> Mask:
        return self._mask(self.positions)

    def holding(self, name: str) -> Mask:
        return self._mask(self.positions[self.codes == self.code_of.get(value_key(name))])

    def groups(self, members: Integers, arrangement: Arrangement) -> list[Group]:
        """In no order: see `in_order`."""
        kept = self._mask(members)[self.positions]
        pairs = np.sort(self.codes[kept] * self.size + self.positions[kept])
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]  # many times as fast as np.unique
        codes, positions = np.divmod(pairs, max(self.size, 1))
        present, starts = np.unique(codes, return_index=True)
        bounds = [*starts.tolist(), len(codes)]
        return [
            Group(self.names[code], positions[bounds[index] : bounds[index + 1]])
            for index, code in enumerate(present.tolist())
        ]

    def in_order(self, groups: list[Group], arrangement: Arrangement) -> list[Group]:
        names = {value_key(group.name) for group in groups}
        scale = next((scale for scale in _SCALES if names <= set(scale)), [])
        first = [*map(value_key, arrangement.order), *scale]

        def place(group: Group) -> tuple[Any, ...]:
            name = value_key(group.name)
            return first.index(name) if name in first else len(first), *_natural(name)

        return sorted(groups, key=place)

    def _mask(self, positions: Integers) -> Mask:
        mask = np.zeros(self.size, bool)
        mask[positions] = True
        return mask


@dataclass(frozen=True)
class Numbers:
    values: Floats  # NaN where a film has none
    notation: Notation

    def stated(self) -> Mask:
        return ~np.isnan(self.values)

    def holding(self, name: str) -> Mask:
        return self.notation.range(name).holds(self.values)

    def groups(self, members: Integers, arrangement: Arrangement) -> list[Group]:
        own = self.values[members]
        known = own[~np.isnan(own)]
        names = self.notation.bands(known, arrangement.edges) if len(known) else []
        found = (Group(name, members[self.notation.range(name).holds(own)]) for name in names)
        return [group for group in found if len(group.members)]

    def in_order(self, groups: list[Group], arrangement: Arrangement) -> list[Group]:
        return sorted(groups, key=lambda group: self.notation.range(group.name))


type Values = Choices | Numbers


def _natural(name: str) -> Iterable[Any]:
    """Puts "Round 2" before "Round 10", and "Under 1m" before "1m to 5m" before "Over 5m"."""
    side = -1 if _BELOW.match(name) else 1 if _ABOVE.match(name) else 0
    words, *rest = _AMOUNT.split(name)
    if not rest:
        return words, []
    amounts = [_amount(text) for text in rest[::2]]
    if len(amounts) == 2 and rest[0][-1].isdigit() and rest[2][-1].isalpha():  # as in "1-5m"
        multiple = _amount("1" + rest[2].lstrip("0123456789., "))
        amounts[0] *= multiple if amounts[0] * multiple <= amounts[1] else 1
    return "" if side else words.strip("€$£ "), [amounts[0], side, *amounts[1:]], name


def _amount(text: str) -> float:
    try:
        return Notation().read(text)
    except InputError:
        return 0
