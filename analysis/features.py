"""Each folder here is a feature. Its `urls`, `admin` and `jobs` are found by their names."""

import importlib
from pathlib import Path
from types import ModuleType


def modules_named(name: str) -> list[ModuleType]:
    root = Path(__file__).parent
    found = [*root.glob(f"*/{name}.py"), *root.glob(f"*/{name}/__init__.py")]
    folders = sorted(path.relative_to(root).parts[0] for path in found)
    return [
        importlib.import_module(f"analysis.{folder}.{name}")
        for folder in folders
        if folder != "models"  # whose files are named after the features
    ]
