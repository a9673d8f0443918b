"""A user's file as text."""

import unicodedata
from xml.etree import ElementTree

import chardet

from ml.errors import InputError
from ml.translation import gettext

MAX_BYTES = 20_000_000  # a feature film's labels or subtitles take under 1 MB

# What a person can choose when a short file's encoding is guessed wrongly.
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Macintosh)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "cp1258": "Vietnamese (Windows-1258)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "cp949": "Korean (EUC-KR)",
}


def decode(data: bytes, encoding: str | None = None) -> str:
    """Every line ends in a line feed. The encoding is detected unless it is given."""
    refuse_too_large(len(data))
    if not encoding:
        era = chardet.EncodingEra.MODERN_WEB
        found = chardet.detect(data, encoding_era=era, max_bytes=MAX_BYTES, prefer_superset=True)
        encoding = found["encoding"]
    if not encoding:
        raise InputError(gettext("This is not a text file."))
    text = data.decode(encoding, "replace").replace("\ufeff", "").replace("\0", "")
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def parse_xml(text: str) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise InputError(
            gettext("The file is damaged or cut short, and cannot be read: {error}.").format(
                error=error
            )
        ) from error


def refuse_too_large(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            gettext("The file is larger than the limit of {limit} MB.").format(
                limit=MAX_BYTES // 1000000
            )
        )
