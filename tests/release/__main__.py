"""Stores a data folder of this version in tests/system/released/, with what the site showed."""

import importlib.metadata
import json
import lzma
import os
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

import django

from mediagender.data_folder import ROOT
from tests.release.stored import FOLDER, record
from tests.support.running_site import Site
from tests.support.speaker_model import provide_speaker_model


def main():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if version != importlib.metadata.version("mediagender"):
        sys.exit(f"Results would not say that {version} made them. Run ./run check first.")
    provide_speaker_model()
    with tempfile.TemporaryDirectory() as scratch:
        stored, site = Path(scratch, "stored"), Site(Path(scratch))
        os.environ.update(site.environment, MEDIAGENDER_DATA=str(stored / "data"))
        django.setup()
        from tests.release.filling import fill  # which needs the models

        token = fill(stored)
        with tarfile.open(archive := Path(scratch, "study.tar"), "w") as tar:
            tar.add(stored / "data", "data", filter=_anonymous)
            tar.add(stored / "backup.zip", "backup.zip", filter=_anonymous)
        with tarfile.open(archive) as tar:
            tar.extractall(scratch)
        shown = record(site, token)
        (FOLDER / f"{version}-study.tar.xz").write_bytes(lzma.compress(archive.read_bytes()))
    (FOLDER / f"{version}-study.json").write_text(
        json.dumps(shown, indent=1, ensure_ascii=False) + "\n"
    )


def _anonymous(entry):
    if entry.name.endswith("secret-key"):
        return None
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


main()
