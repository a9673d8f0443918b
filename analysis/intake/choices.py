from dataclasses import dataclass, field

NO_FILE = "none"
EVERY = "all"


@dataclass
class Choices:
    """What a person has decided about an intake, on its preview or by options. Lines are text."""

    readings: dict[str, str] = field(default_factory=dict)  # by heading
    version_of: int | None = None  # an earlier sheet; 0 for none; None for the likeliest
    ticks: dict[str, bool] = field(default_factory=dict)  # by line: whether the row is used
    pairs: dict[str, str] = field(default_factory=dict)  # by line: a token, or NO_FILE
    # Each of these lists tokens, or holds EVERY.
    merges: list[str] = field(default_factory=list)
    overwrite: list[str] = field(default_factory=list)
    remove_rows: list[str] = field(default_factory=list)
    remove_films: list[str] = field(default_factory=list)


def is_chosen(chosen: list[str], *tokens: str) -> bool:
    return not {EVERY, *tokens}.isdisjoint(chosen)
