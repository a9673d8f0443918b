"""The film behind "Try the sample". Its voices are synthetic."""

import hashlib
from pathlib import Path

SAMPLE = Path(__file__).with_name("sample.mp4")
SAMPLE_SHA256 = hashlib.sha256(SAMPLE.read_bytes()).hexdigest()
