"""The sound of a film's parts as one file, so that every later stage reads one running time."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import OutputContainer
from av.stream import Disposition

from ml.arrays import Floats
from ml.clock import SAMPLE_RATE, to_samples
from ml.errors import InputError
from ml.media.decode import Decoder
from ml.media.limits import refuse_too_long
from ml.media.probe import MediaInfo, probe
from ml.media.tracks import Track
from ml.translation import gettext

MOST_SPEAKERS = 8  # FLAC's own limit


def join_parts(
    parts: Sequence[tuple[str, Path]],
    destination: Path,
    progress: Callable[[float], None] = lambda fraction: None,
) -> None:
    """Each part has its name, for messages. Every stream is kept, at the rate the model hears."""
    infos = []
    for name, path in parts:
        try:
            infos.append(probe(path))
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
        if _shape(infos[-1]) != _shape(infos[0]):
            raise InputError(
                gettext(
                    "{name} does not have the same audio tracks as {first}, so they cannot "
                    "be joined. If they are different films, say so under Editions and parts."
                ).format(name=name, first=parts[0][0])
            )
    refuse_too_long(sum(info.estimated_duration for info in infos))
    with av.open(destination, "w", format="matroska") as output:
        writers = [_Writer(output, stream) for stream in _readable(infos[0])]
        for number, ((name, path), info) in enumerate(zip(parts, infos, strict=True)):
            # A track of its own for each loudspeaker, so that nothing is mixed.
            signals = [
                (writer, speaker, source)
                for writer, stream in zip(writers, _readable(info), strict=True)
                for speaker, source in enumerate(stream.signals)
            ]
            tracks = [
                Track(index, "pcm", speakers=("FC",), sources=(source,))
                for index, (_, _, source) in enumerate(signals)
            ]
            decoder = Decoder(path, info, tracks)
            for channel, samples in decoder:
                writer, speaker, _ = signals[channel.track]
                writer.add(speaker, samples)
                progress((number + decoder.progress) / len(parts))
            heard = max((decoder.coverage(t) for t in tracks), key=lambda own: own.end)
            expected = max(heard.end, info.declared_duration or 0)
            if heard.end - heard.missing < 0.98 * expected - 1 or not heard.end:
                raise InputError(
                    gettext("{name} is damaged or cut short. Copy it again.").format(name=name)
                )
            end = max(writer.written for writer in writers)
            for writer in writers:
                writer.pad_to(end)
        for writer in writers:
            writer.finish()


def _readable(info: MediaInfo) -> list[Track]:
    return [stream for stream in info.streams if stream.codec]


def _shape(info: MediaInfo) -> list[tuple[int, str]]:
    return [(len(stream.speakers), stream.language) for stream in _readable(info)]


class _Writer:
    def __init__(self, output: OutputContainer, track: Track) -> None:
        if len(track.speakers) > MOST_SPEAKERS:
            raise InputError(
                gettext("Parts can be joined with up to {limit} channels a stream.").format(
                    limit=MOST_SPEAKERS
                )
            )
        self._output = output
        self._layout = "+".join(track.speakers)
        self._stream: Any = output.add_stream("flac", SAMPLE_RATE, layout=self._layout)
        tags = {"language": track.language, "title": track.title}
        self._stream.metadata.update({key: value for key, value in tags.items() if value})
        self._stream.disposition = Disposition(sum(Disposition[flag].value for flag in track.flags))
        self._waiting = [np.zeros(0, np.float32) for _ in track.speakers]
        self.written = 0

    def add(self, speaker: int, samples: Floats) -> None:
        self._waiting[speaker] = np.concatenate([self._waiting[speaker], samples])
        if count := min(map(len, self._waiting)):
            self._write(np.stack([signal[:count] for signal in self._waiting]))
            self._waiting = [signal[count:] for signal in self._waiting]

    def pad_to(self, end: int) -> None:
        while (count := min(end - self.written, to_samples(10))) > 0:
            self._write(np.zeros((len(self._waiting), count), np.float32))

    def finish(self) -> None:
        self._output.mux(self._stream.encode(None))

    def _write(self, signals: Floats) -> None:
        interleaved = (np.clip(signals.T, -1, 1) * 32767).round().astype(np.int16).reshape(1, -1)
        frame = av.AudioFrame.from_ndarray(interleaved, "s16", self._layout)
        frame.sample_rate, frame.pts = SAMPLE_RATE, self.written
        self.written += signals.shape[1]
        self._output.mux(self._stream.encode(frame))
