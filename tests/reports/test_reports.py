# ruff: noqa: F811
import io
import zipfile

import docx
import pypdf
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.dashboards.selection import Selection
from analysis.dashboards.table import LeftOut
from analysis.models import Movie, Report, Section, Study
from analysis.reports.sections import KINDS, Draft
from tests.dashboards.invented import counted, frame_of, library, titles_of  # noqa: F401

MARKUP = '#read("x") *a* <b>&amp; $1$ \\'
LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><circle r="20"/></svg>'


@pytest.fixture
def report(browser_client, library):
    form = {"start": "yearly", "year": 2024, "by": ["genre", library["Budget"]]}
    browser_client.post("/reports/new/", form)
    return Report.objects.get()


def pdf_text(data):
    return " ".join(
        " ".join(p.extract_text() for p in pypdf.PdfReader(io.BytesIO(data)).pages).split()
    )


def word_text(data):
    return " ".join(docx.Document(io.BytesIO(data)).element.xpath("//w:t/text()"))


def headline_of(client, year):
    films = counted(frame_of(client.get("/exports/films.csv")))
    titles = titles_of(films[films.year == year])
    return f"these {len(titles)} titles, women have {titles.share.mean():.1%}"


def test_each_file_says_the_same_and_users_text_stays_text(browser_client, report):
    details = {"title": "Our year", "organisation": MARKUP, "year": 2024}
    url = f"/reports/{report.pk}/details/"
    bad = SimpleUploadedFile("logo.png", b"not a picture")
    assert "not a PNG" in browser_client.post(url, details | {"logo_file": bad}).text
    browser_client.post(url, details | {"logo_file": SimpleUploadedFile("logo.svg", LOGO)})
    browser_client.post(f"/reports/{report.pk}/add/?kind=text", {"section-text": MARKUP + "\x0b!"})

    pdf, word = (
        browser_client.get(f"/reports/{report.pk}.{end}").content for end in ("pdf", "docx")
    )
    for text in (pdf_text(pdf), word_text(word)):
        assert headline_of(browser_client, 2024) in text
        assert text.count(MARKUP) == 2
        assert "known to make these mistakes" in text
        assert "Waiting (2024)" in text  # left out, since it is not analysed
    assert "Page 2 of" in pdf_text(pdf)
    assert "Figure 1." in pdf_text(pdf)
    assert len(pypdf.PdfReader(io.BytesIO(pdf)).pages[0].images) == 1
    assert MARKUP not in browser_client.get(f"/reports/{report.pk}.html").text


def test_it_runs_again_next_year_and_freezes(browser_client, report, run_jobs):
    url = f"/reports/{report.pk}/again/"
    offered = browser_client.get(url).context["form"].initial
    browser_client.post(url, {"title": offered["title"], "year": offered["year"]})
    copy = Report.objects.last()
    assert (copy.title, copy.sections.count()) == (
        "Gender on screen in 2025",
        report.sections.count(),
    )
    assert (
        headline_of(browser_client, 2024) in browser_client.get(f"/reports/{report.pk}.html").text
    )

    browser_client.post(f"/reports/{copy.pk}/freeze/", {"name": "Board"})
    run_jobs()
    archive = zipfile.ZipFile(io.BytesIO(Study.objects.get().archive))
    text = pdf_text(archive.read("report.pdf"))
    assert headline_of(browser_client, 2025) in text
    assert "2025 compared with 2024" in text


def test_sections_are_added_moved_and_outlive_their_films(browser_client, report):
    film = Movie.objects.get(title="Invented film 77")
    form = {"section-period": "year", "section-display": "both", "section-title": film.title}
    for kind in KINDS:
        assert (
            browser_client.post(f"/reports/{report.pk}/add/?kind={kind}", form).status_code == 302
        )
    first, second = report.sections.all()[:2]
    for _ in range(2):
        browser_client.post(f"/reports/sections/{second.pk}/move/", {"before": first.pk})
    assert list(report.sections.all()[:2]) == [second, first]
    shown = f"/reports/sections/{Section.objects.get(kind='title').pk}/"
    assert f"{Movie.objects.values('figures__female_share').get(pk=film.pk).popitem()[1]:.1%}" in (
        browser_client.get(shown).text
    )

    Movie.objects.update(result=None)
    Section.objects.update(film=None)
    assert "is gone" in browser_client.get(shown).text
    assert "No film is counted" in pdf_text(browser_client.get(f"/reports/{report.pk}.pdf").content)


def test_the_method_counts_just_what_the_sections_do(browser_client, report):
    cut, *others = Movie.objects.filter(result__cut_short=True, series=None, year__lte=2024)
    form = {"section-display": "both", "section-title": f"{cut}, no. {cut.pk}"}
    browser_client.post(f"/reports/{report.pk}/add/?kind=title", form)
    covered = Draft.of(report).covered
    five_years = Selection("year_to=2024")
    assert set(covered.table.ids) == {cut.pk, *five_years.table.ids}
    assert set(covered.films) == set(five_years.films)
    there = Selection(covered.left_out_link(LeftOut.CUT_SHORT).removeprefix("/?"))
    assert set(there.films) == set(others)


def test_a_script_without_a_font_is_reported(browser_client):
    title = "\U00018b00\U00018b01"  # Khitan, which hardly any computer has a font for
    film = Movie.objects.create(title=f"{title} Ελλάδα")
    refused = browser_client.get(f"/report.pdf?films={film.pk}")
    assert (refused.status_code, refused.context["words"]) == (409, [title])
    assert "[no font] Ελλάδα" in pdf_text(
        browser_client.get(f"/report.pdf?films={film.pk}&anyway").content
    )
    assert title in word_text(browser_client.get(f"/report.docx?films={film.pk}&anyway").content)
