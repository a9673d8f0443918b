"""What can be averaged over titles. To offer another figure, add a row to `MEASURES`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

import numpy as np
from django.utils.translation import gettext, gettext_noop

from analysis.dashboards.catalogue import FEMALE, MALE, Catalogue
from ml.arrays import Floats
from ml.statistics import Estimate

BALANCED = (0.4, 0.6)  # the women's share

type Parts = tuple[Floats, Floats]


class Quantity(Enum):
    """How a figure is written, how a change in it is written, and the title of its axis."""

    PERCENT = gettext_noop("{number}%"), gettext_noop("{number} points"), "{name}"
    NUMBER = "{number}", "{number}", "{name}"
    SECONDS = (*[gettext_noop("{number} seconds")] * 2, gettext_noop("{name}, in seconds"))
    MINUTES = (*[gettext_noop("{number} minutes")] * 2, gettext_noop("{name}, in minutes"))

    def __init__(self, figure: str, change: str, axis: str) -> None:
        self.figure, self.change, self.axis = figure, change, axis


@dataclass(frozen=True)
class Measure:
    """A film has a part and a whole. A series' figure is the sum of one over that of the other."""

    english_name: str
    english_subject: str  # as it stands inside a sentence
    paths: tuple[str, ...]  # from `Movie`
    parts: Callable[..., Parts] = lambda value: (value, np.ones(len(value)))  # takes those columns
    quantity: Quantity = Quantity.PERCENT
    is_yes_or_no: bool = False
    of_title: Callable[[Floats], Floats] = lambda value: value
    even: float | None = None  # its value where women and men are equal

    def read(self, catalogue: Catalogue) -> Parts:
        """The whole is 0 for a film that lacks the figure."""
        catalogue.load(*self.paths)
        part, whole = self.parts(*(catalogue[path] for path in self.paths))
        known = ~(np.isnan(part) | np.isnan(whole))
        return np.where(known, part, 0), np.where(known, whole, 0)

    @property
    def is_percent(self) -> bool:
        return self.quantity is Quantity.PERCENT

    @property
    def highest(self) -> float:
        return 1 if self.is_percent else np.inf

    @property
    def name(self) -> str:
        return gettext(self.english_name)

    @property
    def subject(self) -> str:
        return gettext(self.english_subject)

    @property
    def heading(self) -> str:
        if self is SHARE:
            return gettext("Women's share")
        return gettext("Percentage") if self.is_yes_or_no else gettext("Average")

    @property
    def axis_title(self) -> str:
        return gettext(self.quantity.axis).format(name=self.name)

    def write(self, value: float, digits: int = 1) -> str:
        return gettext(self.quantity.figure).format(number=self._number(value, digits))

    def write_briefly(self, value: float) -> str:
        return self.write(value, 0) if self.is_percent else self._number(value)

    def write_own(self, value: float) -> str:
        """One title's value."""
        if self.is_yes_or_no and value in (0, 1):  # a series may be between
            return gettext("yes") if value else gettext("no")
        return self.write(value, 0)

    def write_change(self, change: float, sign: str = "") -> str:
        return gettext(self.quantity.change).format(number=self._number(change, sign=sign))

    def ends(self, estimate: Estimate) -> dict[str, str]:
        """Of its margin, for a sentence with {low} and {high}."""
        return {"low": self.write(estimate.low or 0), "high": self.write(estimate.high or 0)}

    def ends_of_change(self, change: Estimate) -> dict[str, str]:
        low = self._number(change.low or 0, sign="+")
        return {"low": low, "high": self.write_change(change.high or 0, "+")}

    def write_margin(self, estimate: Estimate) -> str:
        if estimate.low is None:
            return ""
        return gettext("{low} to {high}").format(**self.ends(estimate))

    def _number(self, value: float, digits: int = 1, sign: str = "") -> str:
        return f"{100 * value if self.is_percent else value:{sign}z,.{digits}f}".replace("-", "−")


def _ratio(part: Floats, whole: Floats) -> Parts:
    return part, whole


def _minutes(seconds: Floats) -> Parts:
    return seconds / 60, np.ones(len(seconds))


def _is_balanced(shares: Floats) -> Floats:
    return ((BALANCED[0] <= shares) & (shares <= BALANCED[1])).astype(float)


def _part_of_all(*seconds: Floats) -> Parts:
    return seconds[0], np.sum(seconds, axis=0)


def _of(*names: str) -> tuple[str, ...]:
    return tuple(f"figures__{name}" for name in names)


_TALK = ("among_women_seconds", "among_men_seconds", "mixed_seconds")
SHARE = Measure(
    gettext_noop("Women's share of speaking time"),
    gettext_noop("women's share of speaking time"),
    (FEMALE, MALE),
    _part_of_all,
    even=0.5,
)
MEASURES = {
    "share": SHARE,
    "balanced": Measure(
        gettext_noop("Titles that are balanced"),
        gettext_noop("the percentage of titles that are balanced"),
        (FEMALE, MALE),
        _part_of_all,
        is_yes_or_no=True,
        of_title=_is_balanced,
    ),
    "woman_leads": Measure(
        gettext_noop("Titles in which a woman speaks most"),
        gettext_noop("the percentage of titles in which a woman speaks most"),
        _of("lead_label=female"),
        is_yes_or_no=True,
        even=0.5,
    ),
    "share_without_lead": Measure(
        gettext_noop("Women's share without whoever speaks most"),
        gettext_noop("women's share without whoever speaks most"),
        _of("share_without_lead"),
        even=0.5,
    ),
    "women_in_top_five": Measure(
        gettext_noop("Number of women among the five who speak most"),
        gettext_noop("the number of women among the five who speak most"),
        _of("women_in_top_five"),
        quantity=Quantity.NUMBER,
        even=2.5,
    ),
    "women_over_a_minute": Measure(
        gettext_noop("Number of women who speak for over a minute"),
        gettext_noop("the number of women who speak for over a minute"),
        _of("women_over_a_minute"),
        quantity=Quantity.NUMBER,
    ),
    "men_over_a_minute": Measure(
        gettext_noop("Number of men who speak for over a minute"),
        gettext_noop("the number of men who speak for over a minute"),
        _of("men_over_a_minute"),
        quantity=Quantity.NUMBER,
    ),
    "among_women": Measure(
        gettext_noop("Part of conversation that is among women"),
        gettext_noop("the part of conversation that is among women"),
        _of(*_TALK),
        _part_of_all,
    ),
    "among_men": Measure(
        gettext_noop("Part of conversation that is among men"),
        gettext_noop("the part of conversation that is among men"),
        _of(*_TALK[1:], _TALK[0]),
        _part_of_all,
    ),
    "bechdel": Measure(
        gettext_noop("Titles that pass the Bechdel test, of those judged"),
        gettext_noop("the percentage of titles that pass the Bechdel test, of those judged"),
        _of("bechdel=passes", "bechdel=fails"),
        _part_of_all,
        is_yes_or_no=True,
    ),
    "woman_first": Measure(
        gettext_noop("Titles in which a woman speaks first"),
        gettext_noop("the percentage of titles in which a woman speaks first"),
        _of("first_voice=female"),
        is_yes_or_no=True,
        even=0.5,
    ),
    "female_turns": Measure(
        gettext_noop("Number of women's turns to speak"),
        gettext_noop("the number of women's turns to speak"),
        _of("female_turns"),
        quantity=Quantity.NUMBER,
    ),
    "male_turns": Measure(
        gettext_noop("Number of men's turns to speak"),
        gettext_noop("the number of men's turns to speak"),
        _of("male_turns"),
        quantity=Quantity.NUMBER,
    ),
    "female_turn": Measure(
        gettext_noop("Length of a woman's turn"),
        gettext_noop("the length of a woman's turn"),
        _of("female_seconds", "female_turns"),
        _ratio,
        Quantity.SECONDS,
    ),
    "male_turn": Measure(
        gettext_noop("Length of a man's turn"),
        gettext_noop("the length of a man's turn"),
        _of("male_seconds", "male_turns"),
        _ratio,
        Quantity.SECONDS,
    ),
    "longest": Measure(
        gettext_noop("Longest time without a woman's voice"),
        gettext_noop("the longest time without a woman's voice"),
        _of("longest_without_female"),
        _minutes,
        Quantity.MINUTES,
    ),
    "singing": Measure(
        gettext_noop("Time spent singing"),
        gettext_noop("the time spent singing"),
        _of("singing_seconds"),
        _minutes,
        Quantity.MINUTES,
    ),
}
