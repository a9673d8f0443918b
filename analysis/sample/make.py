"""Makes sample.mp4, with its subtitles, and its labels from synthetic voices and synthetic music.

Needs `pip install piper-tts pillow huggingface_hub`, and ffmpeg on the path.
"""

import subprocess
import tempfile
import wave
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from PIL import Image, ImageDraw, ImageFont
from piper_tts import PiperVoice

HERE = Path(__file__).parent
RATE = 22_050
SIZE = (640, 360)
CAST = {  # each one's label, Piper voice and colour
    "Anna": ("female", "en_US/ljspeech/medium/en_US-ljspeech-medium", "#ffbb5c"),
    "Maud": ("female", "en_GB/cori/high/en_GB-cori-high", "#ffd9a3"),
    "Tom": ("male", "en_US/john/medium/en_US-john-medium", "#74cfc5"),
}
SCRIPT = [  # the pause before, who speaks, and what they say
    (2.5, "Tom", "The last ferry left an hour ago."),
    (0.7, "Anna", "Then we will have to wait for the morning."),
    (0.9, "Tom", "I told the harbour master that we would be back before dark."),
    (0.6, "Tom", "He is not a patient man, and he has the only key."),
    (1.0, "Anna", "You never asked me what I wanted to do."),
    (0.8, "Tom", "Stay here, and I will see whether anyone has a boat to lend us."),
    (9.0, "Maud", "You will catch your death out here. Come inside and get warm."),
    (0.7, "Anna", "Is it you who keeps the light burning in the old station?"),
    (0.8, "Maud", "Every night for thirty years, and never once has it gone out."),
    (0.7, "Anna", "I came to the island to learn how it is done."),
    (0.9, "Maud", "Then take the lamp, and mind the steps on your way up."),
    (9.0, "Tom", "There is no boat, but the path across the bay is dry."),
    (0.7, "Maud", "It will be under water in half an hour, young man."),
    (0.8, "Tom", "If we leave now, we can walk there before the tide comes in."),
    (0.6, "Tom", "I have crossed it a hundred times, and I know every stone."),
    (0.9, "Anna", "You go. I have found what I was looking for."),
]


@cache
def load(voice: str) -> PiperVoice:
    files = (
        hf_hub_download("rhasspy/piper-voices", f"en/{voice}.onnx{end}") for end in ("", ".json")
    )
    return PiperVoice.load(*files)


def speak(voice: str, text: str) -> np.ndarray:
    chunks = load(voice).synthesize(text)
    samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
    first, last = np.flatnonzero(np.abs(samples) > 0.02)[[0, -1]]
    return samples[first:last] * 0.08 / samples[first:last].std()


def phrases(line: np.ndarray) -> list[tuple[float, float]]:
    """The line's times, split at pauses of 0.3 s or more."""
    loud = np.flatnonzero(np.abs(line) > 0.015) / RATE
    return [(run[0], run[-1]) for run in np.split(loud, np.flatnonzero(np.diff(loud) >= 0.3) + 1)]


def music(length: int) -> np.ndarray:
    """Slow plucked arpeggios."""
    samples = np.zeros(length + 3 * RATE)
    time = np.arange(3 * RATE) / RATE
    chords = [(0, 7, 12, 15), (-4, 3, 8, 12), (3, 10, 15, 19), (-2, 5, 10, 14)]
    for beat, at in enumerate(range(0, length, RATE // 2)):
        hertz = 110 * 2 ** (chords[beat // 8 % 4][beat % 4] / 12)
        for harmonic in range(1, 7):
            decay = np.exp(-time * 1.5 * harmonic) * np.minimum(1, time * 200) / harmonic
            samples[at : at + len(time)] += np.sin(2 * np.pi * hertz * harmonic * time) * decay
    return samples[:length] * 0.02 / samples.std()


def card(path: Path, text: str, colour: str) -> None:
    image = Image.new("RGB", SIZE, "#14201f")
    draw = ImageDraw.Draw(image)
    draw.text((320, 170), text, colour, ImageFont.load_default(21), anchor="mm")
    note = "The Last Ferry: a sample with synthetic voices"
    draw.text((320, 40), note, "#a3aca7", ImageFont.load_default(15), anchor="mm")
    image.save(path)


def clock(seconds: float) -> str:
    return f"00:{seconds // 60:02.0f}:{seconds % 60:06.3f}".replace(".", ",")


def main(folder: Path) -> None:
    parts, labels, slides, now = [], ["start,end,label"], [], 0.0
    cues = []
    card(folder / "pause.png", "", "white")
    for number, (pause, name, text) in enumerate(SCRIPT):
        gender, voice, colour = CAST[name]
        line = speak(voice, text)
        parts += [np.zeros(round(pause * RATE)), line]
        start, now = now + pause, now + pause + len(line) / RATE
        labels += [
            f"{start + begin:.2f},{start + end:.2f},{gender}" for begin, end in phrases(line)
        ]
        card(folder / f"{number}.png", text, colour)
        cues.append(f"{number + 1}\n{clock(start)} --> {clock(now)}\n{name.upper()}: {text}\n")
        slides += [
            f"file pause.png\nduration {pause}",
            f"file {number}.png\nduration {now - start}",
        ]
    voices = np.concatenate([*parts, np.zeros(3 * RATE)])
    with wave.open(str(folder / "sound.wav"), "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes(((voices + music(len(voices))) * 32767).astype("<i2").tobytes())
    (folder / "slides.txt").write_text(
        "\n".join([*slides, "file pause.png\nduration 3\nfile pause.png"])
    )
    (folder / "cues.srt").write_text("\n".join(cues))
    options = f"-t {len(voices) / RATE} -vf fps=10 -pix_fmt yuv420p -crf 28 -b:a 48k"
    options += " -c:s mov_text -metadata:s:s language=eng -movflags faststart"
    command = (
        f"ffmpeg -v error -y -f concat -i slides.txt -i sound.wav -i cues.srt {options}".split()
    )
    subprocess.run([*command, str(HERE.absolute() / "sample.mp4")], cwd=folder, check=True)
    (HERE / "labels.csv").write_text("\n".join(labels) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
