"""The whole `analyse` process, from its start to its files, beside the peer's."""

import json
import os
import statistics
import subprocess
from pathlib import Path

from benchmarks.bench import MEDIAGENDER, Bench, run_measured
from benchmarks.long_films import long_film
from benchmarks.peer import Peer
from ml.voice.system import DEFAULT


def main(bench: Bench) -> None:
    DEFAULT.prepare()
    out = bench.folder("speed")
    film = long_film(bench, hours=2)

    def ours(path: Path, runs: int = 3, **environment: str) -> tuple[float, float]:
        command = [*MEDIAGENDER, "analyse", str(path), "--out", str(out)]
        measured = [run_measured(command, os.environ | environment) for _ in range(runs)]
        return statistics.median(s for s, _ in measured), max(m for _, m in measured)

    runs = {"2 h": ours(film), "10 h": ours(long_film(bench, hours=10), runs=1)}
    if "cpuid_fault" in Path("/proc/cpuinfo").read_text():
        shim = out / "hide_avx512.so"
        source = Path(__file__).with_name("hide_avx512.c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, source], check=True)
        runs["2 h, without AVX-512 or VNNI"] = ours(film, LD_PRELOAD=str(shim))
    if bench.with_peer:
        _, seconds, memory = Peer(bench.corpus.work).run([film])
        runs["2 h, inaSpeechSegmenter"] = seconds, memory
        bench.target("Times the peer's speed", seconds / runs["2 h"][0], ">=", 20, ".1f")

    rows = ([name, f"{seconds:.1f}", f"{memory:.0f}"] for name, (seconds, memory) in runs.items())
    bench.table("Stereo AAC, whole process", ["", "Seconds", "Peak MB"], rows)
    summary = json.loads((out / f"{film.stem}.json").read_text())
    speech = (summary["female_seconds"] + summary["male_seconds"]) / summary["duration"]
    bench.target("Speech in the film", speech, ">=", 0.4, ".0%")
    for length in ("2 h", "10 h"):
        bench.target(f"Peak MB, {length}", runs[length][1], "<", 1000, ".0f")
