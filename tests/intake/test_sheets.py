import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from analysis.films.details import details_of, set_details
from analysis.films.editions import tell_apart
from analysis.models import AllowedFolder, Field, Movie, User
from analysis.models.films import Source
from tests.intake.helpers import fill, film, ingest, library_state, titles
from tests.pages.test_actions import forms_of


@pytest.fixture
def drive(user, tmp_path):
    return fill(tmp_path / "drive", "Heat (1995).mkv", "Glass_River_FINAL_v2.mov", "The Road.mkv")


def value(movie, name):
    return movie.field_values()[Field.find(name).pk]


def test_a_near_name_is_suggested_and_a_pair_is_remembered(drive):
    sheet = 'Title,Year,Country\nGlass River,2021,Peru\n"Road, The",2020,France\n'
    assert "Is it Glass_River_FINAL_v2.mov?" in ingest(drive, sheet)
    assert (film("Glass_River_FINAL_v2.mov").year, film("The Road.mkv").year) == (None, 2020)
    ingest(drive, sheet, "--pair", "2=Glass_River_FINAL_v2.mov")
    ingest(drive, sheet.replace("Peru", "Chile"))
    assert titles() == ["Glass River (2021)", "Heat (1995)", "The Road (2020)"]
    assert value(film("Glass_River_FINAL_v2.mov"), "Country") == ["Chile"]


def test_corrected_and_dropped_rows_leave_no_phantom(drive):
    sheet = "Title,Year\nHeat,1995\nNihgt Ferry,2022\nUp,2009\n"
    ingest(drive, sheet)
    set_details(film("Heat (1995).mkv"), {"title": "Chaleur"}, Source.PERSON)
    later = sheet.replace("Nihgt", "Night").replace("Up,2009\n", "")
    report = ingest(drive, later, "--preview")
    assert "Rows matched to a file: 1. Rows with no file: 1" in report
    assert "remove the rows that have left the spreadsheet)\n  Up (2009)" in report
    ingest(drive, later, "--remove-rows")
    assert titles() == ["Chaleur (1995)", "Glass River FINAL v2", "Night Ferry (2022)", "The Road"]


def test_edits_outlast_a_sheet_until_a_person_says_otherwise(drive):
    sheet = "Title,Year,Genres\nHeat,1995,Crime\n"
    ingest(fill(drive, "Heat.1995.Extended.mkv"), sheet)
    tell_apart(film("Heat.1995.Extended.mkv"))
    set_details(film("Heat (1995).mkv"), {"genres": ["Noir"]}, Source.PERSON)
    assert "Genres changes from “Noir” to “Crime”" in ingest(drive, sheet)
    assert details_of(film("Heat (1995).mkv"))["genres"] == ["Noir"]
    ingest(drive, sheet, "--overwrite")
    assert details_of(film("Heat (1995).mkv"))["genres"] == ["Crime"]
    assert not Movie.objects.exclude(edition_of=None).exists()


def test_a_merge_is_offered_and_remembered(drive):
    sheet = "Title,Director\nHeat,Female\nThe Road,F\nUp,Woman\nJaws,Female\n"
    assert "Director: Female, Woman, F" in ingest(drive, sheet, "--merge")
    ingest(drive, sheet + "Alien,F\n")
    assert list(Field.find("Director").facts.values_list("value", flat=True)) == ["Female"] * 5


def test_a_series_row_reaches_episodes_that_come_later(drive):
    ingest(drive, "Title,Year,Country\nHarbour,2015,Ireland\n")
    ingest(fill(drive, "Harbour S01E01.mkv", "Harbour S01E02.mkv"))
    ingest(fill(drive, "Harbour/Season 2/01 Home.mkv"))
    episodes = Movie.objects.filter(series__name="Harbour", edition_of=None)
    assert [value(episode, "Country") for episode in episodes] == [["Ireland"]] * 3
    assert not Movie.objects.filter(size=0).exists()


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_our_own_export_changes_nothing(extension, drive, browser_client, tmp_path, film):
    sheet = "Title,Year,Genres,Runtime,Country,Budget,Approved,Code\n"
    sheet += 'Heat,1995,Crime|Action,170,"Ireland, France","$1,200,000",2020-01-31,-x\n'
    ingest(
        fill(drive, "Harbour S01E01.mkv", "Heat.1995.Extended.mkv"), sheet + "=Eps,2001,,,Peru\n"
    )
    set_details(film, {"collections": ["Best, so far", "Noir"]}, Source.PERSON)
    before = library_state(), list(Field.objects.values())
    export = tmp_path / f"export.{extension}"
    export.write_bytes(browser_client.get(f"/exports/films.{extension}").getvalue())
    call_command("ingest", "--sheet", export, "--overwrite")
    assert (library_state(), list(Field.objects.values())) == before


@pytest.fixture
def press(browser_client, run_jobs):
    """Opens a page, and gives a function that presses one of its buttons."""

    def open_page(address):
        run_jobs("intake")
        page = browser_client.get(address)
        buttons = {
            form.button[0]: form for form in forms_of(page, address) if "seen" in form.fields
        }

        def send(button, **fields):
            ticked = [row["line"] for row in page.context["preview"].rows if row["is_ticked"]]
            response = buttons[button].send(browser_client, **{"use": ticked} | fields)
            run_jobs("intake")
            return response

        return page, send

    return open_page


def test_the_preview_takes_columns_pairs_and_ticks(drive, browser_client, press):
    sheet = SimpleUploadedFile("a.csv", b"Work,Year\nGlass River,2021\nAll of them,2021\nUp,TBC\n")
    address = browser_client.post("/intake/", {"folder": drive, "allow": "on", "sheet": sheet}).url
    page, stale = press(address)
    assert "No column is read as Title" in page.text
    stale("", **{"column-0": "title"})
    stale("", **{"column-1": "ignore"})
    page, send = press(address)
    assert "The preview has changed since you opened it" in page.text
    assert "Line 4, Year: “TBC”" in page.text
    assert not Movie.objects.exists()
    send("add", use=["2", "4"], **{"pair-2": f"file {drive}/Glass_River_FINAL_v2.mov"})
    send("add", csrfmiddlewaretoken="of another tab")
    assert titles() == ["Glass River (2021)", "Heat (1995)", "The Road", "Up"]


def test_only_an_administrator_allows_a_folder(drive, client):
    client.force_login(User.objects.create_user("bea", role=User.Role.MANAGER))
    assert "not within one" in client.post("/intake/", {"folder": drive, "allow": "on"}).text
    assert not AllowedFolder.objects.exists()


def test_missing_films_are_deleted_only_when_named_and_confirmed(drive, browser_client, press):
    ingest(drive)
    (drive / "The Road.mkv").unlink()
    address = browser_client.post("/intake/", {"folder": drive, "allow": "on"}).url
    _, send = press(address)
    (drive / "Heat (1995).mkv").unlink()  # after the preview
    assert "This deletes The Road," in send("add", every="remove_films").text
    send("add", every="remove_films", confirmed="")
    assert titles() == ["Glass River FINAL v2", "Heat (1995)"]
    assert film("Heat (1995).mkv").file_state == "missing"


def test_a_title_among_codes_is_suggested_and_never_matched_unasked(drive):
    fill(drive, "NFF-2022-003 Night Ferry.mov", "The Last Shift.mov")
    report = ingest(
        drive, 'Title\nNight Ferry\n"Last Shift, The"\nNight of the Hunter\n', "--preview"
    )
    assert "Rows matched to a file: 1. Rows with no file: 2" in report
    assert report.count("Is it NFF-2022-003 Night Ferry.mov?") == 1
