"""`speed`, and then every feature through every interface, on small and large inputs."""

from benchmarks import speed
from benchmarks.bench import Bench
from benchmarks.interfaces.api import time_api
from benchmarks.interfaces.browser import time_browser
from benchmarks.interfaces.local import time_commands, time_python
from benchmarks.interfaces.timings import Timings


def main(bench: Bench) -> None:
    speed.main(bench)
    timings = Timings(bench)
    analysed = time_commands(timings)
    time_python(timings, analysed)
    time_api(timings)
    time_browser(timings)
    timings.show()
