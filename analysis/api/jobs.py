from datetime import datetime

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema

from analysis.api.common import Page, Paging, answers
from analysis.jobs.kinds import retry
from analysis.models import Job
from analysis.models.jobs import State

router = Router(tags=["Jobs"])


class JobOut(Schema):
    id: int
    kind: str
    title: str
    film_id: int | None = Field(alias="movie_id")
    state: State
    progress: float
    error: str
    requested: datetime
    started: datetime | None
    finished: datetime | None


@router.get("/jobs", response=answers(Page[JobOut]))
def list_jobs(
    request: HttpRequest, paging: Query[Paging], state: State | None = None
) -> dict[str, object]:
    """The latest job for each thing that workers make."""
    jobs = Job.objects.defer("arguments", "outcome").order_by("pk")
    return paging.of(jobs.filter(state=state) if state else jobs)


@router.get("/jobs/{int:job_id}", response=answers(JobOut))
def get_job(request: HttpRequest, job_id: int) -> Job:
    return get_object_or_404(Job, pk=job_id)


@router.post("/jobs/{int:job_id}/cancel", response=answers(JobOut))
def cancel_job(request: HttpRequest, job_id: int) -> Job:
    """One that has ended stays as it is."""
    Job.objects.filter(pk=job_id).cancel()
    return get_job(request, job_id)


@router.post("/jobs/{int:job_id}/retry", response=answers(JobOut))
def retry_job(request: HttpRequest, job_id: int) -> Job:
    """One that failed or was cancelled. Any other stays as it is."""
    retry(Job.objects.filter(pk=job_id))
    return get_job(request, job_id)
