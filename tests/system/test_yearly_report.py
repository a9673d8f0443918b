"""A film fund's yearly report, from a folder and a messy sheet to Word and PDF, in Chromium."""

import re

import docx
import numpy as np
import pandas as pd
import pypdf
import scipy.stats
from playwright.sync_api import expect

from tests.dashboards.invented import counted, each_value, titles_of
from tests.sounds import silence, voice
from tests.support.media_files import TrackToWrite, write_film

YEARS = [2021, 2021, 2022, 2022, 2023, 2023, *[2024] * 5, *[2025] * 5]
EPISODES = {"Harbour.S01E01": 2024, "Harbour.S01E02": 2024, "Harbour.S02E01": 2025}
BANDS = {"Under 2,000,000": (0, 1_999_999), "2,000,000 or more": (2_000_000, np.inf)}
LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><circle r="20"/></svg>'


def write_drive_and_sheet(drive, sheet):
    drive.mkdir()
    lines = [
        "Films aidés;;;;;;",
        "",
        "Titre;Fichier;Release date;Genre;Director's gender;Budget;Country",
    ]
    names = {f"Le.Cafe.{chr(65 + n)}x": year for n, year in enumerate(YEARS)} | EPISODES
    for n, (name, year) in enumerate(names.items()):
        women, men = 16_000 + 4000 * n + 9000 * (n % 3), 100_000 - 3500 * n
        sound = np.concatenate([voice("female")[:women], silence(1), voice("male")[:men]])
        write_film(drive / f"{name}.flac", [TrackToWrite(sound)])
        cells = (
            "" if name in EPISODES else f"Le Café {name[-2:]}",
            f"{name}.flac",
            f"13/04/{year}",
            ["Drama|Comedy", "drama, comedy", "DRAMA"][n % 3],
            ["Woman", "Man", "woman ", "MAN"][n % 4],
            "n/a" if n == 3 else f"€ {300_000 * (n + 1):,}".replace(",", " "),
            ["France", "France, Belgium", "belgium"][n // 2 % 3],
        )
        lines.append(";".join(cells))
    sheet.write_bytes("\r\n".join([*lines, ";;;;;;", "Égaré;;2025;;;;"]).encode("cp1252"))


def test_from_a_folder_and_a_sheet_to_the_report(page, tmp_path):
    def link(name):
        page.get_by_role("link", name=name).first.click()

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def menu(name, item):
        page.locator("summary", has_text=name).click()
        link(item)

    def download(name):
        with page.expect_download() as started:
            link(name)
        started.value.save_as(path := tmp_path / started.value.suggested_filename)
        return path

    page.set_default_timeout(120_000)
    write_drive_and_sheet(tmp_path / "drive", tmp_path / "sheet.csv")
    page.get_by_role("navigation").get_by_role("link", name="Add films").click()
    link("From a folder")
    page.get_by_label("Folder on the server").fill(str(tmp_path / "drive"))
    page.get_by_label("Allow this folder").check()
    page.get_by_label("Spreadsheet").set_input_files(tmp_path / "sheet.csv")
    press("Show the preview")
    press("Add to the library")
    link("Follow the queue")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible(timeout=300_000)

    link("Explore")
    page.locator("summary", has_text="Export").click()
    export = pd.read_csv(download("Films, CSV"))
    link("By group")
    page.get_by_label("Group by").select_option(label="Budget")
    press("Show")
    page.get_by_text("Bands and order").click()
    page.get_by_label("Your own bands").fill("2 million")
    press("Show")
    menu("Saved views", "Save this view")
    page.get_by_label("Name").fill("Small and large budgets")
    press("Save")
    page.locator(".scatterlayer .trace:last-child .point").first.click(force=True)
    expect(page.locator("#count")).to_contain_text("5 films")

    link("Reports")
    link("New report")
    page.get_by_label("Budget").uncheck()
    press("Make the report")
    link("Title, logo, year and films")
    page.get_by_label("Organisation").fill("Fonds du cinéma")
    page.get_by_label("Logo").set_input_files(
        {"name": "logo.svg", "mimeType": "image/svg+xml", "buffer": LOGO}
    )
    press("Save")
    menu("Add a section", "Saved view: Small and large budgets")
    press("Add the section")
    menu("Add a section", "Your own text")
    page.get_by_label("Your own text").fill("The board asked for these figures.")
    press("Add the section")
    expect(page.locator(".quoted")).to_be_visible()

    word = docx.Document(download("Download Word"))
    pages = pypdf.PdfReader(download("Download PDF")).pages
    pdf = " ".join(" ".join(own.extract_text() for own in pages).split())
    in_word = " ".join(word.element.xpath("//w:t/text()"))
    for text in (*sentences(export), "Fonds du cinéma", "The board asked", "Égaré (2025)"):
        assert text in in_word
        assert text in pdf
    tables = [[[cell.text for cell in row.cells] for row in own.rows] for own in word.tables]
    for row in rows(counted(export)):
        assert any(shown[: len(row)] == row for table in tables for shown in table), row
        assert re.search(r"\s*".join(map(re.escape, " ".join(row).split())), pdf), row


def sentences(export):
    films = counted(export)
    assert (len(export), len(films), films.series.count()) == (20, 19, 3)
    now, before = (titles_of(films[films.year == year]).share for year in (2025, 2024))
    low, high = scipy.stats.ttest_1samp(now, 0).confidence_interval()
    yield f"these 6 titles, women have {now.mean():.1%} of the speaking time"
    yield f"between {low:.1%} and {high:.1%}"
    yield f"{now.mean():.1%} for 2025 (6 titles) and {before.mean():.1%} for 2024 (6 titles)"


def rows(films):
    def row(names, own):
        shares = titles_of(own).share
        cells = [*map(str, names), str(len(shares)), f"{shares.mean():.1%}"]
        if len(shares) < 5:
            return cells
        low, high = np.clip(scipy.stats.ttest_1samp(shares, 0).confidence_interval(), 0, 1)
        return [*cells, f"{low:.1%} to {high:.1%}"]

    for column in ("genres", "Director's gender", "Country"):
        groups = each_value(films, column).groupby([column])
        assert len(groups) == 2, column
        yield from (row(names, own) for names, own in groups)
    for name, limits in BANDS.items():
        yield row([name], films[films.Budget.between(*limits)])
    kind = films.series.isna().map({True: "Film", False: "Series"})
    yield from (row(names, own) for names, own in films.groupby([films.year.astype(int), kind]))
    for year, own in films.assign(leads=films.lead_label == "female").groupby("year"):
        titles = own.groupby(own.series.fillna(own.title)).leads.mean()
        yield [str(year), str(len(titles)), f"{titles.mean():.1%}"]
    latest = films[(films.year == 2025) & films.series.isna()]
    for film in latest.itertuples():
        yield [f"{film.title} (2025)", f"{film.reviewed_share:.1%}"]
