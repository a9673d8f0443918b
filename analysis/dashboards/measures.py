"""What can be averaged over titles. To offer another figure, add a row to `MEASURES`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analysis.dashboards.catalogue import FEMALE, MALE, Catalogue
from ml.arrays import Floats
from ml.statistics import Estimate

BALANCED = (0.4, 0.6)  # the women's share

type Parts = tuple[Floats, Floats]


@dataclass(frozen=True)
class Measure:
    """A film has a part and a whole. A series' figure is the sum of one over that of the other."""

    name: str
    paths: tuple[str, ...]  # from `Movie`
    parts: Callable[..., Parts] = lambda value: (value, np.ones(len(value)))  # takes those columns
    unit: str = "%"  # or the word after a number, if any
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
    def highest(self) -> float:
        return 1 if self.unit == "%" else np.inf

    @property
    def heading(self) -> str:
        return (
            "Women's share" if self is SHARE else "Percentage" if self.is_yes_or_no else "Average"
        )

    @property
    def subject(self) -> str:
        """To begin a sentence with."""
        if self.name.startswith("Women's"):
            return self.name
        start = "The percentage of" if self.is_yes_or_no else "The"
        return f"{start} {self.name[0].lower()}{self.name[1:]}"

    def write(self, value: float, digits: int = 1) -> str:
        if self.unit == "%":
            return f"{value:.{digits}%}"
        return f"{value:,.{digits}f} {self.unit}".strip()

    def write_own(self, value: float) -> str:
        """One title's value."""
        if self.is_yes_or_no and value in (0, 1):  # a series may be between
            return "yes" if value else "no"
        return self.write(value, 0)

    def write_margin(self, estimate: Estimate) -> str:
        if estimate.low is None or estimate.high is None:
            return ""
        return f"{self.write(estimate.low)} to {self.write(estimate.high)}"

    def write_change(self, change: float, sign: str = "") -> str:
        if self.unit == "%":
            return f"{100 * change:{sign}z.1f} points".replace("-", "−")
        return f"{change:{sign}z,.1f} {self.unit}".strip().replace("-", "−")

    def write_change_margin(self, change: Estimate, joint: str = "to") -> str:
        low, high = (self.write_change(end or 0, "+") for end in change[1:])
        return f"{low.split()[0]} {joint} {high}"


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
SHARE = Measure("Women's share of speaking time", (FEMALE, MALE), _part_of_all, even=0.5)
MEASURES = {
    "share": SHARE,
    "balanced": Measure(
        "Titles that are balanced",
        (FEMALE, MALE),
        _part_of_all,
        is_yes_or_no=True,
        of_title=_is_balanced,
    ),
    "woman_leads": Measure(
        "Titles in which a woman speaks most", _of("lead_label=female"), is_yes_or_no=True, even=0.5
    ),
    "share_without_lead": Measure(
        "Women's share without whoever speaks most", _of("share_without_lead"), even=0.5
    ),
    "women_in_top_five": Measure(
        "Number of women among the five who speak most", _of("women_in_top_five"), unit="", even=2.5
    ),
    "women_over_a_minute": Measure(
        "Number of women who speak for over a minute", _of("women_over_a_minute"), unit=""
    ),
    "men_over_a_minute": Measure(
        "Number of men who speak for over a minute", _of("men_over_a_minute"), unit=""
    ),
    "among_women": Measure("Part of conversation that is among women", _of(*_TALK), _part_of_all),
    "among_men": Measure(
        "Part of conversation that is among men", _of(*_TALK[1:], _TALK[0]), _part_of_all
    ),
    "bechdel": Measure(
        "Titles that pass the Bechdel test, of those judged",
        _of("bechdel=passes", "bechdel=fails"),
        _part_of_all,
        is_yes_or_no=True,
    ),
    "woman_first": Measure(
        "Titles in which a woman speaks first",
        _of("first_voice=female"),
        is_yes_or_no=True,
        even=0.5,
    ),
    "female_turns": Measure("Number of women's turns to speak", _of("female_turns"), unit=""),
    "male_turns": Measure("Number of men's turns to speak", _of("male_turns"), unit=""),
    "female_turn": Measure(
        "Length of a woman's turn", _of("female_seconds", "female_turns"), _ratio, "seconds"
    ),
    "male_turn": Measure(
        "Length of a man's turn", _of("male_seconds", "male_turns"), _ratio, "seconds"
    ),
    "longest": Measure(
        "Longest time without a woman's voice", _of("longest_without_female"), _minutes, "minutes"
    ),
    "singing": Measure("Time spent singing", _of("singing_seconds"), _minutes, "minutes"),
}
