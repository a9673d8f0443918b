"""Typst, which makes PDF and PNG files with fonts of its own, and with any that the server has."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.translation import gettext

from ml.errors import InputError

_PAGE = "#set page(width: auto, height: auto, margin: 0pt, fill: none)\n"


def typeset(source: str, files: Mapping[str, bytes], **options: Any) -> bytes:
    """`source` is ours. What users wrote is in `files`, which are all that it can read."""
    import typst  # slow to import

    fonts = [str(settings.FONT_FOLDER)] if settings.FONT_FOLDER.is_dir() else []
    with tempfile.TemporaryDirectory() as folder:
        for name, data in {**files, "main.typ": source.encode()}.items():
            Path(folder, name).write_bytes(data)
        main = str(Path(folder, "main.typ"))
        return typst.compile(main, None, folder, font_paths=fonts, **options)


def png(svg: str) -> bytes:
    return typeset(_PAGE + '#image("picture")', {"picture": svg.encode()}, format="png", ppi=200)


def picture_as_png(data: bytes) -> bytes:
    """Drawn anew, so that what is stored is small and is nothing but a picture."""
    import typst

    fitted = """#context {
      let size = measure(image("picture"))
      image("picture", width: calc.min(600pt, 240pt * (size.width / size.height)))
    }"""
    try:
        return typeset(_PAGE + fitted, {"picture": data}, format="png", ppi=72)
    except typst.TypstError as error:
        raise InputError(
            gettext("This is not a PNG, JPEG or SVG picture, or it is damaged.")
        ) from error
