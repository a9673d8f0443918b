"""Columns of a query as arrays. A model or a named tuple for each of 10,000 films is too slow."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import F, Lookup, QuerySet
from django.db.models.expressions import Combinable

from ml.arrays import Floats


def raw_rows(rows: QuerySet[Any], *paths: str | Combinable) -> list[tuple[Any, ...]]:
    """As the database gives them: Django's conversion of each value would double the time."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*paths).query.sql_with_params())
        return cursor.fetchall()


def number_columns(rows: QuerySet[Any], *paths: str | Combinable) -> Floats:
    """(paths, rows), with NaN for NULL."""
    values = np.fromiter(chain.from_iterable(raw_rows(rows, *paths)), float)
    return values.reshape(-1, len(paths)).T.copy()


class Among(Lookup):
    """`IN` with the list as one parameter, since SQLite limits their number."""

    prepare_rhs = False

    def __init__(self, path: str, ids: Iterable[int]) -> None:
        super().__init__(F(path), ",".join(map(str, ids)))

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        column, _ = self.process_lhs(compiler, connection)
        return f"{column} IN (SELECT value FROM json_each(%s))", (f"[{self.rhs}]",)

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        column, _ = self.process_lhs(compiler, connection)
        return f"{column} = ANY(%s::bigint[])", (f"{{{self.rhs}}}",)
