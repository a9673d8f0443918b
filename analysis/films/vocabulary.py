"""One spelling for each genre, collection, series and value of a field."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any
from unicodedata import normalize

from analysis.models import Collection, Fact, Field, Genre, Series
from analysis.models.names import Named
from ml.formats.cells import parse_label
from ml.formats.field_values import Kind, read_number
from ml.segments import Label
from ml.words import fold, value_key

LISTS: dict[str, type[Named]] = {"genres": Genre, "collections": Collection}
NAMED = LISTS | {"series": Series}


def key_of(field_id: int) -> str:
    return f"field-{field_id}"


def field_id_of(key: str) -> int | None:
    return int(key.removeprefix("field-")) if key.startswith("field-") else None


class Vocabulary:
    """Reads each list once. A new value keeps the spelling in which it is first met."""

    def __init__(self) -> None:
        self._spellings: dict[str, dict[str, str]] = {}

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {key_of(field.pk): field for field in Field.objects.all()}

    def field(self, key: str) -> Field | None:
        return self.fields.get(key) if field_id_of(key) else None

    def spellings(self, key: str) -> dict[str, str]:
        """By `value_key`."""
        if key not in self._spellings:
            self._spellings[key] = self._stored_spellings(key)
        return self._spellings[key]

    def spelt(self, key: str, value: Any) -> Any:
        field = self.field(key)
        if not (key in NAMED or (field and field.kind in (Kind.CHOICE, Kind.CHOICES))):
            return value
        known = self.spellings(key)
        names = [
            known.setdefault(value_key(name), Named.shown(name) if key in NAMED else name)
            for name in ([value] if isinstance(value, str) else value)
            if name
        ]
        return "".join(names) if isinstance(value, str) else list(dict.fromkeys(names))

    def are_same(self, key: str, one: Any, other: Any) -> bool:
        if isinstance(one, str):
            return normalize("NFC", one) == normalize("NFC", other)
        if not isinstance(one, list):
            return one == other
        if (field := self.field(key)) and field.kind == Kind.NUMBER:
            return list(map(_as_number, one)) == list(map(_as_number, other))
        return set(self.spelt(key, one)) == set(self.spelt(key, other))

    def _stored_spellings(self, key: str) -> dict[str, str]:
        if field := self.field(key):
            values = Fact.objects.filter(field=field.pk).values_list("value", flat=True).distinct()
            return {value_key(value): value for value in values} | field.spellings
        rows = list(NAMED[key]._default_manager.all())
        earlier = {alias: row.name for row in rows for alias in row.aliases}
        return earlier | {row.key: row.name for row in rows}


def alike(counts: Mapping[str, int]) -> list[list[str]]:
    """Values that look like spellings of one, such as F, Female and Woman. The best comes first."""
    groups = defaultdict(list)
    for value in counts:
        label = parse_label(value)
        is_gender = label in (Label.FEMALE, Label.MALE)
        words = value if re.search(r"[-+]$|\d", value) else fold(value).replace(" ", "")
        groups[label if is_gender else words].append(value)
    return [_best_first(values, counts) for values in groups.values() if len(values) > 1]


def _best_first(values: Iterable[str], counts: Mapping[str, int]) -> list[str]:
    return sorted(values, key=lambda value: (len(value) == 1, -counts[value], value))


def _as_number(text: str) -> float | str:
    return text if (number := read_number(text, ".")) is None else number
