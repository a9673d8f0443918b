"""Broadcasters' subtitles, through ttconv: TTML, EBU-STL and SCC."""

import logging
import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction
from itertools import batched
from xml.etree.ElementTree import Element, ElementTree, SubElement

from ttconv import model
from ttconv.imsc import attributes, namespaces
from ttconv.imsc import reader as ttml_reader
from ttconv.scc import reader as scc_reader
from ttconv.stl.datafile import DataFile
from ttconv.time_code import FPS_29_97, SmpteTimeCode

from ml.cues import Cue, refuse_too_many_cues
from ml.errors import InputError
from ml.formats.cells import parse_time
from ml.formats.text import parse_xml
from ml.translation import gettext

LONGEST_OPEN_CUE = 10  # s that a cue with no end may last
LEADER = 120  # s before a programme's start in which a title card may stand
_STL_HEADER, _STL_BLOCK = 1024, 128  # bytes

logging.getLogger("ttconv").setLevel(logging.CRITICAL)  # it reports every cue's styling


def is_stl(data: bytes) -> bool:
    return bool(re.match(rb"...STL\d\d\.01", data))


def read_stl(data: bytes) -> list[Cue]:
    if len(data) < _STL_HEADER or len(data) % _STL_BLOCK:
        raise InputError(gettext("The EBU-STL file is cut short."))
    refuse_too_many_cues((len(data) - _STL_HEADER) // _STL_BLOCK)
    file = DataFile(data[:_STL_HEADER])
    for block in batched(data[_STL_HEADER:], _STL_BLOCK, strict=True):
        if not block[15]:  # the flag of a translator's comment
            file.process_tti_block(bytes(block))

    def seconds(hours: int, minutes: int = 0, whole: int = 0, frames: int = 0) -> float:
        return float(SmpteTimeCode(hours, minutes, whole, frames, file.get_fps()).to_seconds())

    stated = re.findall(rb"\d\d", file.gsi.TCP)
    start = seconds(*map(int, stated)) if len(stated) == 4 else 0
    return from_programme_start(_cues(file.get_document()), seconds(1), start)


def read_scc(text: str) -> list[Cue]:
    # ttconv passes over a line unless exactly one tab follows its timecode.
    lines = re.findall(r"^[ \t]*(\d\d:\d\d:\d\d[:;.,]\d\d)[ \t]+(.*)", text, re.M)
    refuse_too_many_cues(len(lines) // 2)
    document = scc_reader.to_model("\n".join(f"{at}\t{' '.join(w.split())}" for at, w in lines))
    drops_frames = any(at[8] != ":" for at, _ in lines)
    hour = SmpteTimeCode(1, 0, 0, 0, FPS_29_97, drops_frames).to_seconds()
    return from_programme_start(_cues(document), float(hour))


def read_ttml(text: str) -> list[Cue]:
    root = parse_xml(text)
    refuse_too_many_cues(len(root.findall(".//{*}p")))
    clock = _clock(root)
    body = root.find("{*}body")
    if body is None or not any({"begin", "end", "dur"} & set(e.attrib) for e in body.iter()):
        return []
    document = Element(f"{{{namespaces.TTML}}}tt")
    _copy_timed_text(body, document, "body", clock)
    cues = _cues(ttml_reader.to_model(ElementTree(document)))
    if clock.time_base is not attributes.TimeBase.smpte:
        return cues
    stated = root.findtext(".//{*}documentStartOfProgramme") or "0s"
    return from_programme_start(cues, _time("01:00:00:00", clock), _time(stated, clock))


def from_programme_start(cues: list[Cue], hour: float, stated: float = 0) -> list[Cue]:
    """Timecodes begin at a whole hour, mostly 10 or 1, unless the file states its start."""
    starts = sorted(cue.start for cue in cues)
    # A title card often stands at zero, an hour or more before everything else.
    later = [start for start in starts if start > LEADER]
    first = later[0] if later and later[0] > hour - LEADER else 0
    is_stated = stated and starts and starts[-1] >= stated and first < stated + hour
    origin = stated if is_stated else (first + LEADER) // hour * hour
    return [cue._replace(start=cue.start - origin, end=cue.end - origin) for cue in cues]


def _clock(root: Element) -> attributes.TemporalAttributeParsingContext:
    # The drafts of TTML had other namespaces.
    named = {f"{{{namespaces.TTP}}}{_local(key)}": value for key, value in root.attrib.items()}
    settings = Element("tt", named)
    return attributes.TemporalAttributeParsingContext(
        attributes.FrameRateAttribute.extract(settings),
        attributes.TickRateAttribute.extract(settings),
        attributes.TimeBaseAttribute.extract(settings),
        attributes.DropModeAttribute.extract(settings),
    )


def _time(text: str, clock: attributes.TemporalAttributeParsingContext) -> float:
    """ttconv would take a time that it cannot read for none at all."""
    in_frames = re.sub(r"^(\d+:\d\d:\d\d)[:;](\d+)(\.\d+)?$", r"\1:\2", text.strip())
    try:
        return float(attributes.parse_time_expression(clock, in_frames))
    except ValueError:
        if (seconds := parse_time(text.strip())) is not None:
            return seconds
    raise InputError(
        gettext('The time "{text}" cannot be read. Write it as 00:01:02.500.').format(
            text=text[:40]
        )
    )


def _copy_timed_text(
    source: Element, parent: Element, tag: str, clock: attributes.TemporalAttributeParsingContext
) -> None:
    """Copies times and text alone, as valid TTML. ttconv drops whatever is not."""
    times = {key: source.attrib[key] for key in ("begin", "end", "dur") if key in source.attrib}
    seconds: dict[str, str] = {key: f"{_time(value, clock):.6f}s" for key, value in times.items()}
    inner_tag = "span" if tag in ("p", "span") else "div"
    # ttconv ends a parallel container too early unless it begins at 0, so each gets a wrapper.
    outer = SubElement(parent, f"{{{namespaces.TTML}}}{tag}", seconds, timeContainer="seq")
    order = source.get("timeContainer", "par")
    copy = SubElement(outer, f"{{{namespaces.TTML}}}{inner_tag}", timeContainer=order)
    copy.text = source.text
    for child in source:
        name = _local(child.tag)
        ruby = next((value for key, value in child.attrib.items() if _local(key) == "ruby"), "")
        if name in ("metadata", "set", "desc") or ruby in ("text", "textContainer", "delimiter"):
            SubElement(copy, "unspoken")
        elif inner_tag == "div":
            _copy_timed_text(child, copy, "p" if name == "p" else "div", clock)
        elif name == "br":
            SubElement(copy, f"{{{namespaces.TTML}}}br")
        else:
            _copy_timed_text(child, copy, "span", clock)
        copy[-1].tail = child.tail


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _cues(document: model.ContentDocument) -> list[Cue]:
    """A cue for each paragraph, or for each of its parts that are shown at different times."""
    cues: list[Cue] = []
    paragraph, space = None, ""
    body = document.get_body()
    for within, run in _runs(body, Fraction(0), math.inf, None) if body else ():
        if not run.text.strip():
            space += run.text
        elif run.start < run.end:
            if within is paragraph and run.start < cues[-1].end and cues[-1].start < run.end:
                last = cues.pop()
                text = last.text + space + run.text
                run = Cue(min(last.start, run.start), max(last.end, run.end), text)
            cues.append(run)
            paragraph, space = within, ""
    starts = [*sorted(cue.start for cue in cues), math.inf]

    def end(cue: Cue) -> float:
        following = starts[bisect_right(starts, cue.start)]
        return cue.end if cue.end < math.inf else min(following, cue.start + LONGEST_OPEN_CUE)

    return [Cue.from_markup(cue.start, end(cue), cue.text) for cue in cues]


def _runs(
    element: model.ContentElement, origin: Fraction, limit: float, paragraph: model.P | None
) -> Iterator[tuple[model.P | None, Cue]]:
    """Each piece of text with its paragraph. An element's times count from its parent's begin."""
    if isinstance(element, model.Text):
        yield paragraph, Cue(float(origin), limit, re.sub(r"\s+", " ", element.get_text()))
    elif isinstance(element, model.Br):
        yield paragraph, Cue(float(origin), limit, "\n")
    else:
        begin, end = origin + (element.get_begin() or 0), element.get_end()
        limit = limit if end is None else min(limit, float(origin + end))
        for child in element:
            yield from _runs(
                child, begin, limit, element if isinstance(element, model.P) else paragraph
            )
