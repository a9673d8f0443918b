"""One track as a small audio file that every browser plays, on the film's clock."""

import tempfile
from pathlib import Path

import av
import numpy as np

from ml.channels import Channel, Mix
from ml.clock import SAMPLE_RATE
from ml.media.decode import Decoder
from ml.media.probe import probe

BIT_RATE = 32_000  # 29 MB for two hours
SAMPLES_PER_PEAK = SAMPLE_RATE // 100


def write_preview(film: Path, track: int, destination: Path, peaks: Path) -> None:
    """`peaks` gets the waveform: one byte for each 10 ms, on a scale that shows quiet sound."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent) as folder:
        unfinished = Path(folder, destination.name)
        with av.open(unfinished, "w", format="mp4", options={"movflags": "faststart"}) as output:
            stream = output.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="mono")
            stream.cctx.bit_rate = BIT_RATE
            written, waveform, left_over = 0, bytearray(), np.zeros(0, np.float32)
            for _, samples in Decoder(film, probe(film), [Channel(track, Mix.MONO)]):
                if len(samples):
                    frame = av.AudioFrame.from_ndarray(
                        np.clip(samples, -1, 1)[None], "fltp", "mono"
                    )
                    frame.sample_rate, frame.pts = SAMPLE_RATE, written
                    written += len(samples)
                    output.mux(stream.encode(frame))
                    levels = np.concatenate([left_over, np.abs(samples)])
                    whole, left_over = np.split(
                        levels, [len(levels) - len(levels) % SAMPLES_PER_PEAK]
                    )
                    highest = whole.reshape(-1, SAMPLES_PER_PEAK).max(axis=1)
                    waveform += (255 * np.sqrt(np.minimum(highest, 1))).astype(np.uint8).tobytes()
            output.mux(stream.encode(None))
        peaks.write_bytes(waveform)
        unfinished.replace(destination)
