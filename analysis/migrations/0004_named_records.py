"""Runs become jobs beside their lasting records, and stored rows of values get names."""

import hashlib
import json

from django.db import migrations

# As 0.1.0 ordered them.
LABELS = ["female", "male", "both", "child", "speech", "singing", "none", "ignore"]
STRATA = [
    "Woman, sure",
    "Woman, doubtful",
    "Man, sure",
    "Man, doubtful",
    "No speech, near a voice",
    "No speech",
]
ANNOTATION = "start end label confidence text pending"
SAMPLED_FILM = "movie_id result_id title track female_seconds male_seconds stratum_seconds parts"
JOB_FIELDS = [
    "state",
    "progress",
    "error",
    "attempts",
    "worker",
    "started",
    "heartbeat",
    "finished",
]


def columns(names, rows):
    return {name: [row[place] for row in rows] for place, name in enumerate(names.split())}


def confusion(matrix):
    return {
        truth: {answer: seconds for answer, seconds in zip(LABELS, row, strict=True) if seconds}
        for truth, row in zip(LABELS, matrix, strict=True)
    }


def digest(*values):
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def each(apps, model):
    """One at a time, and saved afterwards, since SQLite cannot be written while it is read."""
    rows = apps.get_model("analysis", model).objects
    for pk in list(rows.values_list("pk", flat=True)):
        row = rows.get(pk=pk)
        yield row
        row.save()


def job_from(apps, run, **details):
    values = {name: getattr(run, name) for name in JOB_FIELDS} | {"requested": run.created}
    if run.state in ("running", "fusing"):
        values |= {"state": "queued", "progress": 0, "attempts": 0}
    return apps.get_model("analysis", "Job").objects.create(**values, **details)


def make_jobs(apps, schema_editor):
    runs = apps.get_model("analysis", "Analysis").objects
    latest = {}
    for run in runs.all():
        key = "comparison" if run.for_comparison else "result", run.movie_id
        order = run.finished is None or run.state == "fusing", run.finished or run.created
        if key not in latest or order > latest[key][0]:
            latest[key] = order, run
    for (making, film), (_, run) in sorted(latest.items(), key=lambda item: item[1][1].pk):
        if run.state != "done" and run.channels.exists():
            work = {
                "kind": "fusion",
                "activity": "Adding up",
                "queue": "short",
                "arguments": {"analysis_id": run.pk},
            }
        else:
            work = {
                "kind": "analysis",
                "activity": "Analysing",
                "queue": "analyses",
                "arguments": {"system": run.system, "for_comparison": run.for_comparison},
                "outcome": {"model_hash": run.model_hash},
            }
        job_from(apps, run, subject=f"{making} {film}", movie_id=film, **work)
    runs.filter(channels=None, results=None).delete()  # they found nothing, so they were only jobs

    for system in each(apps, "TrainedSystem"):
        if system.state != "done":
            system.job = job_from(
                apps,
                system,
                kind="training",
                activity="Training",
                queue="analyses",
                priority=1,
                subject=f"system {system.pk}",
                title=system.name,
                arguments={"system_id": system.pk},
            )


def name_results(apps, schema_editor):
    for analysis in each(apps, "Analysis"):
        analysis.frames_identity = digest("0.1.0", analysis.model_hash)
    for result in each(apps, "Result"):
        result.software_version = result.system_version = "0.1.0"
        result.identity = digest(result.analysis.frames_identity, "0.1.0", result.settings)
        result.stratum_seconds = dict(zip(STRATA, result.stratum_seconds, strict=True))
    for verdict in each(apps, "ChannelVerdict"):
        verdict.timeline = columns("start end label confidence", verdict.timeline)


def name_labels(apps, schema_editor):
    for subtitle in each(apps, "Subtitle"):
        subtitle.cues = columns("start end text", subtitle.cues)
    for edit in each(apps, "Edit"):
        edit.before, edit.after = columns(ANNOTATION, edit.before), columns(ANNOTATION, edit.after)


def name_scores(apps, schema_editor):
    def card(whole, collared, cues, speech, found, spoken):
        return {
            "whole": confusion(whole),
            "collared": confusion(collared),
            "cues": [{"reference": r, "output": o, "count": count} for r, o, count in cues],
            "speech": speech,
            "gender_where_found": found,
            "gender_where_spoken": spoken,
        }

    for evaluation in each(apps, "Evaluation"):
        outputs = [(name, pools, card(*stored)) for name, pools, stored in evaluation.outputs]
        systems = {f"System {run.system}" for run in evaluation.reference.movie.analyses.all()}
        outputs = [(name + " 0.1.0" * (name in systems), *rest) for name, *rest in outputs]
        evaluation.outputs = columns("name pools card", outputs)
    for system in each(apps, "TrainedSystem"):
        scores = [
            (title, confusion(before), confusion(after)) for title, before, after in system.held_out
        ]
        system.held_out = columns("title before after", scores)
        system.left_out = columns("title reason", system.left_out)


def name_checks(apps, schema_editor):
    for check in each(apps, "SpotCheck"):
        check.frame = columns(SAMPLED_FILM, check.frame)
        check.frame["stratum_seconds"] = [
            dict(zip(STRATA, seconds, strict=True)) for seconds in check.frame["stratum_seconds"]
        ]
        check.figures = {
            name: figure and dict(zip(("value", "low", "high"), figure, strict=True))
            for name, figure in check.figures.items()
        }
    clips = apps.get_model("analysis", "Clip").objects
    for number, name in enumerate(STRATA):
        clips.filter(stratum=str(number)).update(stratum=name)


class Migration(migrations.Migration):
    dependencies = [("analysis", "0003_jobs")]
    # Only an empty database is ever migrated backwards, to take an older backup.
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (make_jobs, name_results, name_labels, name_scores, name_checks)
    ]
