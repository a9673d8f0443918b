"""Builds small subtitle and label files."""

import struct

KEY = "Where is the key?"


def ttml(body, settings="", namespace="ns/ttml", head=""):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<tt xmlns="http://www.w3.org/{namespace}"\n'
        f'xmlns:ttp="http://www.w3.org/{namespace}#parameter" {settings}>\n'
        f"<head>{head}</head><body>\n<div>{body}</div>\n</body></tt>"
    )


def stl(*blocks, start=b"00000000"):
    """Each block is its first and last timecode, its text, and whether it is a comment."""
    header = (b"850STL25.0110009".ljust(238) + b"%05d" % len(blocks)).ljust(256) + start
    return header.ljust(1024) + b"".join(
        struct.pack("<BH13B", 0, number, 255, 0, *first, *last, 20, 2, is_comment)
        + text.ljust(112, b"\x8f")
        for number, (first, last, text, is_comment) in enumerate(blocks)
    )


def scc(shown, cleared):
    """One pop-on caption that says "Hi"."""
    return f"Scenarist_SCC V1.0\n\n{shown}\t9420 9470 c8e9 942f\n\n{cleared}\t942c\n"


def ass(*events):
    lines = "".join(
        f"Dialogue: 0,{a},{b},Default,{who},0,0,0,,{text}\n" for a, b, who, text in events
    )
    return f"[Script Info]\nScriptType: v4.00+\n\n[Events]\n{lines}"


def textgrid(tiers, is_long=True):
    def field(name, value):
        return f"{name} = {value} " if is_long else str(value)

    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', ""]
    lines += [field("xmin", 0), field("xmax", 99), "<exists>", field("size", len(tiers))]
    for number, (name, intervals) in enumerate(tiers.items(), 1):
        lines += [f"item [{number}]:"] * is_long
        lines += [field("class", '"IntervalTier"'), field("name", f'"{name}"')]
        lines += [field("xmin", 0), field("xmax", 99), field("intervals: size", len(intervals))]
        for start, end, text in intervals:
            lines += [field("xmin", start), field("xmax", end), field("text", f'"{text}"')]
    return "\n".join(lines)


def eaf(tiers, origin=0):
    slots, body = [], ""
    for name, intervals in tiers.items():
        body += f'<TIER TIER_ID="{name}">\n'
        for start, end, text in intervals:
            slots += [start, end]
            body += (
                f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{len(slots)}" TIME_SLOT_REF1='
                f'"t{len(slots) - 2}" TIME_SLOT_REF2="t{len(slots) - 1}"><ANNOTATION_VALUE>{text}'
                "</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>\n"
            )
        body += "</TIER>\n"
    order = "".join(
        f'<TIME_SLOT TIME_SLOT_ID="t{number}" TIME_VALUE="{round(time * 1000)}"/>\n'
        for number, time in enumerate(slots)
    )
    return (
        f'<ANNOTATION_DOCUMENT><HEADER><MEDIA_DESCRIPTOR TIME_ORIGIN="{origin}"/></HEADER>\n'
        f"<TIME_ORDER>{order}</TIME_ORDER>{body}</ANNOTATION_DOCUMENT>"
    )


def rttm(*speakers):
    """A second for each speaker, one after another."""
    return "".join(
        f"SPEAKER film 1 {start} 1.0 <NA> <NA> {name} <NA> <NA>\n"
        for start, name in enumerate(speakers)
    )
