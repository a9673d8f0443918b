"""Finds the speaker model's weights: in the user's folder, in the cache, or at their makers'."""

import logging
import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from ml.hashes import sha256_of
from ml.speech.graphs import cache_folder
from ml.translation import gettext

FOLDER_VARIABLE = "MEDIAGENDER_VOICE_MODEL"
LONGEST_SILENCE = 15.0  # s without a byte from the server
RETRY_AFTER = 600  # s; on a machine that is offline, each film must not wait for the same failure

logger = logging.getLogger(__name__)


class UnavailableError(Exception):
    """The speaker model cannot be had. The message names the cause."""


@dataclass(frozen=True)
class Download:
    url: str
    size: int  # bytes
    sha256: str
    time_limit: float = 600  # s

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]

    def is_at(self, path: Path) -> bool:
        is_whole = path.is_file() and path.stat().st_size == self.size
        return is_whole and sha256_of(path) == self.sha256


CAMPLUSPLUS = Download(
    "https://www.modelscope.cn/models/iic/speech_campplus_sv_zh_en_16k-common_advanced"
    "/resolve/v1.0.0/campplus_cn_en_common.pt",
    size=28_044_640,
    sha256="92f29b94e6948786a26778c9e302525d185bb08c8b9f5252ed98776902840199",
)

_failures: dict[Download, tuple[float, str]] = {}  # when, and why


def find_weights(
    wanted: Download = CAMPLUSPLUS, progress: Callable[[float], None] = lambda fraction: None
) -> Path:
    """A file with the pinned hash. If the user names a folder, nothing is ever downloaded."""
    try:
        if folder := os.environ.get(FOLDER_VARIABLE, "").strip():
            return _in_folder(wanted, Path(folder).expanduser().absolute())
        path = cache_folder() / wanted.name
        with FileLock(path.with_suffix(".lock")):  # workers that start together download it once
            if not wanted.is_at(path):
                _download_unless_just_failed(wanted, path, progress)
    except OSError as error:
        raise UnavailableError(
            gettext("The speaker model could not be read or saved: {error}.").format(error=error)
        ) from error
    return path


def _in_folder(wanted: Download, folder: Path) -> Path:
    path = folder if folder.is_file() else folder / wanted.name
    if not path.exists():
        raise UnavailableError(
            gettext("The folder that {setting} names has no {name}.").format(
                setting=FOLDER_VARIABLE, name=wanted.name
            )
        )
    if not wanted.is_at(path):
        raise UnavailableError(
            gettext("The {name} in {setting} is damaged, or is another version.").format(
                setting=FOLDER_VARIABLE, name=wanted.name
            )
        )
    return path


def _download_unless_just_failed(
    wanted: Download, path: Path, progress: Callable[[float], None]
) -> None:
    failed_at, cause = _failures.get(wanted, (-RETRY_AFTER, ""))
    if not cause or time.monotonic() - failed_at > RETRY_AFTER:
        logger.info("Downloading the speaker model from %s", wanted.url)
        if not (cause := _download(wanted, path, progress)):
            return
        _failures[wanted] = time.monotonic(), cause
    raise UnavailableError(
        gettext("The speaker model could not be downloaded: {cause}.").format(cause=cause)
    )


def _download(wanted: Download, path: Path, progress: Callable[[float], None]) -> str:
    """Saves the right file whole, or saves nothing and returns the cause."""
    import httpx2
    from tqdm import tqdm

    deadline = time.monotonic() + wanted.time_limit
    silence = min(LONGEST_SILENCE, wanted.time_limit)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, wanted.name)
        try:
            with (
                httpx2.stream("GET", wanted.url, follow_redirects=True, timeout=silence) as answer,
                draft.open("wb") as file,
                tqdm(
                    desc=gettext("Speaker model"), total=wanted.size, unit="B", unit_scale=True
                ) as bar,
            ):
                if not answer.is_success:
                    return gettext("the server answered with error {code}").format(
                        code=answer.status_code
                    )
                for part in answer.iter_bytes():
                    bar.update(file.write(part))
                    if file.tell() > wanted.size:
                        break
                    if time.monotonic() > deadline:
                        return gettext("it took too long")
                    progress(file.tell() / wanted.size)
        except httpx2.TimeoutException:
            return gettext("the server did not answer in time")
        except httpx2.HTTPError:
            return gettext("the connection failed")
        if not wanted.is_at(draft):
            return gettext("the server sent a different file")
        draft.replace(path)
    return ""
