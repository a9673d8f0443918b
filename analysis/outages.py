"""What we do about a service that has stopped answering."""

import math
import time


class Breaker:
    """After one caller has waited in vain, those queued behind it give up at once for a while."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._until = -math.inf

    def trip(self) -> None:
        self._until = time.monotonic() + self._seconds

    @property
    def is_tripped(self) -> bool:
        return time.monotonic() < self._until
