"""Each folder here is a feature. Its `urls`, `admin` and `jobs` are found by their names."""

import importlib
from pathlib import Path
from types import ModuleType


def modules_named(name: str) -> list[ModuleType]:
    folders = sorted(path.parent.name for path in Path(__file__).parent.glob(f"*/{name}.py"))
    return [
        importlib.import_module(f"analysis.{folder}.{name}")
        for folder in folders
        if folder != "models"  # whose files are named after the features
    ]
