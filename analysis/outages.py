"""What we do about a service that has stopped answering."""

import math
import time

# Long enough to answer all who queued during one timeout, so that none of them waits for a second.
REST = 3  # s


class Breaker:
    """After one caller has waited in vain, those queued behind it give up at once for a while."""

    def __init__(self) -> None:
        self._until = -math.inf

    def trip(self) -> None:
        self._until = time.monotonic() + REST

    @property
    def is_tripped(self) -> bool:
        return time.monotonic() < self._until
