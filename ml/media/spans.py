"""The sound of chosen spans of a film: as it was kept, or from a pass that decodes little else."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ml.arrays import Floats
from ml.channels import Channel, Mix
from ml.clock import to_samples
from ml.media.decode import Decoder
from ml.media.kept import KeptSound
from ml.media.probe import probe
from ml.media.tracks import Track
from ml.timeline import Span


def read_spans(
    film: Path | KeptSound, track: Track, spans: Sequence[Span], mix: Mix = Mix.MONO
) -> Iterator[Floats]:
    """One channel's samples for each span, in order of their starts. Past its end is silence."""
    if not isinstance(film, KeptSound):
        return _decoded(film, track, spans, mix)
    if film.channel != Channel(track.index, mix):
        return _decoded(film.film, track, spans, mix)
    return (film.read(to_samples(start), to_samples(end)) for start, end in spans)


def _decoded(path: Path, track: Track, spans: Sequence[Span], mix: Mix) -> Iterator[Floats]:
    blocks = iter(Decoder(path, probe(path), [track], mix, spans={track.index: spans}))
    kept, kept_from = np.zeros(0, np.float32), 0
    for start, end in spans:
        first, last = to_samples(start), to_samples(end)
        while kept_from + len(kept) < last and (block := next(blocks, None)):
            passed = min(len(kept), first - kept_from)
            kept, kept_from = np.concatenate([kept[passed:], block[1]]), kept_from + passed
        samples = kept[first - kept_from : last - kept_from]
        yield np.pad(samples, (0, last - first - len(samples)))
