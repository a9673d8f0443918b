"""Praat's TextGrid and ELAN's EAF: named tiers of intervals with text."""

from xml.etree import ElementTree

from praatio.utilities import errors, textgrid_io

from ml.errors import InputError
from ml.formats.cells import parse_label
from ml.formats.rows import LABEL_ADVICE, Row, label_in, row
from ml.segments import Label

Tier = tuple[str, list[tuple[float, float, str]]]


def read_textgrid(text: str) -> list[Row]:
    try:
        grid = textgrid_io.parseTextgridStr(text, includeEmptyIntervals=True)
        tiers = [
            (
                tier["name"],
                [(float(start), float(end), label) for start, end, label in tier["entries"]],
            )
            for tier in grid["tiers"]
            if tier["class"] == "IntervalTier"
        ]
    except (errors.PraatioException, LookupError, ValueError) as error:
        raise InputError("The TextGrid is damaged or cut short.") from error
    return _rows(tiers)


def read_eaf(text: str) -> list[Row]:
    try:
        document = ElementTree.fromstring(text)
        slots = document.iterfind(".//TIME_SLOT[@TIME_VALUE]")
        times = {slot.get("TIME_SLOT_ID"): int(slot.attrib["TIME_VALUE"]) / 1000 for slot in slots}
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"The ELAN file is damaged: {error}.") from error
    # A dependent tier's annotations have no times, and point to one that has.
    spans = {
        note.get("ANNOTATION_ID"): (times[first], times[last])
        for note in document.iter("ALIGNABLE_ANNOTATION")
        if (first := note.get("TIME_SLOT_REF1")) in times
        and (last := note.get("TIME_SLOT_REF2")) in times
    }
    tiers: list[Tier] = []
    for tier in document.iter("TIER"):
        name, intervals = tier.get("TIER_ID", ""), []
        for note in tier.iterfind("ANNOTATION/*"):
            value = note.findtext("ANNOTATION_VALUE") or ""
            if span := spans.get(note.get("ANNOTATION_REF") or note.get("ANNOTATION_ID")):
                spans[note.get("ANNOTATION_ID")] = span
                # In ELAN an empty annotation still marks its time, with the tier's name.
                intervals.append((*span, value or (name if parse_label(name) else "")))
            elif parse_label(value):
                raise InputError(f'Tier "{name}": the label "{value}" has no times.')
        tiers.append((name, intervals))
    return _rows(tiers)


def _rows(tiers: list[Tier]) -> list[Row]:
    """From the tiers that hold labels or are named after one. Transcripts are passed over."""
    rows = []
    for name, intervals in tiers:
        texts = [text for _, _, text in intervals if text.strip()]
        own = parse_label(name)
        holds_labels = 2 * sum(bool(parse_label(text)) for text in texts) >= len(texts)
        if not (own or holds_labels) or (not texts and len(tiers) > 1):
            continue
        for start, end, text in intervals:
            place = f'Tier "{name}" at {start:g} s'
            if not text.strip():
                label = Label.NONE
            else:
                label = own if own and not holds_labels else label_in(place, text.strip())
            rows.append(row(place, start, end, label))
    if not rows and any(intervals for _, intervals in tiers):
        raise InputError(f"No tier holds labels or is named after one. {LABEL_ADVICE}")
    return rows
