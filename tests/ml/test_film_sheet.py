# ruff: noqa: E501
import datetime
import io
from dataclasses import replace

import openpyxl
import pytest

from ml.errors import InputError
from ml.formats.film_sheet import SheetRow, read_film_sheet

AMELIE = SheetRow(
    0,
    "Amélie, née Poulain",
    2001,
    ("Comedy", "Romance"),
    "",
    "tt0211915",
    122,
    "",
    {"Budget": "10"},
)


def only_row(data):
    (row,) = read_film_sheet(data)
    return replace(row, line=0)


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


def test_accents_in_either_unicode_form_are_one_spelling():
    assert only_row("Title,Country\nUp,Se\u0301ne\u0301gal".encode()).facts == {
        "Country": "Sénégal"
    }


def test_a_workbook_with_a_cover_sheet():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    sheet.append(["Our films"])
    sheet.append(["Title", "Released", "Genres", "IMDb", "Duration", "Budget"])
    sheet.append(
        [
            AMELIE.title,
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
    ("text", "message"),
    [
        ("Title,Year\nHeat,15/12/95", 'Line 2: "15/12/95" has no year of four digits'),
        ("Title,Year\nHeat,35048", "Line 2: .* no year"),
        ("Title,Year\nI, Robot,2004", "Line 2: it has more cells than the header"),
        ('Title,Year\n"Heat,1995\nAlien,1979\n', "Line 2: a quotation mark is never closed"),
        ("Title,Year\n,1995", "Line 2: it has no title"),
        ("Title,Budget,budget\nHeat,1,2", "two columns"),
        ("Title,Runtime\nHeat,long", "not a running time"),
        ("Director,Year\nMann,1995", "No column is headed Title"),
    ],
)
def test_what_is_unclear_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read_film_sheet(text.encode())
