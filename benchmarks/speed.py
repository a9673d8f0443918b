"""The whole `analyse` process, from its start to its files, beside the peer's."""

import json
import os
import statistics
import subprocess
from pathlib import Path

from benchmarks.bench import MEDIAGENDER, Bench, run_measured
from benchmarks.long_films import disc, stereo_film
from benchmarks.peer import Peer
from ml.speech.system import prepare_default

FUSED = "2 h, three 5.1 tracks"
PLAIN = "2 h, without voices"


def main(bench: Bench) -> None:
    prepare_default()
    out = bench.folder("speed")
    film = stereo_film(bench, 2 * 3600)

    def ours(path: Path, *options: str, runs: int = 3, **environment: str) -> tuple[float, float]:
        command = [*MEDIAGENDER, "analyse", str(path), "--out", str(out), *options]
        measured = [run_measured(command, os.environ | environment) for _ in range(runs)]
        return statistics.median(s for s, _ in measured), max(m for _, m in measured)

    runs = {
        PLAIN: ours(film, "--no-voices"),
        "2 h": ours(film),
        "10 h": ours(stereo_film(bench, 10 * 3600, picture=False), runs=1),
        FUSED: ours(disc(bench, 2 * 3600, tracks=3), runs=1),
    }
    if "cpuid_fault" in Path("/proc/cpuinfo").read_text():
        shim = out / "hide_avx512.so"
        source = Path(__file__).with_name("hide_avx512.c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, source], check=True)
        runs["2 h, without AVX-512 or VNNI"] = ours(film, LD_PRELOAD=str(shim))
    if bench.with_peer:
        _, seconds, memory = Peer(bench.corpus.work).run([film])
        runs["2 h, inaSpeechSegmenter"] = seconds, memory
        bench.cost("Times the peer's speed", seconds / runs["2 h"][0], ">=", 20, ".1f")
        bench.cost("The same, without voices", seconds / runs[PLAIN][0], ">=", 40, ".1f")
        bench.cost(
            f"{FUSED}: of the peer's time for one", runs[FUSED][0] / seconds, "<", 0.125, ".2f"
        )

    rows = ([name, f"{seconds:.1f}", f"{memory:.0f}"] for name, (seconds, memory) in runs.items())
    bench.table("The whole process", ["", "Seconds", "Peak MB"], rows)
    summary = json.loads((out / f"{film.stem}.json").read_text())
    speech = (summary["female_seconds"] + summary["male_seconds"]) / summary["duration"]
    bench.target("Speech in the film", speech, ">=", 0.4, ".0%")
    bench.cost(
        "Time with voices, over that without", runs["2 h"][0] / runs[PLAIN][0], "<=", 2, ".2f"
    )
    for name, limit in (("2 h", 1000), ("10 h", 1000), (FUSED, 1500)):
        bench.cost(f"Peak MB, {name}", runs[name][1], "<", limit, ".0f")
