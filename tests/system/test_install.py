"""Installed away from the checkout, the package brings its templates, scripts and weights."""

import json
import shutil
import site as site_packages
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from mediagender.data_folder import ROOT
from tests.sounds import TRUE_SHARE
from tests.support.running_site import NO_SERVICES, Site
from tests.support.scene import SAMPLE


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The command, from a wheel, in an environment that borrows only our dependencies."""
    source, environment = tmp_path / "source", tmp_path / "environment"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "data", "work", "build", "*.egg-info")
    )
    run = lambda *command: subprocess.run(command, check=True, cwd=tmp_path)  # noqa: E731
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    (wheel,) = (source / "dist").glob("*.whl")
    python = environment / "bin" / "python"
    run(
        sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel
    )
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text("\n".join(site_packages.getsitepackages()))
    shutil.rmtree(source)
    for name in ("PYTHONPATH", "DJANGO_SETTINGS_MODULE", *NO_SERVICES):
        monkeypatch.delenv(name, raising=False)
    return environment / "bin" / "mediagender"


def test_serve_and_analyse_work_from_a_wheel(installed, tmp_path):
    subprocess.run([installed, "analyse", SAMPLE, "--out", "out"], check=True, cwd=tmp_path)
    summary = json.loads((tmp_path / "out" / "sample.json").read_text())
    assert summary["female_share"] == pytest.approx(TRUE_SHARE, abs=0.02)

    site = Site(tmp_path, [installed]).start()
    try:
        assert b"Create the first account" in urlopen(site.setup_link).read()
        for name in ("analysis/site.css", "plotly/plotly.min.js", "admin/css/base.css"):
            assert urlopen(f"{site.url}/static/{name}").status == 200
        assert "libtorch" not in "".join(mapped.path for mapped in site.web.memory_maps())
    finally:
        site.stop()
    assert Path(tmp_path, "data", "secret-key").stat().st_mode & 0o077 == 0
