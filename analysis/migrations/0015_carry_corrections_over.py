"""Corrections were a set of labels for a whole film. Each becomes a record on its own track."""

from dataclasses import asdict
from itertools import batched

from django.db import migrations

from ml.clock import exact_time
from ml.segments import Label, Segment
from ml.timeline import one_at_a_time, spans_of, without
from ml.totals import Totals, seconds_by_label


def first_edit(labels, row):
    """A later correction may have shortened the row, so look for one that covers it."""
    for edit in labels.edits.order_by("pk"):
        made = zip(edit.after["start"], edit.after["end"], edit.after["label"], strict=True)
        if any(a <= row.start and row.end <= b and label == row.label for a, b, label in made):
            return edit
    return None


def track_of(result):
    return result.analysis.channels.filter(track__index=result.original_track)[0].track


def make_corrections(apps, schema_editor):
    results = apps.get_model("analysis", "Result").objects.filter(analysis__for_comparison=False)
    sets = apps.get_model("analysis", "AnnotationSet").objects.filter(kind="corrections")
    for labels in list(sets.exclude(movie__result=None)):
        own = results.filter(analysis__movie=labels.movie_id).order_by("pk")
        for row in list(labels.annotations.filter(pending=False).order_by("start")):
            edit = first_edit(labels, row)
            made = edit.time if edit else labels.created
            heard = own.filter(created__lte=made).last() or labels.movie.result
            labels.movie.corrections.create(
                action="fix",
                spans=[[row.start, row.end]],
                label=row.label,
                summary=f"{exact_time(row.start)} to {exact_time(row.end)}: {row.label}",
                file_hash=heard.analysis.file_hash,
                track=track_of(heard),
                user_id=edit and edit.user_id,
                created=made,
            )
    sets.update(  # they keep their history
        name="Corrections made with version 0.1.0",
        source="These were copied to the Corrections tab. Changing them here changes no figure.",
    )


def reviewed(movie):
    result = movie.result
    applying = movie.corrections.filter(file_hash=result.analysis.file_hash, track=track_of(result))
    if not (fixes := one_at_a_time(Segment(*c.spans[0], Label(c.label)) for c in applying)):
        return {}
    rows = result.predictions.values_list("start", "end", "label", "confidence")
    found = [Segment(start, end, Label(label), sureness) for start, end, label, sureness in rows]
    segments = without(without(found, spans_of(fixes)) + fixes, result.settings["excluded_spans"])
    totals = Totals.of(segments, result.duration, result.settings["excluded_spans"])
    seconds = seconds_by_label(segments)
    return asdict(totals) | {
        "female_share": totals.female_share,
        "corrections": len(fixes),
        "other_seconds": seconds[Label.BOTH] + seconds[Label.SPEECH] + seconds[Label.IGNORE],
    }


def make_figures(apps, schema_editor):
    films, figures = (apps.get_model("analysis", name) for name in ("Movie", "Figures"))
    names = {field.name for field in figures._meta.fields}
    analysed = films.objects.exclude(result=None).select_related("result")
    corrected = set(analysed.exclude(corrections=None).values_list("pk", flat=True))
    for batch in batched(list(analysed.values_list("pk", flat=True)), 500, strict=False):
        rows = []
        for movie in analysed.filter(pk__in=batch):
            values = vars(movie.result) | (reviewed(movie) if movie.pk in corrected else {})
            rows.append(figures(movie=movie, **{key: values[key] for key in names & values.keys()}))
        figures.objects.bulk_create(rows)


class Migration(migrations.Migration):
    dependencies = [("analysis", "0014_corrections_and_figures")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (make_corrections, make_figures)
    ]
