from concurrent.futures import ThreadPoolExecutor

from django.db import connection


def at_once(action, times):
    def in_own_connection(_):
        try:
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(in_own_connection, range(times)))
