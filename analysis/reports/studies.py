"""Freezing a selection of films: its report and data go into one archive, which is then kept."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator, Sequence

from django.db.models import F
from django.utils.translation import gettext

from analysis.dashboards.export_tables import TABLES
from analysis.dashboards.selection import Selection
from analysis.models import Report, SpotCheck, Study, TrainedSystem
from analysis.pages.spreadsheets import csv_chunks
from analysis.reports import starting_points
from analysis.reports.documents import FORMATS, Document
from analysis.reports.sections import Draft
from analysis.snapshots import snapshot
from analysis.spotchecks import answering
from ml.errors import InputError

FORMAT = 2  # of the archive, which states it in study.json; the first had no such file
_RUN = ("system", "versions", "model_hash", "file_hash", "frames_identity")


def frozen(name: str, query: str, report: int | None) -> Study:
    """Of a saved report, or else of the films that the query selects. It is not yet saved."""
    with snapshot():
        if report is None:
            draft = starting_points.of_selection(Selection(query))
            draft.report.title = name
        elif saved := Report.objects.filter(pk=report).first():
            draft = Draft.of(saved)
        else:
            raise InputError(gettext("The report has been deleted."))
        table = draft.covered.table
        if not len(table):
            raise InputError(draft.covered.error or gettext("No film counts under these filters."))
        archive = _archive(name, draft)
        about = draft.report.title if report else draft.selection.describe()
        return Study(
            name=name,
            description=gettext("{about}. It counts {films}.").format(
                about=about, films=table.count(table.members)
            ),
            archive=archive,
            sha256=hashlib.sha256(archive).hexdigest(),
        )


def _archive(name: str, draft: Draft) -> bytes:
    selection = draft.covered
    table, document = selection.table, Document.of(draft)
    heard = table.catalogue.listening.films(table.ids).values()
    finished = list(SpotCheck.objects.filter(pk__in={pk for film in heard for pk in film.checks}))
    runs = selection.films.exclude(result=None).order_by("pk")
    trained = TrainedSystem.objects.filter(name__in=runs.values("result__analysis__system"))
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for extension, own in FORMATS.items():
            archive.writestr(f"report.{extension}", own.write(document).data)
        tables = {key: rows(selection) for key, rows in TABLES.items()} | {
            "spot-check-clips": _clips(finished)
        }
        for key, rows in tables.items():
            with io.TextIOWrapper(archive.open(f"{key}.csv", "w"), "utf-8-sig") as file:
                file.writelines(csv_chunks(rows))
        records = {
            "study": {"format": FORMAT, "name": name, "filters": draft.selection.query},
            "runs": list(
                runs.values(
                    *(
                        "pk",
                        "result",
                        "result__settings",
                        "result__identity",
                        "result__system_version",
                    ),
                    *(f"result__analysis__{field}" for field in _RUN),
                    result__analysis__settings=F("result__analysis__segmenter"),
                )
            ),
            "trained-systems": [
                {
                    "name": system.name,
                    "model_hash": system.model_hash,
                    "trained_on": [film._asdict() for film in system.trained_on],
                }
                for system in trained.defer("weights")
            ],
            "spot-checks": [
                {
                    field: getattr(check, field)
                    for field in ("pk", "name", "seed", "size", "figures")
                }
                | {"frame": [film._asdict() for film in check.frame]}
                for check in finished
            ],
        }
        for key, record in records.items():
            archive.writestr(f"{key}.json", json.dumps(record, indent=1))
    return saved.getvalue()


def _clips(checks: Sequence[SpotCheck]) -> Iterator[Sequence[object]]:
    yield "spot_check", "film_id", "time", "stratum", "answer", "later_answers"
    for check in checks:
        frame = check.frame
        for clip, (first, *later) in answering.answers_by_clip(check).items():
            yield (
                check.pk,
                frame[clip.film].movie_id,
                round(clip.time, 3),
                clip.stratum,
                first,
                "|".join(later),
            )
