"""The queue in a SQLite file, for installations without Redis."""

from celery import Celery
from kombu.transport import sqlalchemy


class Transport(sqlalchemy.Transport):
    polling_interval = 0.1  # s; kombu's one second would be most of a short clip's wait


def delete_delivered(app: Celery) -> None:
    """kombu only hides delivered messages, so its file would grow for ever."""
    with app.connection_for_write() as connection:
        channel = connection.default_channel
        channel.session.query(channel.message_cls).filter_by(visible=False).delete()
        channel.session.commit()
