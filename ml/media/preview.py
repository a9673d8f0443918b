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


def write_preview(film: Path, track: int, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent) as folder:
        unfinished = Path(folder, destination.name)
        with av.open(unfinished, "w", format="mp4", options={"movflags": "faststart"}) as output:
            stream = output.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="mono")
            stream.bit_rate = BIT_RATE
            written = 0
            for _, samples in Decoder(film, probe(film), [Channel(track, Mix.MONO)]):
                if len(samples):
                    frame = av.AudioFrame.from_ndarray(
                        np.clip(samples, -1, 1)[None], "fltp", "mono"
                    )
                    frame.sample_rate, frame.pts = SAMPLE_RATE, written
                    written += len(samples)
                    output.mux(stream.encode(frame))
            output.mux(stream.encode(None))
        unfinished.replace(destination)
