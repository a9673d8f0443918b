"""`./run` with the real uv and pip, on a tiny project whose packages lie in local folders."""

import http.server
import os
import runpy
import shutil
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

from mediagender.data_folder import ROOT

VERSION = (ROOT / ".python-version").read_text().strip()
MANAGE = """
import importlib.metadata, sys
print(*sorted(f"{d.name}=={d.version}" for d in importlib.metadata.distributions()))
"""
PYPROJECT = """
build-system = {{ requires = ["uv_build"], build-backend = "uv_build" }}
[project]
name = "tiny"
version = "1"
dependencies = ["{torch}"]
optional-dependencies = {{ align = ["aligner"], train = ["absent"] }}
"""


def publish(index, name, version, script=""):
    """Adds a wheel to an index, which is a folder."""
    folder, stem = index / name, f"{name}-{version}"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        wheel.writestr(f"{stem}.dist-info/METADATA", about)
        wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{stem}.dist-info/RECORD", "")
        if script:
            member = zipfile.ZipInfo(f"{stem}.data/scripts/{name}")
            member.external_attr = 0o100755 << 16
            wheel.writestr(member, script)
    links = (f'<a href="{path.name}">{path.name}</a>' for path in folder.glob("*.whl"))
    (folder / "index.html").write_text("".join(links))


class Checkout:
    def __init__(self, folder, dead_end):
        self.root, self.index, self.programs = (folder / n for n in ("my films", "index", "bin"))
        (self.root / "src" / "tiny").mkdir(parents=True)
        (self.root / "src" / "tiny" / "__init__.py").touch()
        (self.root / "manage.py").write_text(MANAGE)
        for name in ("run", ".python-version"):
            shutil.copy(ROOT / name, self.root)
        self.require("torch>=1,<2")
        for name, version in (("torch", "1"), ("torch", "2"), ("aligner", "1")):
            publish(self.index, name, version)
        self.programs.mkdir()
        (self.programs / "uv").symlink_to(find_uv_bin())
        (self.programs / f"python{VERSION}").symlink_to(Path(sys.executable).resolve())
        self.pip_conf = folder / "pip.conf"
        self.pip_conf.write_text(f"[global]\nindex-url = {self.index.as_uri()}\n")
        self.environment = {
            "HOME": str(folder),
            "PATH": f"{self.programs}{os.pathsep}{os.defpath}",
            "PIP_CONFIG_FILE": str(self.pip_conf),
            "HTTPS_PROXY": dead_end,
            "UV_HTTP_RETRIES": "0",
        }

    def require(self, torch):
        (self.root / "requirements.txt").write_text(f"{torch}  # a comment\n")
        (self.root / "pyproject.toml").write_text(PYPROJECT.format(torch=torch))

    def run(self, *arguments, **environment):
        command = [sys.executable, self.root / "run", *arguments]
        return subprocess.run(
            command, env=self.environment | environment, capture_output=True, text=True
        )

    def installed(self, *arguments, **environment):
        done = self.run(*arguments, **environment)
        assert done.returncode == 0, done.stderr
        return done.stdout.split()


@pytest.fixture
def dead_end():
    """A server that refuses everything. It stands in for the internet."""
    with http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def checkout(tmp_path, dead_end):
    return Checkout(tmp_path, dead_end)


def test_it_fetches_uv_and_installs_once_from_pips_own_index(checkout):
    (checkout.programs / "uv").unlink()
    publish(checkout.index, "uv", "0.99", f'#!/bin/sh\nexec "{find_uv_bin()}" "$@"\n')
    assert checkout.installed() == ["tiny==1", "torch==1"]
    assert checkout.run().stderr == ""


def test_pips_variables_come_before_its_files(checkout, tmp_path):
    publish(tmp_path / "wheels", "torch", "1.5")
    own = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"{tmp_path} {tmp_path}/wheels/torch"}
    publish(checkout.index, "torch", "1.9")
    assert "torch==1.5" in checkout.installed(**own)


def another_python(environment):
    (environment / "bin" / "python").unlink()
    (environment / "bin" / "python").write_text("#!/bin/sh\necho Python 3.11.7\n")
    (environment / "bin" / "python").chmod(0o755)


def cut_short(environment):
    for name in ("complete", "pyvenv.cfg"):
        (environment / name).unlink()


@pytest.mark.parametrize(
    "spoil", [another_python, cut_short, lambda environment: shutil.rmtree(environment / "bin")]
)
def test_a_spoilt_environment_is_rebuilt_with_its_aligner_and_the_data_stays(checkout, spoil):
    before = checkout.installed("align")
    (checkout.root / "data").mkdir()
    kept, left_over = checkout.root / "data" / "db.sqlite3", checkout.root / ".venv" / "left-over"
    kept.touch()
    left_over.touch()
    spoil(checkout.root / ".venv")
    assert checkout.installed() == before == ["aligner==1", "tiny==1", "torch==1"]
    assert (kept.exists(), left_over.exists()) == (True, False)


def test_a_failed_extra_leaves_the_site_able_to_start_offline(checkout):
    before = checkout.installed()
    assert "The installation failed" in checkout.run("train").stderr
    shutil.rmtree(checkout.index)
    assert checkout.installed() == before


def test_an_upgrade_takes_the_cpu_torch_too(checkout, tmp_path):
    own = {"MEDIAGENDER_TORCH_INDEX": (tmp_path / "cpu").as_uri()}
    for version in (1, 2):
        publish(tmp_path / "cpu", "torch", f"{version}+cpu")
        publish(checkout.index, "torch", f"{version}.1")
        checkout.require(f"torch>={version},<{version + 1}")
        assert f"torch=={version}+cpu" in checkout.installed(**own)


def test_without_the_cpu_index_the_usual_torch_is_taken(checkout, dead_end):
    done = checkout.run(MEDIAGENDER_TORCH_INDEX=dead_end)
    assert "Taking the usual, larger one" in done.stderr
    assert "torch==1" in done.stdout.split()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a CUDA torch on PyPI")
def test_the_cpu_index_is_the_default_without_a_gpu_or_an_own_source(checkout, monkeypatch):
    script = runpy.run_path(str(checkout.root / "run"))
    for name in list(os.environ):
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(checkout.programs))

    def index(pip_conf):
        monkeypatch.setenv("PIP_CONFIG_FILE", str(pip_conf))
        return script["torch_index"](script["Uv"]())

    assert (index(os.devnull), index(checkout.pip_conf)) == (script["CPU_TORCH"], "")
    (checkout.programs / "nvidia-smi").touch(0o755)
    assert index(os.devnull) == ""


def test_a_python_that_cannot_be_downloaded_is_explained(checkout, dead_end):
    (checkout.root / ".venv").mkdir()
    (checkout.root / ".venv" / "old").touch()
    done = checkout.run(UV_PYTHON_PREFERENCE="only-managed", UV_PYTHON_INSTALL_MIRROR=dead_end)
    assert done.returncode == 1
    assert dead_end in done.stderr
    assert f"needs Python {VERSION}, which is not on this computer" in done.stderr
    assert "Traceback" not in done.stderr
    assert (checkout.root / ".venv" / "old").exists()
