"""Two people's labels side by side, and the third set that settles their differences."""

from collections.abc import Iterator, Sequence

import numpy as np
from django.utils.translation import gettext

from analysis.labels.editing import create_set
from analysis.labels.starting import joint_authors
from analysis.models import AnnotationRow, AnnotationSet, Edit, User
from ml.errors import InputError
from ml.scoring.agreement import Comparison, Stretch
from ml.scoring.scorecard import DEFAULT_COLLAR
from ml.segments import Label


def compare(first: AnnotationSet, second: AnnotationSet) -> Comparison:
    return Comparison.of(first.labelled_time(), second.labelled_time(), DEFAULT_COLLAR)


def start_settling(first: AnnotationSet, second: AnnotationSet, user: User) -> AnnotationSet:
    """A set that has what both agree on, and waits for the rest."""
    first, second = sorted((first, second), key=lambda labels: labels.pk)
    source = gettext("{first} (set {first_id}) and {second} (set {second_id})").format(
        first=first, first_id=first.pk, second=second, second_id=second.pk
    )
    begun = first.movie.annotation_sets.filter(started_by=user, source=source).last()
    if begun and not Edit.objects.filter(set__in=(first, second), time__gt=begun.created).exists():
        return begun
    stretches = compare(first, second).stretches
    heard = [stretch for stretch in stretches if stretch.settled != Label.IGNORE]
    if not heard:
        raise InputError(gettext("Neither set has any labels yet."))
    start, end = heard[0].start, heard[-1].end
    inside = [s for s in stretches if start <= s.start < end and s.settled != Label.NONE]
    return create_set(
        _rows(inside, first, second),
        user,
        movie=first.movie,
        name=gettext("Settled by {user}").format(user=user),
        author=joint_authors(first.author, second.author, user.username),
        source=source,
        times_from=max(first.times_from, second.times_from, key=AnnotationSet.Times.values.index),
        span_start=start,
        span_end=end,
    )


def _rows(
    stretches: Sequence[Stretch], first: AnnotationSet, second: AnnotationSet
) -> Iterator[AnnotationRow]:
    worded = [row for row in first.rows() + second.rows() if row.text]
    starts, ends = np.array([row.span for row in worded]).reshape(-1, 2).T
    for stretch in stretches:
        middle = (stretch.start + stretch.end) / 2
        around = np.flatnonzero((starts < middle) & (middle < ends))
        text = "\n".join(dict.fromkeys(worded[index].text for index in around))
        if label := stretch.settled:
            yield AnnotationRow(stretch.start, stretch.end, label.value, text=text)
        else:
            note = f"{first}: {_answer(stretch.first)}. {second}: {_answer(stretch.second)}."
            yield AnnotationRow.unlabelled(stretch.start, stretch.end, f"{text}\n{note}".strip())


def _answer(label: Label) -> str:
    return {Label.IGNORE: gettext("not labelled"), Label.NONE: gettext("no speech")}.get(
        label, label
    )
