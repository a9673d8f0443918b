"""The site is translated as the manual says, into English written in Cyrillic letters.

Any Latin word that is then left on a page was not marked for translation.
"""

import re
import shutil
import sqlite3
import subprocess
from collections import Counter, deque
from contextlib import closing
from pathlib import Path
from urllib.parse import urldefrag, urlsplit

import django
from bs4 import BeautifulSoup
from django.urls import resolve

from mediagender.data_folder import ROOT
from ml.speech.system import DEFAULT
from tests.release.stored import VERSIONS, unpack
from tests.support.running_site import Site

LANGUAGE = "de"  # which also has decimal commas
DJANGOS = [Path(django.__file__).parent / own for own in ("conf", "contrib/admin", "contrib/auth")]
LETTERS = re.compile(r"(\{.*?\}|%\(\w+\)\w|%\w|<.*?>|&\w+;|\\.)|[A-Za-z]")
# The manual is not translated, and a few of the admin's pages show the database's own names.
LEFT_OUT = re.compile(
    r"/(help|api|static|logout)/|/admin/analysis/((analysis|result|edit)/\d|\w+/\d+/delete)"
)
# Names, the labels as files spell them, names of groups that stand in addresses, and the few
# words that Django's admin does not mark.
NOT_TRANSLATED = """
    MediaGender CSV RTTM Praat TextGrid ELAN SubRip SQLite UTC kumar hebbar default analyses short
    ada bea budget script ferry labels csv mka srt female male both child speech singing none ignore
    Film Series to Search ID True False
"""


def translate(catalogue, *others):
    whole = subprocess.check_output(["msgcat", "--use-first", catalogue, *others])
    english = subprocess.check_output(["msgen", "--no-wrap", "-"], input=whole).decode()
    header, *entries = english.split("\n\n")
    entries = (entry.partition("\nmsgstr") for entry in entries)
    translated = (
        before + mark + re.sub(r'".*"', lambda text: LETTERS.sub(_cyrillic, text[0]), after)
        for before, mark, after in entries
    )
    catalogue.write_text("\n\n".join([header, *translated]))


def _cyrillic(found):
    return found[1] or chr(ord(found[0]) - ord("A") + ord("\N{CYRILLIC CAPITAL LETTER A}"))


def translated_copy(folder):
    for name in ("analysis", "mediagender", "ml", "templates"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "run", folder)
    site = Site(folder, MEDIAGENDER_DATA=str(folder / ".data"))
    for domain in ("django", "djangojs"):
        site.run("makemessages", "--locale", LANGUAGE, "--domain", domain)
        translate(
            folder / "ml" / "locale" / LANGUAGE / "LC_MESSAGES" / f"{domain}.po",
            *(own for part in DJANGOS for own in part.glob(f"locale/en/LC_MESSAGES/{domain}.po")),
        )
    site.run("compilemessages")  # which refuses placeholders that a translator could not keep
    return folder


def stored_text(database):
    """What people typed, and sentences that were stored in English, the longest first."""
    with closing(sqlite3.connect(database)) as rows:
        tables = rows.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        values = {
            value
            for (table,) in tables
            if table.startswith("analysis_")
            for row in rows.execute(f"SELECT * FROM {table}")
            for value in row
            if isinstance(value, str)
        }
    within_json = {text for value in values for text in re.findall(r'"([^"]+)"', value)}
    texts = {text for text in values | within_json if re.search("[A-Z]|[a-z] [a-z]", text)}
    return sorted(texts, key=len, reverse=True)


def texts_of(page):
    """Apart from keys, code and subtitles."""
    for part in page.select("script, style, code, kbd, .excerpt, .cast .plain"):
        part.decompose()
    yield from page.stripped_strings
    for name in ("aria-label", "alt", "title", "placeholder"):
        yield from (tag[name] for tag in page.select(f"[{name}]"))


def english_in(text, stored):
    for own in stored if re.search("[A-Za-z]", text) else ():
        text = text.replace(own, " ")
    words = re.findall(r"(?<![\w@])[A-Za-z]{2,}(?![\w@])", text)
    return [word for word in words if word not in NOT_TRANSLATED.split()]


def pages_of(site):
    """A few of each kind."""
    session, waiting, seen, kinds = site.sign_in("ada"), deque(["/"]), set(), Counter()
    while waiting:
        address = urldefrag(waiting.popleft()).url
        path = urlsplit(address).path
        if address in seen or LEFT_OUT.match(path) or kinds[kind := resolve(path).view_name] > 2:
            continue
        seen.add(address)
        kinds[kind] += 1
        answer = session.get(site.url + address)
        assert answer.ok, address
        if "html" in answer.headers["content-type"]:
            page = BeautifulSoup(answer.text, "html.parser")
            waiting += [link["href"] for link in page.select("a[href^='/']")]
            waiting += [part["hx-get"] for part in page.select("[hx-get^='/']")]
            yield address, page
    assert len(kinds) > 60


def test_no_page_has_an_untranslated_word(tmp_path):
    source = translated_copy(tmp_path / "source")
    site = Site(
        unpack(VERSIONS[-1], tmp_path), PYTHONPATH=str(source), MEDIAGENDER_LANGUAGE=LANGUAGE
    )
    stored = [DEFAULT.description, *stored_text(tmp_path / "data" / "db.sqlite3")]
    unmarked = {}
    site.start()
    try:
        for address, page in pages_of(site):
            for text in set(texts_of(page)):
                if words := english_in(text, stored):
                    unmarked.setdefault(" ".join(words), address)
        assert '"Not saved": "\\u04' in site.sign_in("ada").get(f"{site.url}/words.js").text
    finally:
        site.stop()
    assert not unmarked, "\n".join(f"{address}: {words}" for words, address in unmarked.items())
