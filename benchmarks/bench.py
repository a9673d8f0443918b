"""What every benchmark is given: its material, and a place to report."""

import operator
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from rich import box
from rich.console import Console
from rich.table import Table

from mediagender.data_folder import ROOT
from ml.training.corpus import Corpus

MEDIAGENDER = (sys.executable, str(ROOT / "manage.py"))
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge}


@dataclass
class Bench:
    corpus: Corpus
    split: str
    with_peer: bool
    _verdicts: list[tuple[str, str, str, str]] = field(default_factory=list)

    def folder(self, name: str) -> Path:
        path = self.corpus.work / "benchmarks" / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        table = Table(*header, box=box.MARKDOWN)
        for row in rows:
            table.add_row(*row)
        Console(width=160, markup=False, highlight=False).print(f"\n{title}", table)

    def target(self, name: str, value: float | None, must_be: str, limit: float, form: str) -> None:
        met = value is not None and _COMPARISONS[must_be](value, limit)
        goal = f"{must_be} {limit:{form}}"
        self._verdicts.append((name, shown(value, form), goal, "met" if met else "MISSED"))

    def conclude(self) -> int:
        """Prints the targets, and returns how many were missed."""
        self.table("Targets", ["", "Measured", "Target", ""], self._verdicts)
        return sum(verdict == "MISSED" for *_, verdict in self._verdicts)


def shown(value: float | None, form: str = ".1%") -> str:
    return "undefined" if value is None else f"{value:{form}}"


def known(value: float | None) -> float:
    assert value is not None, "the material was built so that this score exists"
    return value


def run_measured(
    command: Sequence[str | Path], environment: Mapping[str, str] | None = None
) -> tuple[float, float]:
    """A whole process's seconds and peak megabytes."""
    started = time.perf_counter()
    process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    peak = 0.0
    while process.poll() is None:
        peak = max(peak, peak_megabytes(process.pid))
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, [str(part) for part in command])
    return time.perf_counter() - started, peak


def peak_megabytes(pid: int) -> float:
    """From /proc, since the peak that `wait` reports starts at the parent's size."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) * 1024 / 1e6 for line in lines if "VmHWM" in line), 0)
