# ruff: noqa: E501
import datetime
import io

import openpyxl
import pytest

from ml.errors import InputError
from ml.formats.field_values import read_number
from ml.formats.film_sheet import Known, read_film_sheet

AMELIE = (
    {
        "title": "Amélie, née Poulain",
        "year": 2001,
        "genres": ["Comedy", "Romance"],
        "imdb": "tt0211915",
        "minutes": 122,
    },
    {"Budget": ["10"]},
)


def only_row(data):
    (row,) = (row for row in read_film_sheet(data).rows if not row.is_note)
    return row.details, row.fields


@pytest.mark.parametrize(
    "text",
    [
        'title,year,genres,imdb_id,runtime,Budget\n"Amélie, née Poulain",2001,Comedy|Romance,tt0211915,1.22E+02,10\nTotal,,,,122,10',
        "Films;;\r\n\r\nTitre;Année;Genre;IMDb;Durée;Budget\r\nAmélie, née Poulain;25.04.2001;Comedy, Romance;211915;2:02;10\r\n;;;\r\n",
        "Budget\tMovie Title\tRelease date\tGENRES\tIMDb URL\tRunning time\n10\tAmélie, née Poulain \t2001-04-25\t['Comedy', 'Romance']\thttps://imdb.com/title/tt0211915/\t2h 2m",
        "sep=;\nFilm;Genre(s);Const;Runtime (mins);Budget;Note\nAmélie, née Poulain (2001);Comedy / Romance;TT0211915;122 min;10;n/a",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_sheets_as_people_save_them(text, encoding):
    assert only_row(text.encode(encoding)) == AMELIE


@pytest.mark.parametrize(
    ("heading", "cells", "values"),
    [
        ("Broadcast date", ["43831", "36526.75"], ["2020-01-01", "2000-01-01"]),
        ("Sendedatum", ["43831", "25.04.2001"], ["2020-01-01", "2001-04-25"]),
        ("Date", ["43831", "2019"], ["43831", "2019"]),
        ("Admissions", ["43831", "36526"], ["43831", "36526"]),
        ("Gross to date", ["43831", "36526"], ["43831", "36526"]),
        ("Premiere viewers", ["43831", "36526"], ["43831", "36526"]),
        ("Release date", ["43831", "36525"], [2020, 1999]),
        ("Year", ["19955", "19966"], [None, None]),
    ],
)
def test_excels_day_numbers_are_dates_only_in_a_column_of_dates(heading, cells, values):
    rows = read_film_sheet(f"Title,{heading}\nUp,{cells[0]}\nHeat,{cells[1]}".encode()).rows
    assert [row.fields.get(heading, [row.details.get("year")])[0] for row in rows] == values


def test_accents_in_either_unicode_form_are_one_spelling():
    assert only_row("Title,Country\nUp,Se\u0301ne\u0301gal".encode())[1] == {"Country": ["Sénégal"]}


def test_a_workbook_with_a_cover_sheet():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    sheet.append(["Our films"])
    sheet.append(["Title", "Released", "Genres", "IMDb", "Duration", "Budget"])
    sheet.append(
        [
            AMELIE[0]["title"],
            datetime.date(2001, 4, 25),
            "Comedy;Romance",
            211915,
            datetime.timedelta(minutes=122),
            10,
        ]
    )
    book.save(saved)
    assert only_row(saved.getvalue()) == AMELIE


@pytest.mark.parametrize(
    ("line", "heading", "why"),
    [
        ("Heat,15/12/95,170", "Year", "no year of four digits"),
        ("Heat,TBC,170", "Year", "no year of four digits"),
        ("Heat,1995,170 mins (approx)", "Runtime", "not a running time"),
        ("Heat,1995,12:30", "Runtime", "hours or minutes"),
        ("I, Robot,2004,115", "", "more cells than the header"),
        (",1995,170", "", "no title"),
    ],
)
def test_an_odd_cell_is_listed_and_the_rest_goes_on(line, heading, why):
    sheet = read_film_sheet(f"Title,Year,Runtime\n{line}\nUp,2009,96\n".encode())
    (odd,) = sheet.odd_cells
    assert (odd.line, odd.heading) == (2, heading)
    assert why in odd.why
    assert sheet.rows[-1].details == {"title": "Up", "year": 2009, "minutes": 96}
    assert len(sheet.rows) == (2 if heading else 1)


def test_a_quotation_mark_that_swallows_rows_is_refused():
    with pytest.raises(InputError, match="Line 2: a quotation mark is never closed"):
        read_film_sheet(b'Title,Year\n"Heat,1995\nAlien,1979\n')


def test_our_table_of_segments_is_not_taken_for_films():
    with pytest.raises(InputError, match="no row for each film"):
        read_film_sheet(b"film_id,title,start,end,label\n1,Heat,0,2,male\n")


def test_a_person_can_say_which_column_is_the_title():
    data = b"Director,Work,Year\nMann,Heat,1995"
    assert "No column is read as Title" in read_film_sheet(data).fault
    (row,) = read_film_sheet(data, Known(readings={"work": "title"})).rows
    assert (str(row), row.fields) == ("Heat (1995)", {"Director": ["Mann"]})


def test_fields_have_types():
    sheet = read_film_sheet(
        b"Project title;Country;Director;Budget;Approved\n"
        b"Heat;Ireland, France;Mann, Michael;1.200,50;31/01/2020\nUp;France;Docter, Pete;TBC;02/03/2020"
    )
    readings = [column.reading for column in sheet.columns]
    assert readings == ["title", "choices", "choice", "number", "date"]
    heat, up = (row.fields for row in sheet.rows)
    assert (heat["Country"], heat["Director"]) == (["Ireland", "France"], ["Mann, Michael"])
    assert (read_number(*heat["Budget"], "."), up["Approved"]) == (1200.5, ["2020-03-02"])
    assert [cell.text for cell in sheet.odd_cells] == ["TBC"]


def test_a_table_that_never_quotes():
    titles = ["First", '"Open Door', "Third", 'The 12"', "Fifth"]
    text = "primaryTitle\tstartYear\n" + "".join(f"{t}\t199{n}\n" for n, t in enumerate(titles))
    rows = read_film_sheet(text.encode()).rows
    assert list(map(str, rows)) == [f"{title} (199{n})" for n, title in enumerate(titles)]
