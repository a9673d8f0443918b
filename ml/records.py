"""Dataclasses from stored mappings."""

from collections.abc import Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from _typeshed import DataclassInstance


def from_mapping[T: DataclassInstance](kind: type[T], stored: Mapping[str, Any]) -> T:
    """A field that was not stored takes its default, and one that has since gone is passed over."""
    return kind(
        **{field.name: stored[field.name] for field in fields(kind) if field.name in stored}
    )
