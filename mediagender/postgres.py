"""A time limit on waiting for PostgreSQL, which tells a frozen server from a slow query.

A frozen server's kernel still accepts connections and data, so neither keepalives nor the server's
own timeouts notice. When an answer is late, we ask on a new connection whether anyone is there.
"""

import select

import psycopg2
from django.db import connection as django_connection
from psycopg2 import extensions

from analysis.outages import Breaker

PATIENCE = 1.0  # s before we ask
CONNECT_TIMEOUT = 3.0  # s, unless DATABASE_URL has a connect_timeout

_breaker = Breaker()


class SilenceError(psycopg2.OperationalError):
    def __init__(self) -> None:
        super().__init__("PostgreSQL does not answer.")


def limit_waiting() -> None:
    extensions.set_wait_callback(_wait)


def _wait(connection: extensions.connection) -> None:
    is_new = connection.status == extensions.STATUS_SETUP
    if is_new and _breaker.is_tripped:
        raise SilenceError
    options = django_connection.settings_dict["OPTIONS"]
    limit = float(options.get("connect_timeout", CONNECT_TIMEOUT)) if is_new else PATIENCE
    while (state := connection.poll()) != extensions.POLL_OK:
        socket = select.poll()  # `select` fails on the high descriptors of a busy server
        event = select.POLLIN if state == extensions.POLL_READ else select.POLLOUT
        socket.register(connection.fileno(), event)
        if socket.poll(1000 * limit):
            continue
        if is_new:
            _breaker.trip()
            raise SilenceError
        _ask_if_there()


def _ask_if_there() -> None:
    try:
        psycopg2.connect(**django_connection.get_connection_params()).close()
    except SilenceError:
        raise
    except psycopg2.OperationalError:
        pass  # a refusal, such as "too many clients", is an answer too
