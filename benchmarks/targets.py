"""A figure has a goal, which we aim for, and a baseline, which we reached and must not lose."""

import json
import operator
import os
import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BASELINES = Path(__file__).with_name("baselines")
# How much worse than its baseline a figure may come out by chance, as a part of the baseline.
SCORE_NOISE = 0.02  # 8-bit arithmetic differs a little between processors
COST_NOISE = 0.25

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge}


@dataclass(frozen=True)
class Target:
    name: str
    value: float | None
    must_be: str
    goal: float
    form: str
    is_cost: bool = False  # time or memory, which can only be compared on one kind of machine

    @property
    def meets_goal(self) -> bool:
        return self.value is not None and _COMPARISONS[self.must_be](self.value, self.goal)

    def fails(self, baseline: float | None) -> bool:
        """With no baseline the goal decides. A goal that the baseline met must be met still."""
        if baseline is None or self.value is None:
            return not self.meets_goal
        if _COMPARISONS[self.must_be](baseline, self.goal) and not self.meets_goal:
            return True
        loss = baseline - self.value if self.must_be == ">=" else self.value - baseline
        noise = abs(baseline) * (COST_NOISE if self.is_cost else SCORE_NOISE)
        return not loss <= max(noise, self._least_noise)  # so that NaN fails too

    @property
    def _least_noise(self) -> float:
        """A figure near zero has noise too, unless it is a count."""
        if self.is_cost:
            return abs(self.goal) / 10
        decimals = int(found[1]) if (found := re.search(r"\.(\d)", self.form)) else 0
        decimals += 2 * self.form.endswith("%")
        return 10.0**-decimals if decimals else 0

    @property
    def distance(self) -> str:
        if self.meets_goal or self.value is None:
            return "met" if self.meets_goal else "missed"
        gap = f"{abs(self.value - self.goal):{self.form.lstrip('+')}}"
        return f"missed by {gap.replace('%', ' points')}"


class Baselines:
    """One benchmark's recorded figures on one split. Costs are kept for each kind of machine."""

    def __init__(self, benchmark: str, split: str, folder: Path = BASELINES) -> None:
        self._path, self._split = folder / f"{benchmark}.json", split
        self._sections: dict[str, dict[str, float]] = (
            json.loads(self._path.read_text()) if self._path.exists() else {}
        )

    def of(self, target: Target) -> float | None:
        return self._sections.get(self._section(target), {}).get(target.name)

    def record(self, targets: Sequence[Target]) -> None:
        for target in targets:
            if target.value is not None:
                section = self._sections.setdefault(self._section(target), {})
                section[target.name] = float(f"{target.value:.5g}")
        self._path.parent.mkdir(exist_ok=True)
        self._path.write_text(json.dumps(self._sections, indent=2) + "\n")

    def _section(self, target: Target) -> str:
        return f"{self._split}, on {machine()}" if target.is_cost else self._split


def machine() -> str:
    about = Path("/proc/cpuinfo").read_text() if platform.system() == "Linux" else ""
    name = found[1] if (found := re.search(r"model name\s*: (.+)", about)) else platform.machine()
    extension = " with AVX-512" if "avx512f" in about else ""
    return f"{os.process_cpu_count()} cores of {name}{extension}"
