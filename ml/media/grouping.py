"""Which of a row of signals belong together, by their sound."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from ml.arrays import Mask
from ml.media.comparison import Relation, Signal, compare, is_stereo
from ml.media.mixing import USUAL_ORDER

FILM_ORDER = ("FL", "FC", "FR", "SL", "SR", "LFE")
DOMINANT = 2.0  # times another speaker's power, for a centre whose dialogue both carry
SPARE = 1e-5  # of the loudest signal's power: dither, on a stream that nobody used
_AT_ONCE = {Relation.OVERLAPS, Relation.TALKS_OVER}  # these leave both readings open


class Group(NamedTuple):
    """Neighbouring signals that make one track."""

    start: int
    speakers: tuple[str, ...]
    is_alternative: bool = False

    @classmethod
    def of(cls, start: int, size: int, is_alternative: bool = False) -> Group:
        return cls(start, USUAL_ORDER.get(size, ("NONE",) * size), is_alternative)

    @property
    def members(self) -> range:
        return range(self.start, self.start + len(self.speakers))


class Grouper:
    def __init__(self, signals: Sequence[Signal], stored: Sequence[Group]) -> None:
        """`stored` has a group for each stream, with the speakers that the file names."""
        self._signals = signals
        self._stored = stored
        self._names = [name for stream in stored for name in stream.speakers]
        loudest = max(signal.power for signal in signals)
        self._audible = [signal.power > SPARE * loudest for signal in signals]
        self._relation = cache(lambda one, other: compare(signals[one], signals[other]))

    def groups(self) -> list[Group]:
        """Silent spares are in none."""
        if not any(self._audible):
            return list(self._stored)
        found: list[Group] = []
        at = 0
        while at < len(self._signals):
            surround = (
                self._labelled(at)
                or self._without_bass(at)
                or self._surround(at)
                or self._three_fronts(at)
            )
            groups = [surround] if surround else self._pair(at)
            found += [g for g in groups if any(self._audible[n] for n in g.members)]
            at = max(group.members.stop for group in groups if not group.is_alternative)
        is_one_stream = len(self._stored) == 1 and len(self._signals) > 2
        return self._within_stream(found) if is_one_stream else found

    def _speech(self, at: int) -> int:
        signal = self._signals[at]
        return int(signal.speech.sum()) if self._audible[at] and signal.speaks else 0

    def _labelled(self, at: int) -> Group | None:
        """One stream's labels prove nothing: FFmpeg makes them up from the number of signals."""
        for size in (8, 6, 5):
            names = tuple(self._names[at : at + size])
            if len(set(names) - {"NONE"}) == size and len(self._stored) > 1:
                return Group(at, names)
        return None

    def _without_bass(self, at: int) -> Group | None:
        """5.0 has no LFE to know it by, so its centre must plainly lead the dialogue."""
        five, left = range(at, at + 5), len(self._signals) - at - 5
        if left < 0 or any(self._may_be_bass(n) for n in five):
            return None
        for order in (USUAL_ORDER[5], FILM_ORDER[:5]):
            centre = at + order.index("FC")
            if self._speech(centre) and all(self._leads(centre, n) for n in five if n != centre):
                sixth = five.stop
                is_lfe = left and order == FILM_ORDER[:5] and self._may_be_bass(sixth)
                is_surround = 0 < left < 5 and self._audible[sixth] and not self._speech(sixth)
                return None if is_lfe or is_surround else Group(at, order)
        return None

    def _may_be_bass(self, at: int) -> bool:
        return not self._audible[at] or self._signals[at].is_bass

    def _leads(self, centre: int, other: int) -> bool:
        if self._speech(other) < 0.5 * self._speech(centre):
            return not self._rivals(centre, other)
        return self._echoes(centre, other)

    def _echoes(self, centre: int, other: int) -> bool:
        """Whether the other has the centre's dialogue, but so faintly that some may be lost."""
        lines = self._signals[centre].speech & self._signals[other].speech
        is_fainter = self._power_ratio(centre, other, lines) > DOMINANT
        return (
            bool(lines.sum() > 0.7 * self._speech(other))
            and (is_fainter or self._stands_out(centre, other))  # loud music may make up for it
            and self._relation(centre, other) in (Relation.SAME, Relation.ADDS, Relation.OVERLAPS)
        )

    def _power_ratio(self, one: int, other: int, frames: Mask) -> float:
        ours, theirs = (self._signals[n].energy_during(frames) for n in (one, other))
        return ours / theirs if theirs else 0

    def _surround(self, at: int) -> Group | None:
        if at + 6 > len(self._signals):
            return None
        for order in (USUAL_ORDER[6], FILM_ORDER):
            where = {name: at + number for number, name in enumerate(order)}
            centre, bass, fronts = where["FC"], where["LFE"], (where["FL"], where["FR"])
            looks_it = (
                order is not FILM_ORDER
                and all(self._audible[n] for n in where.values() if n != bass)
                and self._may_be_bass(bass)
            )
            sounds_it = looks_it or (
                self._speech(bass) < 0.5 * self._speech(centre)
                and all(self._leads(centre, n) for n in fronts)
            )
            others = [n for n in where.values() if n not in (centre, bass) and self._audible[n]]
            if sounds_it and not any(self._rivals(centre, other) for other in others):
                rest = range(at + 6, len(self._signals))
                has_backs = order is not FILM_ORDER and len(rest) == 2
                if has_backs and all(self._audible[n] and not self._speech(n) for n in rest):
                    return Group.of(at, 8)
                return Group(at, order)
        return None

    def _three_fronts(self, at: int) -> Group | None:
        """Left, right and centre, whose sides would otherwise pass for the film's stereo mix."""
        three, following = range(at, at + 3), at + 3
        if following > len(self._signals) or not all(self._audible[n] for n in three):
            return None
        for order in (USUAL_ORDER[5][:3], FILM_ORDER[:3]):
            centre = at + order.index("FC")
            sides = [n for n in three if n != centre]
            if self._speech(centre) and all(
                self._stands_out(centre, n) and self._echoes(centre, n) for n in sides
            ):
                is_half_a_pair = (
                    following < len(self._signals)
                    and not self._leads(centre, following)
                    and self._relation(centre, following) is Relation.SAME
                )
                return None if is_half_a_pair else Group(at, order)
        return None

    def _stands_out(self, centre: int, other: int) -> bool:
        """In their lines more than in their pauses, which a louder copy of a mix does not."""
        ours, theirs = self._signals[centre].speech, self._signals[other].speech
        lines, pauses = (self._power_ratio(centre, other, f) for f in (ours & theirs, ~ours))
        return bool(self._speech(other) and pauses) and lines > DOMINANT * pauses

    def _rivals(self, centre: int, other: int) -> bool:
        """A crowd or a radio may speak from another speaker, but not for most of the film."""
        return (
            self._speech(other) > 0.4 * self._speech(centre)
            and self._relation(centre, other) is Relation.CLASHES
        )

    def _pair(self, at: int) -> list[Group]:
        """The next two signals together or apart, and the other way too if that may be right."""
        first = Group.of(at, 1)
        if at + 1 == len(self._signals):
            return [first]
        is_stream = any(stream.members == range(at, at + 2) for stream in self._stored)
        is_said = is_stream or self._names[at : at + 2] in (["FL", "FR"], ["DL", "DR"])
        if not (self._audible[at] and self._audible[at + 1]):
            return [Group.of(at, 2)] if is_said else [first]
        relation = self._relation(at, at + 1)
        if relation is Relation.SAME:
            return [Group.of(at, 2)]
        if relation is Relation.CLASHES:
            return [first, Group.of(at + 1, 1)] if is_said else [first]
        sounds_it = relation not in _AT_ONCE and is_stereo(
            self._signals[at], self._signals[at + 1], relation
        )
        if is_said and sounds_it:
            return [Group.of(at, 2)]
        is_apart = relation is Relation.TALKS_OVER or (
            relation is Relation.ADDS and not (is_said or sounds_it)
        )
        sides = [Group.of(n, 1, not is_apart) for n in (at, at + 1)]
        return [*sides, Group.of(at, 2, is_apart)]

    def _within_stream(self, found: list[Group]) -> list[Group]:
        """A stream stays whole unless its parts hold different programmes."""
        (whole,) = self._stored
        parts = [group for group in found if not group.is_alternative]
        if len(parts) == 1 and len(parts[0].speakers) > 2:
            return [whole] if parts[0] == Group.of(0, len(self._signals)) else parts
        spoken = {group: max(group.members, key=self._speech) for group in parts}
        spoken = {group: at for group, at in spoken.items() if self._speech(at)}
        relations = {self._relation(*pair) for pair in combinations(spoken.values(), 2)}
        mixes = [
            group
            for group in spoken
            if len(group.speakers) > 2 or sum(bool(self._speech(n)) for n in group.members) == 2
        ]
        loses_speech = any(self._names[at] == "LFE" for at in spoken.values())
        is_described = Relation.ADDS in relations and len(mixes) > 1
        loses_centre = any(group.start and len(group.speakers) > 2 for group in spoken)
        if Relation.CLASHES in relations or is_described or loses_speech or loses_centre:
            return found
        if relations <= {Relation.SAME} and parts == found:
            return [whole]
        if Relation.TALKS_OVER in relations or (Relation.OVERLAPS in relations and len(mixes) > 1):
            return [*found, whole._replace(is_alternative=True)]
        return [whole, *(group._replace(is_alternative=True) for group in found)]
