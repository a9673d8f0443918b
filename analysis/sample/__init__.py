"""The film behind "Try the sample". Its voices are synthetic."""

from pathlib import Path

from ml.hashes import sha256_of

SAMPLE = Path(__file__).with_name("sample.mp4")
SAMPLE_SHA256 = sha256_of(SAMPLE)
