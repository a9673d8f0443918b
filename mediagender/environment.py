"""Reads settings from environment variables. A bad one becomes a system check's error."""

import difflib
import logging
import math
import os
import re
import zoneinfo
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import environ
from django.core import checks

from analysis.bucket import BucketAddress

PREFIX = "MEDIAGENDER_"
# Read by `./run`, `ml` and the compose file.
_READ_ELSEWHERE = "CACHE CORPUS DATA ENCODER FILMS LANGUAGE LISTEN TORCH_INDEX VOICE_MODEL"

_known = {PREFIX + name for name in _READ_ELSEWHERE.split()}
_errors: dict[str, str] = {}


def read[Value](name: str, parse: Callable[[str], Value], default: Value) -> Value:
    """An empty variable is an unset one. `parse` raises ValueError with what it expects."""
    _known.add(name)
    if not (text := os.environ.get(name, "").strip()):
        return default
    try:
        return parse(text)
    except ValueError as error:
        refuse(name, str(error))
        return default


def refuse(name: str, expected: str) -> None:
    _errors[name] = f"{name} must be {expected}."  # without its value, which may hold a password


def check(**_: Any) -> list[checks.CheckMessage]:
    found: list[checks.CheckMessage] = [
        checks.Error(message, id="mediagender.E001") for message in _errors.values()
    ]
    ours = {name.removeprefix(PREFIX): name for name in _known}
    for name in sorted(os.environ.keys() - _known):
        if name.startswith(PREFIX) and (
            like := difflib.get_close_matches(name.removeprefix(PREFIX), ours, 1, 0.7)
        ):
            hint = f"Did you mean {ours[like[0]]}?"
            found.append(checks.Warning(f"{name} is not a setting.", hint, id="mediagender.W001"))
    return found


def folder(text: str) -> Path:
    path = Path(text).expanduser().resolve()
    if "://" in text or path.is_file():
        raise ValueError("the path of a folder")
    return path


def switch(text: str) -> bool:
    if text.lower() in environ.Env.BOOLEAN_TRUE_STRINGS:
        return True
    if text.lower() in ("false", "off", "no", "n", "0"):
        return False
    raise ValueError("true or false")


def amount(text: str) -> float:
    if not re.fullmatch(r"\d*\.?\d+(e-?\d+)?", text) or not 0 < float(text) < math.inf:
        raise ValueError("a number above zero, such as 8 or 0.5, with no unit")
    return float(text)


def hosts(text: str) -> list[str]:
    names = re.findall(r"[^\s,]+", text.lower())
    if not all(re.fullmatch(r"\*|[a-z0-9.-]+|\[[a-f0-9:.]+\]", name) for name in names):
        raise ValueError("host names with commas between them, and no http://, port or path")
    return names


def time_zone(text: str) -> str:
    try:
        return zoneinfo.ZoneInfo(text).key
    except KeyError, OSError, ValueError:
        raise ValueError("the name of a time zone, such as Europe/Paris") from None


def log_level(text: str) -> str:
    if text.upper() not in logging.getLevelNamesMapping():
        raise ValueError("DEBUG, INFO, WARNING or ERROR")
    return text.upper()


def database(text: str) -> dict[str, Any]:
    schemes = ("postgres", "psql", "pgsql", "sqlite")
    _check_address(text, "postgres://user:password@host/name", schemes)
    return environ.Env.db_url_config(text)


def broker(text: str) -> str:
    _check_address(text, "redis://host:6379/0", ("redis", "sentinel", "amqp"))
    return text


def bucket(text: str) -> BucketAddress:
    """The keys are required, so boto never goes looking for any on this machine or its network."""
    example = "https://KEY:SECRET@host/bucket"
    _check_address(text, example, ("http",))
    parts = urlsplit(text)
    name, _, within = unquote(parts.path).strip("/").partition("/")
    if not (parts.username and parts.password and parts.hostname and name):
        raise _not_like(example)
    return BucketAddress(
        endpoint=f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
        name=name,
        folder=within,
        region=parse_qs(parts.query).get("region", ["us-east-1"])[0],
        key=unquote(parts.username),
        secret=unquote(parts.password),
    )


def _not_like(example: str) -> ValueError:
    return ValueError(f"like {example}, with / # ? @ in a password written as %2F %23 %3F %40")


def _check_address(text: str, example: str, schemes: tuple[str, ...]) -> None:
    try:
        parts = urlsplit(text)
        _ = parts.port
    except ValueError:
        raise _not_like(example) from None
    if not parts.scheme.startswith(schemes):
        raise _not_like(example)
