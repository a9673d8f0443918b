from collections.abc import Callable
from enum import Enum
from functools import cached_property
from typing import Any, get_type_hints

from django.db import models

from ml.words import fold


class RecordsField(models.JSONField):
    """A list of named tuples or dataclasses, stored as a column of values under each field's name.

    So a field can be added with a default, or removed, and stored lists still read rightly. A
    value of a class with `to_json` and `from_json` goes through those.
    """

    def __init__(self, record: type, **options: Any) -> None:
        super().__init__(default=list, **options)
        self._record = record

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> list[Any]:
        stored = super().from_db_value(value, expression, connection) or {}
        columns = {
            name: map(read, stored[name]) if read else stored[name]
            for name, read in self._readers.items()
            if name in stored
        }
        rows = zip(*columns.values(), strict=True)
        return [self._record(**dict(zip(columns, row, strict=True))) for row in rows]

    def get_prep_value(self, value: Any) -> dict[str, list[Any]]:
        return {name: [_stored(getattr(row, name)) for row in value] for name in self._readers}

    def deconstruct(self) -> Any:
        """Migrations and backups see plain JSON, so they never depend on today's classes."""
        name, _, arguments, options = super().deconstruct()
        return name, "django.db.models.JSONField", arguments, options

    def clone(self) -> Any:
        return models.JSONField(**self.deconstruct()[3])

    @cached_property
    def _readers(self) -> dict[str, Callable[[Any], Any] | None]:
        return {
            name: kind
            if isinstance(kind, type) and issubclass(kind, Enum)
            else getattr(kind, "from_json", None)
            for name, kind in get_type_hints(self._record).items()
        }


def _stored(value: Any) -> Any:
    return value.to_json() if hasattr(value, "to_json") else value


class FoldedField(models.TextField):
    """Another field without case or accents, so that every database searches it alike."""

    def __init__(self, of: str, folding: Callable[[str], str] = fold) -> None:
        super().__init__(default="", editable=False)
        self._of, self._folding = of, folding

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        folded = self._folding(getattr(model_instance, self._of))
        setattr(model_instance, self.attname, folded)
        return folded

    def deconstruct(self) -> Any:
        name, _, arguments, options = super().deconstruct()
        return name, "django.db.models.TextField", arguments, options

    def clone(self) -> Any:
        return models.TextField(**self.deconstruct()[3])


class InCodeOrder(models.Func):
    """Text sorted as SQLite sorts it, whatever locale a PostgreSQL server was set up with."""

    template = "%(expressions)s"

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template='%(expressions)s COLLATE "C"', **context)
