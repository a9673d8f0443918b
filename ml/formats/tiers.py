"""Decides which tiers of a TextGrid or an ELAN file say who speaks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from ml.errors import InputError
from ml.formats.cells import is_code, labels_of_names, parse_label
from ml.formats.rows import LABEL_ADVICE, NO_TEXT, Row, refuse_too_many, unknown_label
from ml.segments import GENDERS, SPEECH_LABELS, Label
from ml.timeline import covered, pieces
from ml.translation import gettext

MAX_TIERS = 200
_MOST_CODES = 12  # a tier with more different texts is a transcript
_HEADING = re.compile(
    r"gender|(?<![a-z])(sexe?|geschlecht|labels?|voices?|speakers?)(?![a-z])", re.I
)


class Interval(NamedTuple):
    start: float
    end: float
    text: str


class Tier(NamedTuple):
    name: str
    intervals: list[Interval]
    untimed: tuple[str, ...] = ()
    empty_is_gap: bool = True  # in ELAN an empty annotation still marks its time


class Evidence(IntEnum):
    """That a tier is about voices."""

    NONE = 0
    CODES = 1  # an M may as well be a medium shot
    WORDS = 2
    NAME = 3


@dataclass(frozen=True)
class _Reading:
    tier: Tier
    rows: list[Row]
    evidence: Evidence
    is_one_label: bool  # the tier's name is the label of all that it marks

    @cached_property
    def gendered(self) -> list[Row]:
        return [row for row in self.rows if row.label in GENDERS]

    @property
    def has_both_genders(self) -> bool:
        """Then it is not one speaker's tier."""
        return len({row.label for row in self.gendered}) > 1


def rows_of_tiers(tiers: list[Tier]) -> list[Row]:
    """Every tier's rows. Those of transcripts and of other coding schemes get no label."""
    if len(tiers) > MAX_TIERS:
        raise InputError(
            gettext("The file has more tiers than the limit of {limit}.").format(limit=MAX_TIERS)
        )
    refuse_too_many(sum(len(tier.intervals) for tier in tiers))
    named = labels_of_names([tier.name for tier in tiers])
    readings = [_read(tier, named[tier.name], len(tiers) == 1) for tier in tiers]
    candidates = [reading for reading in readings if reading.evidence]
    rows = []
    for reading in readings:
        others = [other for other in candidates if other is not reading]
        if not candidates:
            doubt = gettext("no tier holds labels or is named after one. {advice}").format(
                advice=LABEL_ADVICE
            )
            rows += [replace(row, label=None, doubt=doubt) for row in reading.rows]
        elif not reading.evidence or any(_outranks(other, reading) for other in others):
            rows += [replace(row, label=None, doubt="") for row in reading.rows]
        elif reading.tier.untimed:
            name, text = reading.tier.name, reading.tier.untimed[0]
            raise InputError(
                gettext('Tier "{name}": the label "{text}" has no times.').format(
                    name=name, text=text[:40]
                )
            )
        elif doubt := next(filter(None, (_doubt(other, reading) for other in others)), ""):
            doubt += " " + gettext("Remove any tier that is not about the voices.")
            rows += [replace(row, doubt=doubt) if row.label else row for row in reading.rows]
        else:
            rows += reading.rows
    return rows


def _read(tier: Tier, own: Label | None, is_alone: bool) -> _Reading:
    texts = [text for text in (*(i.text for i in tier.intervals), *tier.untimed) if text]
    labels = [text for text in texts if parse_label(text)]
    holds_labels = 2 * len(labels) >= len(texts) and (bool(texts) or (is_alone and not own))
    # "m" in a tier named female is a murmur, but in one named speech it is a man.
    is_one_label = bool(own) and (own != Label.SPEECH or not holds_labels)
    if is_one_label:
        evidence = Evidence.CODES if is_code(tier.name) else Evidence.NAME
    elif not holds_labels:
        evidence = Evidence.NONE
    elif own or _HEADING.search(tier.name):
        evidence = Evidence.NAME
    else:
        evidence = Evidence.CODES if all(map(is_code, labels)) else Evidence.WORDS
    is_coded = holds_labels or len(set(texts)) <= min(_MOST_CODES, len(texts) // 2)
    rows = list(_rows(tier, own if is_one_label else None, is_coded))
    return _Reading(tier, rows, evidence, is_one_label)


def _rows(tier: Tier, own: Label | None, is_coded: bool) -> Iterator[Row]:
    for start, end, text in tier.intervals:
        if start < 0 and end <= 0:
            continue  # before the sound begins
        label, doubt = parse_label(text), ""
        source = gettext("Tier {name}: {text}").format(name=tier.name, text=text or NO_TEXT)
        if not text and (tier.empty_is_gap or (is_coded and not own)):
            label = Label.NONE
        elif own:
            if label is None or label in SPEECH_LABELS or not is_coded:
                source, label = gettext("Tier {name}").format(name=tier.name), own
        elif not is_coded:
            source = gettext("Tier {name}").format(name=tier.name)
        elif not label:
            doubt = unknown_label(text)
        yield Row(
            gettext('Tier "{name}" at {start:g} s').format(name=tier.name, start=start),
            max(start, 0),
            end,
            source,
            label,
            doubt,
        )


def _outranks(other: _Reading, reading: _Reading) -> bool:
    """Whether `other` shows that `reading` is about something else."""
    if other.evidence <= reading.evidence:
        return False
    if other.evidence == Evidence.NAME and not other.is_one_label and other.gendered:
        return bool(reading.gendered) or _has_other_codes(reading)
    most = 0 if reading.evidence == Evidence.CODES else 0.5
    return _has_other_codes(reading) or _opposed(other, reading) > most


def _has_other_codes(reading: _Reading) -> bool:
    return reading.evidence == Evidence.CODES and any(row.doubt for row in reading.rows)


def _doubt(other: _Reading, reading: _Reading) -> str:
    """Why `other` leaves it open whether `reading` is about voices."""
    if not (other.gendered and reading.gendered):
        return ""
    is_letters = reading.evidence == Evidence.CODES
    if other.evidence > reading.evidence and is_letters:
        return gettext('this tier has only letters, where the tier "{name}" has words.').format(
            name=other.tier.name
        )
    # Two speakers' tiers overlap now and then. Tiers named female and male may do so freely.
    if other.evidence != reading.evidence or (other.is_one_label and reading.is_one_label):
        return ""
    most = 0 if is_letters and other.has_both_genders != reading.has_both_genders else 0.5
    if _opposed(other, reading) > most:
        return gettext('the tier "{name}" gives this time another gender.').format(
            name=other.tier.name
        )
    return ""


def _opposed(other: _Reading, reading: _Reading) -> float:
    """Of the time that `reading` gives a gender, the share that `other` gives the opposite one."""
    ours, theirs = reading.gendered, other.gendered
    if not (ours and theirs):
        return 0
    middles, lengths = pieces((row.start, row.end) for row in ours + theirs)
    (women, men), (their_women, their_men) = (
        [covered(((r.start, r.end) for r in rows if r.label == g), middles) for g in GENDERS]
        for rows in (ours, theirs)
    )
    opposed = lengths[(women & their_men) | (men & their_women)].sum()
    return float(opposed and opposed / lengths[women | men].sum())
