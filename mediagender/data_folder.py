"""The one folder that holds everything an installation stores."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

ROOT = Path(__file__).resolve().parents[1]
IS_CHECKOUT = (ROOT / "mediagender" / "settings.py").exists() and (ROOT / "run").exists()


def data_folder() -> Path:
    default = ROOT / "data" if IS_CHECKOUT else platformdirs.user_data_path("mediagender")
    folder = Path(os.environ.get("MEDIAGENDER_DATA") or default).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """Made on the first start, readable by its owner alone."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)  # of processes that start together, only one succeeds
    return path.read_text().strip()
