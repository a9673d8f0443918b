"""Reading a folder and a sheet takes as long as the drive is large, so a worker does it."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from analysis.films.invented import remove_example
from analysis.intake import uploads
from analysis.intake.folders import allowed_roots
from analysis.intake.plan import Plan
from analysis.intake.report import report_of
from analysis.jobs.kinds import Kind, every_sweep
from analysis.jobs.running import RunningJob
from analysis.models import Intake, Job
from ml.errors import InputError

ADDING = "intake"  # one subject for all, since two at once would each find the same films new
KEPT_FOR = timedelta(days=30)

every_sweep(uploads.discard_abandoned)


@every_sweep
def discard_old_intakes() -> None:
    Intake.objects.filter(created__lt=timezone.now() - KEPT_FOR).delete()


def _take_in(job: RunningJob, intake_id: int, is_confirmed: bool, anywhere: bool = False) -> None:
    if not (intake := Intake.objects.filter(pk=intake_id).first()):
        raise InputError(
            gettext("This is too old to go on with. Add the folder or the spreadsheet again.")
        )
    remove_example()  # for a preview too, whose rows must not be matched with invented films
    plan = Plan(intake, None if anywhere else allowed_roots(), job.report)
    if is_confirmed:
        plan.carry_out()
    else:
        plan.preview()
    intake.report, intake.is_done = report_of(plan), is_confirmed
    with job.finishing() as done:
        intake.save(update_fields=["report", "is_done"])
        done["next"] = intake.get_absolute_url()


INTAKE = Kind("intake", gettext_lazy("Reading the folder and the spreadsheet"), _take_in)


def start_preview(intake: Intake) -> None:
    INTAKE.restart(_previewing(intake), str(intake), intake_id=intake.pk, is_confirmed=False)


def start_adding(intake: Intake, anywhere: bool = False) -> Job | None:
    """None while another is being added. `anywhere` lifts the limit to allowed folders."""
    Job.objects.filter(subject=_previewing(intake)).delete()
    return INTAKE.start(
        ADDING, str(intake), intake_id=intake.pk, is_confirmed=True, anywhere=anywhere
    )


def job_of(intake: Intake) -> Job | None:
    return (
        Job.objects.filter(kind=INTAKE.name, arguments__intake_id=intake.pk).order_by("pk").last()
    )


def _previewing(intake: Intake) -> str:
    return f"intake preview {intake.pk}"
