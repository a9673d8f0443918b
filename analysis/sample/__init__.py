"""The film behind "Try the sample". Its voices are synthetic."""

from pathlib import Path

from ml.hashes import sha256_of

SAMPLE = Path(__file__).with_name("sample.mp4")
SAMPLE_SHA256 = sha256_of(SAMPLE)
# A library may still hold the sample of 0.1.0, which must not count as a film either.
SAMPLE_HASHES = (SAMPLE_SHA256, "2fb503fbfc6f7d8f672b07664b77cfe7a8f29910753dbec073cf9155be5fd2fc")
