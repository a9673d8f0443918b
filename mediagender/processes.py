"""Child processes that are replaced when they die, and that never outlive their parent."""

import os
import pkgutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress


class Child:
    """Runs a `module:function` with these arguments, in a process group of its own."""

    def __init__(self, *arguments: str, environment: Mapping[str, str] | None = None) -> None:
        self._command = [sys.executable, "-P", "-m", __name__, *arguments]
        self._environment = os.environ | dict(environment or {})
        self._process: subprocess.Popen | None = None

    def keep_running(self) -> None:
        if self._process is None or self._process.poll() is not None:
            self.stop()  # whatever the dead one had started
            self._process = subprocess.Popen(
                self._command, env=self._environment, stdin=subprocess.PIPE, process_group=0
            )

    def stop(self) -> None:
        """At once: the database knows what was running, so nothing needs to wind down."""
        if self._process:
            with self._process, suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)


def supervise(children: Sequence[Child], announce: Callable[[], bool] = lambda: True) -> None:
    """Until this process is told to stop. `announce` is called until it returns true."""
    stopping: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: stopping.append(number))
    announced = False
    try:
        while not stopping:
            for child in children:
                child.keep_running()
            announced = announced or announce()
            sys.stdout.flush()
            time.sleep(0.5 if announced else 0.05)
    finally:
        for child in children:
            child.stop()


def _end_with_parent() -> None:
    os.read(0, 1)  # the parent holds the other end, and never writes
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    del sys.argv[0]
    pkgutil.resolve_name(sys.argv[0])()
