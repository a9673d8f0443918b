"""How far two people's labels agree, and settling where they do not."""

from dataclasses import dataclass

from analysis.labels.editing import create_set, rows_of
from analysis.models import AnnotationSet, User
from analysis.models.labels import AnnotationRow
from ml.scoring.agreement import cohens_kappa, labels_over
from ml.segments import Label, Segment


@dataclass(frozen=True)
class Comparison:
    """Two sets, over the first's rows."""

    first: AnnotationSet
    second: AnnotationSet
    pairs: list[tuple[AnnotationRow, Label]]

    @classmethod
    def of(cls, first: AnnotationSet, second: AnnotationSet) -> Comparison:
        rows = rows_of(first.annotations.all())
        outside = [
            Segment(start, end, Label.IGNORE)
            for start, end in ((-1, second.span_start), (second.span_end, 1e9))
        ]
        theirs = labels_over([row[:2] for row in rows], second.annotations.segments() + outside)
        return cls(first, second, list(zip(rows, theirs, strict=True)))

    @property
    def by_both(self) -> list[tuple[Label, Label]]:
        labels = ((Label(row.label), other) for row, other in self.pairs)
        return [pair for pair in labels if Label.IGNORE not in pair]

    @property
    def kappa(self) -> float | None:
        return cohens_kappa(self.by_both)

    @property
    def disagreements(self) -> int:
        return sum(one != other for one, other in self.by_both)

    def start_settling(self, user: User) -> AnnotationSet:
        """A third set that has what both agree on, and waits for the rest."""

        def settled(row: AnnotationRow, other: Label) -> AnnotationRow:
            if row.label == other:
                return row
            note = f"{self.first}: {row.label}. {self.second}: {other}."
            return AnnotationRow.unlabelled(row.start, row.end, f"{row.text}\n{note}".strip())

        return create_set(
            (settled(*pair) for pair in self.pairs),
            user,
            movie=self.first.movie,
            name=f"Settled by {user}",
            author=", ".join(dict.fromkeys([self.first.author, self.second.author, user.username]))[
                :255
            ],
            source=f"{self.first} and {self.second}",
            times_from=self.first.times_from,
            span_start=self.first.span_start,
            span_end=self.first.span_end,
        )
