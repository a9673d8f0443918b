"""senko 0.2.2 with its defaults for a CPU, in an environment of its own."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from uv import find_uv_bin

from ml.hashes import sha256_of
from ml.scoring.voices import Turn

_PYTHON = "3.11"  # it has no build for ours
_NEEDS = ("senko==0.2.2", "torch==2.8.0")  # it calls torch.jit.load, which the latest lacks
_FROM_SOURCE = "--no-binary=senko"  # its wheel crashes on processors without AVX-512
_SCRIPT = """
import json, sys, senko
diarizer = senko.Diarizer(device="cpu", warmup=False)
for wav, answer in zip(sys.argv[1::2], sys.argv[2::2]):
    found = diarizer.diarize(wav)["raw_segments"]
    with open(answer, "w") as file:
        json.dump([[float(s["start"]), float(s["end"]), s["speaker"]] for s in found], file)
"""


class Senko:
    def __init__(self, work: Path) -> None:
        self._home = work / "senko"
        self._python = self._home / "bin" / "python"
        self._answers = self._home / "answers"
        if not self._answers.exists():
            make = [find_uv_bin(), "venv", "--no-project", "--clear", "--seed", "--python", _PYTHON]
            subprocess.run([*make, self._home], check=True)
            install = [str(self._python), "-m", "pip", "install", _FROM_SOURCE, *_NEEDS]
            subprocess.run(install, check=True)
            self._answers.mkdir()

    def turns(self, wavs: Sequence[Path]) -> list[list[Turn]]:
        """Who speaks when in each 16 kHz mono file. It takes minutes, so the answers are kept.

        These are its raw segments: its merged ones drop short turns and bridge pauses.
        """
        answers = {wav: self._answers / f"{sha256_of(wav)}.json" for wav in wavs}
        if new := [path for pair in answers.items() if not pair[1].exists() for path in pair]:
            environment = dict(os.environ)
            environment.pop("OPENBLAS_NUM_THREADS", None)  # our own tuning is not imposed on it
            subprocess.run([self._python, "-I", "-c", _SCRIPT, *new], env=environment, check=True)
        return [list(map(tuple, json.loads(path.read_text()))) for path in answers.values()]
