"""From a folder and a messy sheet to the trend page, in Chromium."""

import numpy as np
import pandas as pd
import scipy.stats
import statsmodels.formula.api as smf
from playwright.sync_api import expect

from analysis.models import AllowedFolder, Prediction
from tests.sounds import silence, voice
from tests.support.media_files import TrackToWrite, write_film

YEARS = [1971, 1974, 1979, 1983, 1985, 1988, 1989, 2003, 2006, 2009]


def test_from_a_folder_and_a_sheet_to_the_trend(page, tmp_path):
    drive, lines = (
        tmp_path / "drive",
        ["Films de l'étude;;;", "", "Titre;Release date;Genre;Réalisation"],
    )
    drive.mkdir()
    for number, year in enumerate(YEARS):
        women, men = 16_000 + 7000 * number + 9000 * (number % 3), 110_000 - 5000 * number
        sound = np.concatenate([voice("female")[:women], silence(1), voice("male")[:men]])
        write_film(drive / f"Le.Cafe.{'ABCDEFGHIJ'[number]}x.flac", [TrackToWrite(sound)])
        genres = ["Drama|Comedy", "drama, comedy", "DRAMA"][number % 3]
        lines.append(f"Le Café {'ABCDEFGHIJ'[number]}x;03/04/{year};{genres};{'FH'[number % 2]}")
    (tmp_path / "sheet.csv").write_bytes(
        "\r\n".join([*lines, ";;;", "Égaré;1999;;"]).encode("cp1252")
    )
    AllowedFolder.objects.create(path=drive)

    page.get_by_role("navigation").get_by_role("link", name="Add films").click()
    page.get_by_role("link", name="From a folder").click()
    page.get_by_label("Folder on the server").fill(str(drive))
    page.get_by_label("Spreadsheet").set_input_files(tmp_path / "sheet.csv")
    page.get_by_role("button", name="Show the dry run").click()
    expect(page.get_by_role("heading", level=2)).to_have_text(
        ["Rows with no film: 1", "Matches: 10"]
    )
    page.get_by_role("button", name="Add to the library").click()
    page.get_by_role("link", name="Follow the queue").click()
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    page.get_by_role("link", name="Dashboards", exact=True).click()
    page.get_by_role("link", name="Over time").click()

    # From the stored segments and the sheet's years alone.
    rows = Prediction.objects.values_list(
        "result__analysis__movie__file_name", "start", "end", "label"
    )
    segments = pd.DataFrame(rows, columns=["file", "start", "end", "label"]).eval(
        "seconds = end - start"
    )
    films = segments.pivot_table("seconds", "file", "label", "sum").assign(year=YEARS)
    films = films.eval("share = female / (female + male)").assign(
        comedy=[n % 3 < 2 for n in range(10)]
    )
    expected = []
    for decade, group in films.groupby(films.year // 10 * 10):
        low, high = scipy.stats.ttest_1samp(group.share, 0).confidence_interval()
        pooled = group.female.sum() / (group.female + group.male).sum()
        expected.append(
            [
                f"{decade}s *",
                str(len(group)),
                f"{group.share.mean():.1%}",
                f"{max(low, 0):.1%} to {min(high, 1):.1%}",
                f"{pooled:.1%}",
            ]
        )
    expect(page.locator("#counted")).to_contain_text(
        "10 films counted. Not counted: 1 in the sheet"
    )
    assert [
        row.split("\t")[:5] for row in page.locator("#numbers tbody tr").all_inner_texts()
    ] == expected
    for shown, formula in (("#trend", "share ~ year"), ("#adjusted", "share ~ year + comedy")):
        fit = smf.ols(formula, films).fit(cov_type="HC3", use_t=True)
        figures = 1000 * np.array([fit.params.year, *fit.conf_int().loc["year"]])
        expect(page.locator(shown)).to_contain_text(
            "{:+.1f} points ({:+.1f} to {:+.1f})".format(*figures)
        )

    mark = page.locator(".scatterlayer .trace .point").nth(1)
    expect(mark).to_be_visible()
    for kind, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with page.expect_download() as download:
            page.get_by_role("button", name=kind).click()
        assert download.value.path().read_bytes().startswith(start)
    mark.click(force=True)
    expect(page.locator("#count")).to_contain_text("4 films counted in 1980s")

    page.get_by_role("link", name="API tokens").click()
    page.get_by_role("link", name="See what the API offers").click()
    expect(page.get_by_text("Upload Film")).to_be_visible()
