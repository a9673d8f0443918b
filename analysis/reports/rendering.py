"""Reports: one HTML file that needs nothing else, and prints well."""

from collections import Counter

from django.db.models import QuerySet
from django.template.loader import render_to_string

from analysis.dashboards import findings
from analysis.dashboards.dashboard import Dashboard
from analysis.dashboards.table import THIN
from analysis.films.flags import flags_of, with_flags
from analysis.models import Movie
from analysis.results.charts import strip
from analysis.results.figures import ReviewedFilm
from analysis.spotchecks.listening import checked_film
from ml.fusion.settings import Method


def film_report(pk: int) -> str:
    films = Movie.objects.filter(pk=pk)
    movie = with_flags(films).get()
    assert movie.result
    context = {
        "film": movie,
        "result": movie.result,
        "checked": checked_film(pk),
        "flags": flags_of(movie),
        "strip": strip(ReviewedFilm(movie).speech, movie.result.duration),
        "verdicts": movie.result.verdicts.select_related("track").defer("timeline"),
    }
    return render_to_string("reports/film.html", context | _methods(films))


def selection_report(dashboard: Dashboard, name: str = "") -> str:
    table = dashboard.table
    context = {"dashboard": dashboard, "table": table, "reasons": table.reasons(), "thin": THIN}
    if len(table):
        genres = dashboard.split("genre")
        rows = table.films.order_by("title", "year").values_list(
            "pk",
            "title",
            "year",
            "figures__female_share",
            "result__female_share",
            "figures__corrections",
        )
        context |= _methods(Movie.objects.filter(pk__in=table.ids.tolist())) | {
            "summary": table.summary(),
            "trend": findings.trend(table, genres),
            "splits": [
                ("decade", dashboard.marks("decade", dashboard.split("decade"))),
                ("genre", dashboard.marks("genre", genres)),
            ],
            "films": [(*row, table.left_out.get(pk, "")) for pk, *row in rows],
        }
    return render_to_string("reports/selection.html", context | {"name": name})


def _methods(films: QuerySet[Movie]) -> dict[str, object]:
    """For reports/_methods.html: how these very results were made."""
    runs, fusions, excluding = Counter[tuple[str, ...]](), Counter[tuple[str, float]](), 0
    for system, model, software, version, settings in films.values_list(
        "result__analysis__system",
        "result__analysis__model_hash",
        "result__software_version",
        "result__system_version",
        "result__settings",
    ):
        runs[software, system, version, model[:12]] += 1
        fusions[Method(settings["method"]).description, settings["alpha"]] += 1
        excluding += bool(settings["excluded_spans"])
    fused = films.filter(result__verdicts__used=True).values_list("pk", flat=True)
    return {
        "runs": [(*run, count) for run, count in runs.items()],
        "fusions": [(*fusion, count) for fusion, count in fusions.items()],
        "fused_count": sum(channels > 1 for channels in Counter(fused).values()),
        "excluding": excluding,
        "reviewed_count": films.filter(figures__corrections__gt=0).count(),
    }
