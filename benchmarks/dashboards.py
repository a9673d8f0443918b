"""Pages, a long report and the largest export, on 10,000 invented films with 20 fields."""

import importlib
import io
import json
import time
from typing import Any

import numpy as np
import psutil
from pypdf import PdfReader

from benchmarks.bench import Bench, in_scratch
from tests.support.services import services

FILMS, FIELDS = 10_000, 20
SEGMENTS_EACH = 1000
PAGES = (
    "/",
    "/?sort=highest&page=150",
    "/?q=film+9&year_from=1950",
    "/?counted=1&in=genre:Drama&in=decade:1990s",
    "/queue/",
    "/films/50/",
    "/dashboards/",
    "/dashboards/?genre=8&year_from=1980&field=1&value=woman",
    "/dashboards/trend/",
    "/dashboards/trend/?by=year",
    "/dashboards/groups/?by=genre&first=Drama&second=War",
    "/dashboards/groups/?by=field-1",
    "/dashboards/groups/?by=field-2",
    "/dashboards/groups/?by=film",
    "/dashboards/groups/?by=field-3&where=field-2:50 or more&unless=genre:War&unit=time",
    "/dashboards/groups/?by=field-4&measure=woman_leads",
    "/dashboards/groups/?by=field-6&edit=field-6",
    "/dashboards/groups/?by=flag",
    "/dashboards/trend/?by=year&then_by=field-1",
    "/dashboards/periods/",
    "/dashboards/periods/?by=field-3&then_by=field-5",
    "/dashboards/compare/?by=genre",
    "/dashboards/compare/?split=field-1&by=decade",
    "/dashboards/ranking/",
    "/dashboards/periods/?year_from=2022&by=genre&then_by=year",  # the films of the spot check
)


def main(bench: Bench) -> None:
    with services() as (postgres, _):
        measured = {
            name: in_scratch(_measure, url)
            for name, url in (("SQLite", ""), ("PostgreSQL", postgres.url))
        }
    rows = (
        [
            page,
            *(f"{m['ms'][page]:.0f}" for m in measured.values()),
            str(measured["SQLite"]["queries"][page]),
        ]
        for page in PAGES
    )
    bench.table("95th percentile of 30 requests, ms", ["", *measured, "Queries"], rows)
    for name, found in measured.items():
        bench.cost(f"{name}: slowest page, ms", max(found["ms"].values()), "<", 200, ".0f")
        added = max(found["queries"][page] - found["queries_when_few"][page] for page in PAGES)
        bench.target(f"{name}: queries added from 200 to 10,000 films", added, "<=", 0, "d")
        bench.target(f"{name}: pages in the report", found["report_pages"], ">=", 20, "d")
        for kind, seconds in found["report_seconds"].items():
            bench.cost(f"{name}: seconds for the report as {kind}", seconds, "<", 10, ".1f")
        print(f"{name}: {found['rows']:,} segments were exported in {found['seconds']:.0f} s")
        bench.cost(f"{name}: MB added by exporting the segments", found["growth"], "<", 50, ".0f")


def _measure() -> None:
    importlib.import_module("mediagender.wsgi")  # starts Django as the server does
    from django.core.management import call_command
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from analysis.models import Movie, User
    from tests.support.invented_library import invent_check, invent_details, invent_films

    def seconds(page: str) -> float:
        started = time.perf_counter()
        assert client.get(page).status_code == 200, page
        return time.perf_counter() - started

    def queries(page: str) -> int:
        with CaptureQueriesContext(connection) as captured:
            seconds(page)
        return len(captured)

    call_command("migrate", verbosity=0)
    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create_superuser("ada"))
    invent_films(200, SEGMENTS_EACH, seed=2)
    invent_details(FIELDS)
    found: dict[str, Any] = {"queries_when_few": {page: queries(page) for page in PAGES}}
    invent_films(FILMS - 200, SEGMENTS_EACH)
    invent_details(FIELDS)
    found["queries"] = {page: queries(page) for page in PAGES}
    invent_check(list(Movie.objects.filter(year__gte=2022).values_list("pk", flat=True)))
    found["ms"] = {
        page: 1000 * np.percentile([seconds(page) for _ in range(30)], 95) for page in PAGES
    }

    sections = ["genre", *(f"field-{pk}" for pk in range(1, FIELDS + 1))]
    client.post("/reports/new/", {"start": "yearly", "year": 2026, "by": sections})
    found["report_seconds"] = {kind: seconds(f"/reports/1.{kind}") for kind in ("pdf", "docx")}
    found["report_pages"] = len(PdfReader(io.BytesIO(client.get("/reports/1.pdf").content)).pages)

    process, started, rows = psutil.Process(), time.perf_counter(), -1
    before = most = process.memory_info().rss
    for chunk in client.get("/exports/segments.csv").streaming_content:  # type: ignore[attr-defined]
        rows += chunk.count(b"\n")
        most = max(most, process.memory_info().rss)
    print(
        json.dumps(
            found
            | {
                "rows": rows,
                "seconds": time.perf_counter() - started,
                "growth": (most - before) / 1e6,
            }
        )
    )
