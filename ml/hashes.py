"""Digests of files, of values and of our own source."""

import hashlib
import json
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*values: object) -> str:
    """Of values that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


@cache
def source_digest(*patterns: str) -> str:
    """Of the modules of `ml` that match. No version number is left to be forgotten."""
    modules = sorted({path for pattern in patterns for path in _PACKAGE.glob(pattern)})
    return digest(*(path.read_text(encoding="utf-8") for path in modules))
