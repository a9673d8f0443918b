"""Freezing a selection of films: its report and data go into one archive, which is then kept."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator, Sequence

from django.db.models import Q

from analysis import checking
from analysis.aggregates.board import Board
from analysis.aggregates.reports import selection_report
from analysis.aggregates.spreadsheets import csv_chunks
from analysis.aggregates.tidy import TABLES
from analysis.models import SpotCheck, Study
from analysis.models.checks import basis_of
from analysis.snapshots import snapshot
from ml.errors import InputError
from ml.sampling.design import STRATA

_RUN = ("system", "versions", "settings", "model_hash", "file_hash")


def freeze(name: str, board: Board) -> Study:
    with snapshot():
        archive = _archive(name, board)
    return Study.objects.create(
        name=name,
        description=f"{board.selection.describe()}. Films counted: {len(board.table)}; "
        f"mean women's share {board.table.shares.mean():.1%}.",
        archive=archive,
        sha256=hashlib.sha256(archive).hexdigest(),
    )


def _archive(name: str, board: Board) -> bytes:
    table = board.table
    if not len(table):
        raise InputError("No film counts under these filters.")
    checks = SpotCheck.objects.filter(
        Q(basis=basis_of(table.result_ids)) | Q(result__in=table.result_ids)
    )
    finished = list(checks.exclude(finished=None))
    runs = table.films.exclude(result=None).order_by("pk")
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("report.html", selection_report(board, name))
        tables = {key: rows(table) for key, rows in TABLES.items()} | {
            "spot-check-clips": _clips(finished)
        }
        for key, rows in tables.items():
            with io.TextIOWrapper(archive.open(f"{key}.csv", "w"), "utf-8-sig") as file:
                file.writelines(csv_chunks(rows))
        records = {
            "runs": list(
                runs.values(
                    "pk", "result", "result__settings", *(f"result__analysis__{f}" for f in _RUN)
                )
            ),
            "spot-checks": [
                {f: getattr(c, f) for f in ("pk", "name", "seed", "size", "frame", "figures")}
                for c in finished
            ],
        }
        for key, record in records.items():
            archive.writestr(f"{key}.json", json.dumps(record, indent=1))
    return saved.getvalue()


def _clips(checks: Sequence[SpotCheck]) -> Iterator[Sequence[object]]:
    yield "spot_check", "film_id", "time", "stratum", "answer", "later_answers"
    for check in checks:
        frame = checking.frame_of(check)
        for clip, (first, *later) in checking.answers_by_clip(check).items():
            yield (
                check.pk,
                frame[clip.film].movie_id,
                round(clip.time, 3),
                list(STRATA)[clip.stratum],
                first,
                "|".join(later),
            )
