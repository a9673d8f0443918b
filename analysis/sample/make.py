"""Makes sample.mp4 and its labels from synthetic voices and synthetic music.

Needs `pip install piper-tts pillow huggingface_hub`, and ffmpeg on the path.
"""

import subprocess
import tempfile
import wave
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from PIL import Image, ImageDraw, ImageFont
from piper import PiperVoice

HERE = Path(__file__).parent
RATE = 22_050
SIZE = (640, 360)
VOICES = {"female": "ljspeech", "male": "john"}
COLOURS = {"female": "#ffbb5c", "male": "#74cfc5"}
SCRIPT = [  # the pause before, who speaks, and what they say
    (2.5, "male", "The last ferry left an hour ago."),
    (0.7, "female", "Then we will have to wait for the morning."),
    (0.9, "male", "I told the harbour master that we would be back before dark."),
    (0.6, "male", "He is not a patient man, and he has the only key."),
    (1.0, "female", "You never asked me what I wanted to do."),
    (4.0, "male", "There is a light on in the old station across the bay."),
    (0.7, "female", "Somebody has been keeping it burning all winter."),
    (0.8, "male", "If we leave now, we can walk there before the tide comes in."),
    (0.9, "female", "Good. This time I will lead the way."),
]


def speak(gender: str, text: str) -> np.ndarray:
    name = f"en/en_US/{VOICES[gender]}/medium/en_US-{VOICES[gender]}-medium.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", name + end) for end in ("", ".json"))
    chunks = PiperVoice.load(model, config).synthesize(text)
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


def main(folder: Path) -> None:
    parts, labels, slides, now = [], ["start,end,label"], [], 0.0
    card(folder / "pause.png", "", "white")
    for number, (pause, gender, text) in enumerate(SCRIPT):
        line = speak(gender, text)
        parts += [np.zeros(round(pause * RATE)), line]
        start, now = now + pause, now + pause + len(line) / RATE
        labels += [
            f"{start + begin:.2f},{start + end:.2f},{gender}" for begin, end in phrases(line)
        ]
        card(folder / f"{number}.png", text, COLOURS[gender])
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
    options = "-vf fps=10 -pix_fmt yuv420p -crf 28 -b:a 48k -shortest -movflags faststart"
    command = f"ffmpeg -v error -y -f concat -i slides.txt -i sound.wav {options}".split()
    subprocess.run([*command, str(HERE.absolute() / "sample.mp4")], cwd=folder, check=True)
    (HERE / "labels.csv").write_text("\n".join(labels) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
