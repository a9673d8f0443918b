"""From a first folder and sheet to a tidy library, in a browser."""

from playwright.sync_api import expect

from analysis.models import Movie
from tests.intake.helpers import clip

SHEET = """Work,Year,Country,Director
Glass River,2021,"Ireland, France",F
Harbour,2015,France,Female
Night Ferry,TBC,Peru,Woman
Total,,,
"""


def test_a_first_folder_with_its_sheet(page, site, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    for number, name in enumerate(["Glass_River_FINAL_v2", "Harbour S01E01", "Harbour S02E01"], 1):
        (drive / f"{name}.wav").write_bytes(clip(16_000 * number, 32_000))
    (tmp_path / "films.csv").write_text(SHEET)

    def press(name):
        page.get_by_role("button", name=name).click()

    page.goto(f"{site.url}/intake/")
    page.get_by_label("Folder on the server").fill(str(drive))
    page.get_by_label("Spreadsheet").set_input_files(tmp_path / "films.csv")
    press("Show the preview")
    page.get_by_label("Work").select_option("Title", timeout=120_000)
    press("Update the preview")
    page.get_by_label("Glass_River_FINAL_v2.wav").check(timeout=120_000)
    page.get_by_label("Director: Female, Woman, F").check()
    expect(page.get_by_label("Line 5: Total")).not_to_be_checked()
    press("Add to the library")
    page.get_by_role("link", name="Open the library").click(timeout=120_000)

    expect(page.locator("#bulk")).to_be_hidden()
    page.get_by_label("Tick Glass River").check()
    page.get_by_label("With the ticked films").select_option("Add a genre or another choice")
    page.get_by_label("Name or value").fill("Drama")
    press("Go")
    expect(page.get_by_role("status")).to_contain_text("“Drama” was added to 1 film.")
    page.goto(f"{site.url}/add/")
    bad = [{"name": f"{n}.mkv", "mimeType": "video/mp4", "buffer": n.encode()} for n in "ab"]
    page.locator("input[type=file]").set_input_files(bad)
    expect(page.get_by_text("It could not be analysed.")).to_have_count(2, timeout=240_000)
    page.goto(site.url)
    page.get_by_role("link", name="Harbour", exact=True).first.click()
    expect(page.get_by_text("adds up the speaking time of 2 episodes")).to_be_visible()
    assert list(Movie.objects.filter(size=0).values_list("title", flat=True)) == ["Night Ferry"]
