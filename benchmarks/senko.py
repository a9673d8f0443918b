"""senko 0.2.2 with its defaults for a CPU, in an environment of its own."""

import json
import os
import subprocess
from pathlib import Path

from uv import find_uv_bin

from benchmarks.bench import run_measured
from ml.hashes import sha256_of

_PYTHON = "3.11"  # it has no build for ours
_NEEDS = ("senko==0.2.2", "torch==2.8.0")  # it calls torch.jit.load, which the latest lacks
_SCRIPT = """
import json, sys, senko
found = senko.Diarizer(device="cpu", warmup=False).diarize(sys.argv[1])
rows = [[float(s["start"]), float(s["end"]), s["speaker"]] for s in found["raw_segments"]]
with open(sys.argv[2], "w") as file:
    json.dump(rows, file)
"""


class Senko:
    def __init__(self, work: Path) -> None:
        self._home = work / "senko"
        self._python = self._home / "bin" / "python"
        self._answers = self._home / "answers"
        if not self._answers.exists():
            make = [find_uv_bin(), "venv", "--no-project", "--clear", "--seed", "--python", _PYTHON]
            subprocess.run([*make, self._home], check=True)
            subprocess.run([self._python, "-m", "pip", "install", *_NEEDS], check=True)
            self._answers.mkdir()

    def turns(self, wav: Path) -> list[tuple[float, float, str]]:
        """Who speaks when in a 16 kHz mono file. It takes minutes, so the answer is kept.

        These are its raw segments: its merged ones drop short turns and bridge pauses.
        """
        answer = self._answers / f"{sha256_of(wav)}.json"
        if not answer.exists():
            environment = dict(os.environ)
            environment.pop("OPENBLAS_NUM_THREADS", None)  # our own tuning is not imposed on it
            run_measured([self._python, "-I", "-c", _SCRIPT, wav, answer], environment)
        return [(start, end, who) for start, end, who in json.loads(answer.read_text())]
