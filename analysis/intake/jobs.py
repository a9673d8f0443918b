"""Reading a folder and a sheet takes as long as the drive is large, so a worker does it."""

from pathlib import Path
from typing import Any

from django.urls import reverse

from analysis.intake import uploads
from analysis.intake.folders import allowed_roots
from analysis.intake.plan import Plan
from analysis.intake.report import report_of
from analysis.jobs.kinds import Kind, every_sweep
from analysis.jobs.running import RunningJob
from analysis.models import User
from ml.formats.film_sheet import SheetRow
from ml.records import from_mapping

every_sweep(uploads.discard_abandoned)


def _take_in(
    job: RunningJob, folder: str, rows: list[dict[str, Any]], user_id: int, confirmed: bool
) -> None:
    plan = Plan.of(
        Path(folder) if folder else None,
        [from_mapping(SheetRow, row) for row in rows],
        allowed_roots(),
        User.objects.filter(pk=user_id).first(),
    )
    if confirmed:
        job.report(0.5)
        plan.carry_out()
    with job.finishing() as done:
        done |= report_of(plan) | {"next": reverse("intake-report", args=[job.pk])}


INTAKE = Kind("intake", "Reading the folder and the sheet", _take_in)
