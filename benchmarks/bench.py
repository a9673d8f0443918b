"""What every benchmark is given: its material, and a place to report."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
from rich import box
from rich.console import Console
from rich.table import Table

from benchmarks.targets import Baselines, Target
from mediagender.data_folder import ROOT
from ml.training.corpus import Corpus

MEDIAGENDER = (sys.executable, str(ROOT / "manage.py"))


@dataclass
class Bench:
    corpus: Corpus
    split: str
    with_peer: bool
    targets: list[Target] = field(default_factory=list)

    def folder(self, name: str) -> Path:
        path = self.corpus.work / "benchmarks" / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def table(self, title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        table = Table(*header, box=box.MARKDOWN)
        for row in rows:
            table.add_row(*row)
        Console(width=160, markup=False, highlight=False).print(f"\n{title}", table)

    def target(self, name: str, value: float | None, must_be: str, goal: float, form: str) -> None:
        """A score or a count. Its baseline is found by `name`, so keep measurements out of that."""
        self.targets.append(Target(name, value, must_be, goal, form))

    def cost(self, name: str, value: float | None, must_be: str, goal: float, form: str) -> None:
        """A time, an amount of memory or a ratio of them, which depends on the machine."""
        self.targets.append(Target(name, value, must_be, goal, form, is_cost=True))

    def conclude(self, baselines: Baselines) -> list[str]:
        """Prints the targets, and returns the names of those that fail."""
        rows, failed = [], []
        for target in self.targets:
            baseline, form = baselines.of(target), target.form
            if fails := target.fails(baseline):
                failed.append(target.name)
            recorded = "none" if baseline is None else shown(baseline, form.replace("d", ".0f"))
            goal = f"{target.must_be} {target.goal:{form}}"
            measured = shown(target.value, form)
            rows.append([target.name, measured, recorded, goal, target.distance, "FAILS" * fails])
        self.table("Targets", ["", "Measured", "Baseline", "Goal", "", ""], rows)
        return failed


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


def in_scratch(measure: Callable[[], None], database_url: str = "") -> Any:
    """The JSON that `measure` prints, in a process whose data are thrown away, never the user's."""
    with tempfile.TemporaryDirectory() as data:
        own = {"MEDIAGENDER_DATA": data, "DATABASE_URL": database_url, "CELERY_BROKER_URL": ""}
        code = f"from {measure.__module__} import {measure.__name__} as measure; measure()"
        command = [sys.executable, "-c", code]
        return json.loads(subprocess.check_output(command, env=os.environ | own))


def peak_megabytes(pid: int) -> float:
    """From /proc, since the peak that `wait` reports starts at the parent's size."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) * 1024 / 1e6 for line in lines if "VmHWM" in line), 0)
