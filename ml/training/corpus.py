"""The recordings that scenes are made from."""

import csv
import re
import subprocess
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import scipy.signal
from joblib import Memory

from ml.arrays import Floats, Mask, close_gaps, drop_runs, runs
from ml.clock import FRAME_RATE, SAMPLE_RATE, SAMPLES_PER_FRAME
from ml.errors import InputError
from ml.media.decode import read_mono

ADULT_AGE = 18
OLDEST_CHILD = 12  # voices between the two ages are neither trained on nor scored
RAP = "singing/alaclair"
MUSIC_PACKAGES = (
    "wesnoth-1.16-music",
    "singularity-music",
    "hyperrogue-music",
    "megaglest-data",
    "fillets-ng-data",
)
_UNUSABLE = re.compile(
    "silence|hr-savino|hr-domina"
)  # the last two have headers that FFmpeg rejects
_HUMAN_UNITS = re.compile(
    "archer|worker|sword|guard|technician|horseman|mage$|initiate|summoner|slave|priest|spear|"
    "shaman|axe|stickfighter|thrull|cudgel|thor$|valkyrie|magician|princess|fakir|sheik|"
    "centurion|legionary|gladiator|general|cavalry|bowman|berzerk"
)
# A room's rumble lies below this band, and can be louder than a quiet actor.
_SPEECH_BAND = scipy.signal.butter(4, (300, 5000), "bandpass", fs=SAMPLE_RATE, output="sos")


@dataclass(frozen=True)
class Recording:
    name: str
    samples: Floats  # float16, so that the whole corpus fits in memory
    facts: dict[str, str] = field(default_factory=dict)  # its manifest row
    active: Mask = field(default_factory=lambda: np.zeros(0, bool))  # frames with the voice

    @property
    def source(self) -> str:
        return self.name.split("/")[0]

    @property
    def is_adult(self) -> bool:
        return float(self.facts.get("age") or ADULT_AGE) >= ADULT_AGE

    @property
    def is_child(self) -> bool:
        return float(self.facts.get("age") or ADULT_AGE) <= OLDEST_CHILD


class Corpus:
    """`folder` holds speech/ and sounds/; `work` keeps downloads and decoded audio."""

    def __init__(self, folder: Path, work: Path) -> None:
        self.folder = folder / "audio" if (folder / "audio").is_dir() else folder
        if not (self.folder / "speech" / "manifest.csv").is_file():
            raise InputError(f"{folder} is not a corpus: it has no speech/manifest.csv.")
        self.work = work
        self.cache = Memory(work / "cache", verbose=0).cache

    def speech(self, split: str) -> list[Recording]:
        return self._listed("speech", split)

    def sounds(self, split: str, *kinds: str) -> list[Recording]:
        return [clip for clip in self._listed("sounds", split) if clip.facts["kind"] in kinds]

    def music(self, split: str) -> list[Recording]:
        pieces = [
            path
            for package in MUSIC_PACKAGES
            for path in _recordings(self.package(package), "music")
        ]
        return self._split_by_name(pieces, split)

    def noises(self, split: str) -> list[Recording]:
        return self.sounds(split, "effects", "ambient") + self.game_sounds(split)

    def game_sounds(self, split: str) -> list[Recording]:
        """Battle noise, weather and animals, less the files in which units speak."""
        wordless = ("hit", "walk", "fall", "build", "explo", "rain", "wind", "bird", "night")
        paths = _recordings(self.package("megaglest-data"), "sounds")
        return self._split_by_name([p for p in paths if any(w in p.stem for w in wordless)], split)

    def game_lines(self, split: str) -> list[Recording]:
        """Short acted calls ("Yes, sir!") by human units. Nothing states their gender."""
        paths = [
            path
            for path in _recordings(self.package("megaglest-data"), "sounds")
            if re.search("_ack|select", path.stem) and _HUMAN_UNITS.search(path.parents[1].name)
        ]
        clips = self._split_by_name(paths, split)
        return [replace(clip, active=voice_activity(clip.samples, depth=22)) for clip in clips]

    def package(self, name: str) -> Path:
        """A Debian package's files, downloaded and unpacked on first use."""
        folder = self.work / "packages" / name
        if not folder.is_dir():
            folder.parent.mkdir(parents=True, exist_ok=True)
            subprocess.run(["apt-get", "download", name], cwd=folder.parent, check=True)
            (archive,) = folder.parent.glob(f"{name}_*.deb")
            unpacked = archive.with_suffix(".unpacking")
            subprocess.run(["dpkg", "-x", archive, unpacked], check=True)
            unpacked.rename(folder)
            archive.unlink()
        return folder

    def _listed(self, subfolder: str, split: str) -> list[Recording]:
        with (self.folder / subfolder / "manifest.csv").open(encoding="utf-8") as manifest:
            rows = [row for row in csv.DictReader(manifest) if _split_of(row) == split]
        audio = self.cache(decode)([self.folder / subfolder / row["path"] for row in rows])
        return [
            Recording(row["path"], samples, row, voice_activity(samples))
            for row, samples in zip(rows, audio, strict=True)
        ]

    def _split_by_name(self, paths: list[Path], split: str) -> list[Recording]:
        splits = ["test", "test", "dev"] + ["train"] * 7
        # Numbered takes of one sound stay together.
        chosen = [p for p in paths if splits[zlib.crc32(_family(p).encode()) % 10] == split]
        audio = self.cache(decode)(chosen)
        return [Recording(path.name, samples) for path, samples in zip(chosen, audio, strict=True)]


def voice_activity(samples: Floats, depth: float = 30) -> Mask:
    """The frames in which a clean recording's voice sounds: within `depth` dB of its loud parts."""
    frames = len(samples) // SAMPLES_PER_FRAME
    if not frames:
        return np.zeros(0, bool)
    band = scipy.signal.sosfilt(_SPEECH_BAND, samples[: frames * SAMPLES_PER_FRAME].astype(float))
    level = 10 * np.log10((band.reshape(frames, -1) ** 2).mean(axis=1) + 1e-10)
    floor, loud = np.percentile(level, (5, 95))
    above = level > max(floor + 4, np.clip(floor + 8, loud - depth, loud - 15))
    # A click, a rustle or a breath on its own is not speech.
    active = drop_runs(close_gaps(above, 0.15 * FRAME_RATE), 0.15 * FRAME_RATE)
    for start, stop in runs(active):
        active[start:stop] = level[start:stop].max() > loud - 18
    return active


def _split_of(row: dict[str, str]) -> str:
    """The corpus has no songs for `dev` and only one rap, so two artists are held out here."""
    return "dev" if re.search(f"{RAP}|brad-?sucks", row["path"]) else row["split"]


def _family(path: Path) -> str:
    return path.stem if "music" in path.parts else path.stem.rstrip("0123456789")


def _recordings(package: Path, folder_name: str) -> Iterator[Path]:
    for path in sorted(package.rglob("*")):
        inside = path.relative_to(package).parts
        usable = path.suffix in (".ogg", ".wav") and not _UNUSABLE.search(path.stem)
        if usable and folder_name in inside:
            yield path


def decode(paths: list[Path]) -> list[Floats]:
    return [read_mono(path).astype(np.float16) for path in paths]
