"""All that can be done with a whole library, on the running site."""

from benchmarks.interfaces.one_film import draw_check
from benchmarks.interfaces.timings import INVENTED_FILMS, LIBRARY, MANY
from benchmarks.interfaces.visit import Visit

_VIEWS = ("overview", "trend", "groups", "periods", "compare", "ranking")
# Invented films have no files, so the workers must find nothing to do for them.
_INVENT = f"""
from tests.support.invented_library import invent_details, invent_films
invent_films({INVENTED_FILMS}, segments_each=100)
invent_details(fields=20)
Analysis.objects.filter(is_misread=None).update(is_misread=False)
"""


def add_drive(visit: Visit) -> None:
    page, timings = visit.page, visit.timings
    visit.sql(f"INSERT INTO analysis_allowedfolder (path) VALUES ('{timings.drive}')")
    page.goto("/intake/")
    page.fill("#id_folder", str(timings.drive))
    page.set_input_files("input[type=file]", timings.sheet)
    with timings.of("Browser: folder and sheet, preview", MANY):
        visit.press("Show the preview")
        page.get_by_role("heading", name="Preview").wait_for()
    with timings.of("Browser: folder and sheet, added", MANY):
        visit.press("Add to the library")
        page.get_by_role("heading", name="Added").wait_for()
    with timings.of("Browser: the queue emptied", MANY):
        page.goto("/queue/")
        page.get_by_text("Nothing is waiting").wait_for()


def invent_library(visit: Visit) -> None:
    visit.site.stop()
    visit.site.run("shell", "-v0", "-c", _INVENT)
    visit.site.start()


def time_library(visit: Visit, given: str) -> None:
    visit.open("library drawn", given, "/")
    visit.open("series drawn", given, "/series/1/")
    visit.download("report on a series", given, "/series/1/report")
    draw_check(visit, given, "/checks/new/" + "?year_from=2022" * (given == LIBRARY))
    while visit.page.url.endswith("/listen/"):  # so that all that follows has a corrected share
        visit.send("button[value=female]")
    visit.pages.append(visit.page.url)
    _explore(visit, given)
    _reports(visit, given)
    for name in ("films.csv", "films.xlsx", "characters.csv", "summary.csv", "segments.csv"):
        visit.download(f"export {name}", given, f"/exports/{name}")
    if given == MANY:  # the larger library has more segments than Excel has rows
        visit.download("export segments.xlsx", given, "/exports/segments.xlsx")
    for table in ("films", "characters", "summary"):
        visit.run(f"export {table}", given, "export", table)
    drive, sheet = visit.timings.drive, visit.timings.sheet
    visit.run("ingest again, unchanged", given, "ingest", drive, "--sheet", sheet)
    visit.call("list 300 films", given, "films?limit=300")


def _explore(visit: Visit, given: str) -> None:
    for view in _VIEWS:
        url = "/dashboards/" + f"{view}/" * (view != "overview")
        visit.open(f"Explore, {view} drawn", given, url, ".chart .main-svg")
        visit.pages.append(url)
    visit.download("chart as PNG", given, "/dashboards/groups/?chart=png")
    visit.call("figures by two fields", given, "figures/periods")
    visit.call("corrected share", given, "corrected-share")


def _reports(visit: Visit, given: str) -> None:
    page, timed = visit.page, visit.timings.of
    page.goto("/reports/new/")
    with timed("Browser: yearly report made and drawn", given):
        visit.press("Make the report")
        page.locator("[hx-get] > [role=status]").first.wait_for(state="detached")
    report = page.url.removeprefix(visit.site.url).strip("/")
    visit.pages.append(page.url)
    for name, extension in (("web page", "html"), ("PDF", "pdf"), ("Word", "docx")):
        visit.download(f"report as {name}", given, f"/{report}.{extension}")
    visit.call("report as PDF", given, f"{report}/pdf")
    page.goto(f"/{report}/freeze/")
    page.fill("#id_name", given)
    with timed("Browser: freeze a study", given):
        visit.press("Keep the copy")
        page.wait_for_url("**/reports/#studies")
