"""ELAN's EAF."""

from xml.etree.ElementTree import Element

from ml.errors import InputError
from ml.formats.text import parse_xml
from ml.formats.tiers import Interval, Tier
from ml.timeline import Span
from ml.translation import gettext

_DEEPEST_TIER = 50


def read_eaf(text: str) -> list[Tier]:
    document = parse_xml(text)
    # The first medium is the master, and annotation may begin some way into it.
    medium = document.find(".//MEDIA_DESCRIPTOR")
    origin = _seconds("0" if medium is None else medium.get("TIME_ORIGIN") or "0")
    times = {
        slot.get("TIME_SLOT_ID"): origin + _seconds(slot.attrib["TIME_VALUE"])
        for slot in document.iterfind(".//TIME_SLOT[@TIME_VALUE]")
    }
    notes = {note.get("ANNOTATION_ID"): note for note in document.iterfind("TIER/ANNOTATION/*")}

    def span(note: Element) -> Span | None:
        """A dependent tier's annotations have no times, and point to one that has."""
        for _ in range(_DEEPEST_TIER):
            if "ANNOTATION_REF" in note.attrib:
                note = notes.get(note.attrib["ANNOTATION_REF"], note)
        first, last = note.get("TIME_SLOT_REF1"), note.get("TIME_SLOT_REF2")
        return (times[first], times[last]) if first in times and last in times else None

    tiers = []
    for tier in document.iter("TIER"):
        found = [
            (span(note), (note.findtext("ANNOTATION_VALUE") or "").strip())
            for note in tier.iterfind("ANNOTATION/*")
        ]
        intervals = [Interval(*at, value) for at, value in found if at]
        untimed = tuple(value for at, value in found if not at)
        tiers.append(Tier(tier.get("TIER_ID", ""), intervals, untimed, empty_is_gap=False))
    return tiers


def _seconds(milliseconds: str) -> float:
    try:
        return int(milliseconds) / 1000
    except (ValueError, OverflowError) as error:
        raise InputError(
            gettext('The ELAN file is damaged: "{milliseconds}" is no time.').format(
                milliseconds=milliseconds[:40]
            )
        ) from error
