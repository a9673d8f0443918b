"""What each piece of a film's speech sounds like. Grouping needs nothing else, and no audio."""

import io
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ml.arrays import Floats, Integers
from ml.channels import Mix
from ml.clock import FRAME_RATE, SAMPLES_PER_FRAME
from ml.errors import InputError
from ml.fusion.placement import Placed
from ml.hashes import digest, source_digest
from ml.media.kept import KeptSound
from ml.media.spans import read_spans
from ml.speech.detection import thread_count
from ml.speech.segmenter import Segmenter
from ml.translation import gettext
from ml.voices.model import SpeakerModel, load_model
from ml.voices.pieces import clips_of, cut_into_pieces
from ml.voices.weights import CAMPLUSPLUS

SIZE = 192
BATCH = 4  # clips; more no longer fit the processor's cache
_FORMAT = 1
_SOURCES = ("embeddings", "pieces", "filter_banks", "network", "compile", "model")
_DOWNLOAD = 0.2  # of the progress, on first use


@dataclass(frozen=True)
class Embeddings:
    """They describe people's voices, so they stay with their film and are never exported."""

    track: int
    pieces: Integers  # (pieces, 2): each one's first frame, and the one after its last
    steps: Integers  # (pieces, SIZE), in 8 bits
    identity: str  # of the weights and the code that made them

    @property
    def spans(self) -> Floats:
        """(pieces, 2), in seconds on the film's clock."""
        return self.pieces / FRAME_RATE

    @property
    def heard_seconds(self) -> Floats:
        """How much of each piece the model heard."""
        return np.minimum(np.diff(self.pieces), np.diff(clips_of(self.pieces))).ravel() / FRAME_RATE

    @cached_property
    def vectors(self) -> Floats:
        """(pieces, SIZE), each of length 1."""
        vectors = self.steps.astype(np.float32)
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)

    def to_bytes(self) -> bytes:
        stored = io.BytesIO()
        about = {"format": _FORMAT, "track": self.track, "identity": self.identity}
        np.savez(stored, pieces=self.pieces, steps=self.steps, allow_pickle=False, **about)  # type: ignore[arg-type]
        return stored.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Embeddings:
        with np.load(io.BytesIO(stored)) as own:
            if own["format"] != _FORMAT:
                raise InputError(
                    gettext("This analysis was stored by a newer version of MediaGender.")
                )
            return cls(int(own["track"]), own["pieces"], own["steps"], str(own["identity"]))


def embeddings_identity() -> str:
    return digest(CAMPLUSPLUS.sha256, source_digest(*(f"voices/{name}.py" for name in _SOURCES)))


def embed(
    film: Path | KeptSound,
    original: Placed,
    segmenter: Segmenter,
    progress: Callable[[float], None],
) -> Embeddings:
    """From the centre, where that carries the dialogue: it has the least music."""
    model = load_model(lambda fraction: progress(_DOWNLOAD * fraction))
    track, mix = original.heard.track, Mix.CENTRE if Mix.CENTRE in original.usable else Mix.MONO
    pieces = cut_into_pieces(segmenter.segments(original.opinion), original.frames[mix])
    clips = clips_of(pieces)
    order = clips[:, 0].argsort(kind="stable")
    sounds = read_spans(film, track, [(a, b) for a, b in (clips[order] / FRAME_RATE).tolist()], mix)
    steps, done = np.zeros((len(pieces), SIZE), np.int8), 0
    for numbers, vectors in _run(model, _batches(zip(order.tolist(), sounds, strict=True))):
        largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
        steps[numbers] = np.round(127 * vectors / largest)
        done += len(numbers)
        progress(_DOWNLOAD + (1 - _DOWNLOAD) * done / len(pieces))
    return Embeddings(track.index, pieces, steps, embeddings_identity())


def _batches(clips: Iterable[tuple[int, Floats]]) -> Iterator[dict[int, Floats]]:
    """Numbered clips of one length, so that none is padded."""
    waiting: dict[int, dict[int, Floats]] = defaultdict(dict)
    for number, samples in clips:
        length = len(samples) // SAMPLES_PER_FRAME
        waiting[length][number] = samples
        if len(waiting[length]) == BATCH:
            yield waiting.pop(length)
    yield from waiting.values()


def _run(
    model: SpeakerModel, batches: Iterable[dict[int, Floats]]
) -> Iterator[tuple[list[int], Floats]]:
    """This thread decodes while the others run the model."""

    def run(batch: dict[int, Floats]) -> tuple[list[int], Floats]:
        return list(batch), model(np.stack(list(batch.values())))

    running: deque[Future[tuple[list[int], Floats]]] = deque()
    with ThreadPoolExecutor(thread_count()) as pool:
        for batch in batches:
            running.append(pool.submit(run, batch))
            if len(running) > 4 * thread_count():
                yield running.popleft().result()
        yield from (future.result() for future in running)
