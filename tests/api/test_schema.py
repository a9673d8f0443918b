"""Whatever is sent, the API gives no 500, and no answer outside its schema."""

import schemathesis
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from analysis.evaluation.jobs import keep_scores_current
from analysis.models import Job, Report, Token
from tests.labelling import approved_set
from tests.sounds import TRUTH
from tests.spotchecks.test_checks import draw

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


def test_generated_requests(user, film, run_jobs):
    labels = approved_set(film, TRUTH)
    keep_scores_current()
    run_jobs()
    draw([film.pk], 0.1)
    known = {
        "film_id": film.pk,
        "labels_id": labels.pk,
        "job_id": Job.objects.earliest("pk").pk,
        "report_id": Report.objects.create(title="Yearly").pk,
    }
    headers = {"Authorization": f"Bearer {Token.issue(user, 'script')}", "Host": "localhost"}
    schema = schemathesis.openapi.from_wsgi(
        "/api/openapi.json", get_wsgi_application(), headers=headers
    )
    operations = [found.ok() for found in schema.get_all_operations()]
    answered = set()
    for operation in sorted(operations, key=lambda own: own.method.upper() == "DELETE"):
        cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])

        @settings(
            max_examples=20,
            derandomize=True,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(cases, st.booleans())
        def send(case, has_unknown_ids):
            if not has_unknown_ids:
                case.path_parameters = {n: known.get(n, v) for n, v in case.path_parameters.items()}
            if case.call_and_validate(headers=headers, checks=CHECKS).status_code < 300:
                answered.add(case.operation.label)

        send()
    assert len(answered) > 0.7 * len(operations) > 15
