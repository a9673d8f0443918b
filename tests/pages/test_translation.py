"""The text of every page is marked for translation, and every template still compiles."""

import re

from bs4 import BeautifulSoup
from django.conf import settings
from django.template.loader import get_template

TEMPLATES = settings.TEMPLATES[0]["DIRS"][0]
MARKED_OR_CODE = re.compile(
    r"\{% blocktranslate.*?\{% endblocktranslate %\}|\{#.*?#\}|\{%.*?%\}|\{\{.*?\}\}"
    r"|<(script|style|code|kbd)\b.*?</\1>|<!doctype html>|MediaGender",
    re.S,
)


def test_no_template_has_unmarked_text():
    unmarked = []
    for path in sorted(TEMPLATES.rglob("*.html")):
        get_template(name := path.relative_to(TEMPLATES).as_posix())
        page = BeautifulSoup(
            f"<div>{MARKED_OR_CODE.sub('', path.read_text())}</div>", "html.parser"
        )
        spoken = [
            tag.get(a, "") for tag in page.select("*") for a in ("aria-label", "alt", "title")
        ]
        texts = (*page.stripped_strings, *spoken)
        unmarked += [(name, text) for text in texts if re.search("[A-Za-z]{2}", text)]
    assert unmarked == []
