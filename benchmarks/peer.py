"""inaSpeechSegmenter 0.8 with its defaults, in an environment of its own. It needs ffmpeg."""

import csv
import os
import subprocess
import zipfile
from collections.abc import Sequence
from pathlib import Path

from uv import find_uv_bin

from benchmarks.bench import run_measured
from ml.segments import GENDERS, Label, Segment

_PYTHON = "3.11"  # its TensorFlow does not import on ours
_NEEDS = "tensorflow-cpu numpy pandas scikit-image pyannote.core pytextgrid soundfile onnxruntime"
_SCRIPT = """
import csv, sys
from inaSpeechSegmenter import Segmenter
segmenter = Segmenter()
for number, path in enumerate(sys.argv[2:]):
    with open(f"{sys.argv[1]}/{number}.csv", "w") as file:
        csv.writer(file).writerows(segmenter(path))
"""


class Peer:
    def __init__(self, work: Path) -> None:
        self._home = work / "peer"
        self._python = self._home / "bin" / "python"
        self._weights = self._home / "keras" / "inaSpeechSegmenter"
        if not self._weights.exists():
            self._install()

    def run(self, files: Sequence[Path]) -> tuple[list[list[Segment]], float, float]:
        """Each file's speech, and the whole process's seconds and peak megabytes."""
        out = self._home / "out"
        out.mkdir(exist_ok=True)
        environment = os.environ | {
            "KERAS_HOME": str(self._weights.parent),
            "TF_CPP_MIN_LOG_LEVEL": "3",
        }
        environment.pop("OPENBLAS_NUM_THREADS", None)  # our own tuning is not imposed on it
        seconds, memory = run_measured(
            [self._python, "-I", "-c", _SCRIPT, out, *files], environment
        )
        return [_read(out / f"{number}.csv") for number in range(len(files))], seconds, memory

    def _install(self) -> None:
        make = [find_uv_bin(), "venv", "--no-project", "--clear", "--seed", "--python", _PYTHON]
        subprocess.run([*make, self._home], check=True)
        for arguments in (
            "install --no-deps inaSpeechSegmenter==0.8.0",
            f"install {_NEEDS}",
            # 0.8.0 would download its weights; the makers' older wheel holds the same files.
            "download --no-deps --only-binary :all: inaSpeechSegmenter==0.6.8",
        ):
            subprocess.run(
                [self._python, "-m", "pip", *arguments.split()], cwd=self._home, check=True
            )
        self._weights.mkdir(parents=True)
        with zipfile.ZipFile(next(self._home.glob("*.whl"))) as wheel:
            for name in wheel.namelist():
                if name.endswith(".hdf5"):
                    (self._weights / Path(name).name).write_bytes(wheel.read(name))


def _read(path: Path) -> list[Segment]:
    with path.open() as file:
        rows = [row for row in csv.reader(file) if row[0] in GENDERS]
    return [Segment(float(start), float(end), Label(label)) for label, start, end in rows]
