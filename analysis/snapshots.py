from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside reads the same moment's state. It cannot write, and holds up no writer."""
    if connection.vendor == "sqlite":
        with _sqlite_reading(connection), transaction.atomic():
            yield
    else:
        with transaction.atomic():
            _execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield


@contextmanager
def _sqlite_reading(sqlite: Any) -> Iterator[None]:
    _execute("PRAGMA query_only = ON")
    usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"  # takes no write lock
    try:
        yield
    finally:
        sqlite.transaction_mode = usual
        _execute("PRAGMA query_only = OFF")


def _execute(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)
