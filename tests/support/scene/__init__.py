"""The scene that tests cut up: 0.1.0's sample, with two synthetic voices from Piper."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("sample.mp4")
