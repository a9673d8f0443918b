"""One track as a small audio file that every browser plays, on the film's clock."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np

from ml.arrays import Floats
from ml.clock import SAMPLE_RATE

BIT_RATE = 32_000  # 29 MB for two hours
SAMPLES_PER_PEAK = SAMPLE_RATE // 100
_BACKLOG = 16  # blocks


@contextmanager
def preview_writer(destination: Path, peaks: Path) -> Iterator[Callable[[Floats], None]]:
    """`peaks` gets the waveform: one byte for each 10 ms, on a scale that shows quiet sound."""
    written, waveform, left_over = 0, bytearray(), np.zeros(0, np.float32)
    waiting: deque[Future[None]] = deque()

    def write(samples: Floats) -> None:
        """Encoding takes as long as decoding, so it has a thread of its own."""
        waiting.append(encoder.submit(encode, samples))
        if len(waiting) > _BACKLOG:
            waiting.popleft().result()

    def encode(samples: Floats) -> None:
        nonlocal written, left_over
        if not len(samples):
            return
        frame = av.AudioFrame.from_ndarray(np.clip(samples, -1, 1)[None], "fltp", "mono")
        frame.sample_rate, frame.pts = SAMPLE_RATE, written
        written += len(samples)
        output.mux(stream.encode(frame))
        levels = np.concatenate([left_over, np.abs(samples)])
        whole, left_over = np.split(levels, [len(levels) - len(levels) % SAMPLES_PER_PEAK])
        highest = whole.reshape(-1, SAMPLES_PER_PEAK).max(axis=1)
        waveform.extend((255 * np.sqrt(np.minimum(highest, 1))).astype(np.uint8))

    with av.open(destination, "w", format="mp4", options={"movflags": "faststart"}) as output:
        stream = output.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="mono")
        stream.cctx.bit_rate = BIT_RATE
        with ThreadPoolExecutor(1) as encoder:
            yield write
        for block in waiting:
            block.result()
        output.mux(stream.encode(None))
    peaks.write_bytes(waveform)
