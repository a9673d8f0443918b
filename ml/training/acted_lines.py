"""Real acting from two freely licensed adventure games. A line has its character's gender.

Confidence that is calibrated on read speech alone is too high for films.
"""

import io
import re
import struct
import tempfile
import wave
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ml.media.decode import read_mono
from ml.training.corpus import Corpus, Recording, voice_activity

GameFile = tuple[str, bytes]  # the character, and an audio file's contents

# Characters as the games' files name them. Animals and disguises are left out.
_QUEEN_CAST = {
    "female": "FAYE NAOMI ORACLE PRIN SEC SHOWERAM TAM WITCH",
    "male": "JOE AND BOB BUD CHEF CHIEF DEATH FRANK HENRY IAN JIM JOHN KLUNK LARIS LOU MAN SPARKY",
}
_DRASCULA_CAST = {"female": "BJ E", "male": "HERO B D I L P T VB"}


def acted_lines(corpus: Corpus) -> list[Recording]:
    queen = next(corpus.package("flight-of-the-amazon-queen").rglob("queen.1c"))
    drascula = corpus.package("drascula")
    return corpus.cache(_read)(queen, drascula)


def _read(queen: Path, drascula: Path) -> list[Recording]:
    return [
        *_clips("queen", _queen(queen.read_bytes()), _QUEEN_CAST),
        *_clips("drascula", _drascula(drascula), _DRASCULA_CAST),
    ]


def _clips(game: str, recordings: Iterator[GameFile], cast: dict[str, str]) -> list[Recording]:
    genders = {name: gender for gender, names in cast.items() for name in names.split()}
    clips = []
    with tempfile.NamedTemporaryFile() as file:
        for number, (character, contents) in enumerate(recordings):
            if character in genders:
                Path(file.name).write_bytes(contents)
                samples = read_mono(Path(file.name)).astype(np.float16)
                facts = {"speaker": character, "gender": genders[character], "emotion": "acted"}
                clips.append(Recording(f"{game}/{number}", samples, facts, voice_activity(samples)))
    return clips


def _queen(archive: bytes) -> Iterator[GameFile]:
    """A line's name gives its dialogue's number, and P for the partner or J for Joe."""
    count = int.from_bytes(archive[13:15])
    files = {
        name.rstrip(b"\0").decode(): archive[start : start + size]
        for name, start, size in struct.iter_unpack(">12sxII", archive[15 : 15 + 21 * count])
    }
    partners = {
        int.from_bytes(script[24:26]): re.sub(r"\d*\.DOG", "", name)
        for name, script in files.items()
        if name.endswith(".DOG")
    }
    for name, contents in files.items():
        if line := re.fullmatch(r"(\d\d)[0-9A-F]{4}([PJ])\d\.SB", name):
            yield "JOE" if line[2] == "J" else partners.get(int(line[1]), ""), contents


def _drascula(package: Path) -> Iterator[GameFile]:
    """Bare 8-bit samples, in files named by the character's initials. The hero's have none."""
    for path in sorted(package.rglob("en/*.ALS")):
        contents = io.BytesIO()
        with wave.open(contents, "wb") as sound:
            sound.setparams((1, 1, 11_025, 0, "NONE", ""))
            sound.writeframes(path.read_bytes()[32:-32])
        yield re.sub(r"\d.*", "", path.stem) or "HERO", contents.getvalue()
