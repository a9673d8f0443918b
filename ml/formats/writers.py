"""Writes segments for other tools. `ml.formats.labels` reads all of these back."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement

from ml.segments import SPEECH_LABELS, Label, Segment
from ml.timeline import flattened
from ml.translation import gettext


def speech_only(segments: Sequence[Segment]) -> list[Segment]:
    """Predictions are exported without singing, so that their rows add up to speaking time."""
    return [segment for segment in segments if segment.label in SPEECH_LABELS]


def write_csv(segments: Sequence[Segment], name: str = "") -> str:
    rows = (f"{s.start:.3f},{s.end:.3f},{s.label},{s.confidence:.4f}\n" for s in segments)
    return "start,end,label,confidence\n" + "".join(rows)


def write_lines(lines: Sequence[Segment], name: str = "") -> str:
    """The CSV, with each line's voice in a last column."""
    voices = ["voice", *(line.voice_name for line in lines)]
    rows = zip(write_csv(lines).splitlines(), voices, strict=True)
    return "".join(f"{row},{voice}\n" for row, voice in rows)


def write_rttm(segments: Sequence[Segment], name: str) -> str:
    """Speech alone: to other tools every RTTM row is a speaker."""
    recording = re.sub(r"[^\w.-]", "_", name) or "film"
    return "".join(
        f"SPEAKER {recording} 1 {s.start:.3f} {s.duration:.3f} <NA> <NA> {s.label} <NA> <NA>\n"
        for s in segments
        if s.label in SPEECH_LABELS
    )


def write_audacity(segments: Sequence[Segment], name: str) -> str:
    return "".join(f"{s.start:.6f}\t{s.end:.6f}\t{s.label}\n" for s in segments)


def write_subrip(segments: Sequence[Segment], name: str) -> str:
    import pysrt

    return "\n".join(
        str(pysrt.SubRipItem(number, round(s.start * 1000), round(s.end * 1000), s.label.value))
        for number, s in enumerate(segments, 1)
    )


def write_textgrid(segments: Sequence[Segment], name: str) -> str:
    from praatio.utilities import textgrid_io

    # A tier holds no overlaps, and leaves its intervals of no speech empty.
    entries = [
        (s.start, s.end, s.label.value) for s in flattened(segments) if s.label != Label.NONE
    ]
    span = {
        "xmin": min((s.start for s in segments), default=0),
        "xmax": max((s.end for s in segments), default=1),
    }
    tier = {"class": "IntervalTier", "name": "voices", "entries": entries, **span}
    return textgrid_io.getTextgridAsStr({"tiers": [tier], **span}, "long_textgrid", True)


def write_eaf(segments: Sequence[Segment], name: str) -> str:
    about = {
        "AUTHOR": "MediaGender",
        "DATE": "1970-01-01T00:00:00Z",
        "FORMAT": "3.0",
        "VERSION": "3.0",
    }
    about["xmlns:xsi"] = "http://www.w3.org/2001/XMLSchema-instance"
    about["xsi:noNamespaceSchemaLocation"] = "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
    document = ElementTree.Element("ANNOTATION_DOCUMENT", about)
    SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    times = SubElement(document, "TIME_ORDER")
    tier = SubElement(document, "TIER", LINGUISTIC_TYPE_REF="label", TIER_ID="voices")
    for number, segment in enumerate(flattened(segments), 1):
        slots = {}
        for side, time in ((1, segment.start), (2, segment.end)):
            slot = slots[f"TIME_SLOT_REF{side}"] = f"ts{2 * number - 2 + side}"
            SubElement(times, "TIME_SLOT", TIME_SLOT_ID=slot, TIME_VALUE=str(round(time * 1000)))
        note = SubElement(
            SubElement(tier, "ANNOTATION"),
            "ALIGNABLE_ANNOTATION",
            slots,
            ANNOTATION_ID=f"a{number}",
        )
        SubElement(note, "ANNOTATION_VALUE").text = segment.label.value
    SubElement(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="label", TIME_ALIGNABLE="true")
    ElementTree.indent(document)
    return ElementTree.tostring(document, "UTF-8", xml_declaration=True).decode()


class Format(NamedTuple):
    title: str
    write: Callable[[Sequence[Segment], str], str]


FORMATS = {  # by file extension
    "csv": Format("CSV", write_csv),
    "rttm": Format("RTTM", write_rttm),
    "TextGrid": Format("Praat TextGrid", write_textgrid),
    "eaf": Format("ELAN", write_eaf),
    "txt": Format(gettext("Audacity labels"), write_audacity),
    "srt": Format("SubRip", write_subrip),
}
AUTOMATIC_FORMATS = FORMATS | {"csv": Format("CSV", write_lines)}  # for what the model found
