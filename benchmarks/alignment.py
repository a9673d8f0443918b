"""Speech labels from loosely timed cues, on constructed scenes of English speakers."""

import time
from collections.abc import Sequence

import numpy as np

from benchmarks.bench import Bench, shown
from ml.arrays import Floats
from ml.baselines.alignment import Aligner
from ml.clock import SAMPLE_RATE, to_samples
from ml.cues import Cue
from ml.formats.subtitles import read_subtitles
from ml.media.tracks import FIRST_STREAM
from ml.scoring.confusion import Confusion
from ml.segments import Label, Segment
from ml.training.conversations import dialogue, reference, set_level, soundscape
from tests.support.media_files import TrackToWrite, write_film

LINES = 60
TRANSCRIBER = "openai/whisper-base"
USUAL, LOUD = (-25, -10), (-10, 0)  # the background, in dB over the voice


def main(bench: Bench) -> None:
    corpus, rng, aligner = bench.corpus, np.random.default_rng(0), Aligner()
    # The other English sources spell words out, or are learners' exercises.
    english = [
        clip
        for clip in corpus.speech(bench.split)
        if clip.facts["language"] == "en" and clip.source in ("librispeech", "commonvoice")
    ]
    lines, voices = dialogue([english[i] for i in rng.permutation(len(english))[:LINES]], rng)
    texts = corpus.cache(_transcribe)(
        [voices[to_samples(line.start) : to_samples(line.end)] for line in lines]
    )
    cues = [
        Cue(max(0, line.start + rng.uniform(-0.5, 0.3)), line.end + rng.uniform(-0.3, 1), text)
        for line, text in zip(lines, texts, strict=True)
    ]
    wrong = [cue._replace(text=texts[number - 7]) for number, cue in enumerate(cues)]
    music = soundscape(len(voices), corpus.music(bench.split), corpus.noises(bench.split), rng)

    rows = []
    for levels in (USUAL, LOUD):
        sound = voices + set_level(music, lines, rng.uniform(*levels, len(lines)).tolist())
        path = write_film(bench.folder("alignment") / "scene.flac", [TrackToWrite(sound)])
        found = list(aligner.align(path, FIRST_STREAM, cues))
        speech = [Segment(*span, Label.SPEECH) for spans in found for span in spans]
        scores = Confusion.of(reference(lines), speech, (0, len(sound) / SAMPLE_RATE))
        kept = float(np.mean([bool(spans) for spans in found]))
        rejected = float(np.mean([not spans for spans in aligner.align(path, FIRST_STREAM, wrong)]))
        figures = scores.precision, scores.speech_recall, kept, rejected
        rows.append(["Background {} to {} dB".format(*levels), *map(shown, figures)])
        if levels == USUAL:
            bench.target("Aligned labels: precision", scores.precision, ">=", 0.95, ".3f")
            bench.target("Aligned labels: recall", scores.speech_recall, ">=", 0.8, ".3f")
            bench.target("Cues with the wrong text rejected", rejected, ">=", 0.9, ".3f")
    header = ["", "Precision", "Recall", "Right cues kept", "Wrong cues rejected"]
    bench.table(f"Alignment of {len(lines)} cues", header, rows)

    sintel, started = corpus.folder / "films" / "sintel", time.perf_counter()
    cues = [c for c in read_subtitles((sintel / "film.en.vtt").read_bytes()) if c.is_dialogue]
    aligned = sum(map(bool, aligner.align(sintel / "film.mka", FIRST_STREAM, cues)))
    print(f"Sintel: {aligned} of {len(cues)} cues aligned in {time.perf_counter() - started:.0f} s")


def _transcribe(lines: Sequence[Floats]) -> list[str]:
    """The corpus has no text, so another model than the aligner's writes the cues."""
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    processor = WhisperProcessor.from_pretrained(TRANSCRIBER)
    model = WhisperForConditionalGeneration.from_pretrained(TRANSCRIBER)
    inputs = (processor(line, sampling_rate=SAMPLE_RATE, return_tensors="pt") for line in lines)
    tokens = (model.generate(**one, language="en", max_new_tokens=60)[0] for one in inputs)
    return [str(processor.decode(one, skip_special_tokens=True)) for one in tokens]
