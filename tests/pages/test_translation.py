"""The source has no text for users that is not marked for translation.

tests/system/test_translation.py looks at whole pages, where single words show too.
"""

import ast
import re

from bs4 import BeautifulSoup
from django.conf import settings
from django.template.loader import get_template

from mediagender.data_folder import ROOT

TEMPLATES = settings.TEMPLATES[0]["DIRS"][0]
MARKED_OR_CODE = re.compile(
    r"\{% blocktranslate.*?\{% endblocktranslate %\}|\{#.*?#\}|\{%.*?%\}|\{\{.*?\}\}"
    r"|<(script|style|code|kbd)\b.*?</\1>|<!doctype html>|MediaGender",
    re.S,
)
SENTENCE = re.compile(
    r"""["“]?(?:[A-Z][a-z']*|\{\})[:,"”]* [^\n]*[a-z]{2}[^\n]*[.?…]\s*|[A-Z][a-z]+ [a-z].*"""
)
# Commands, the API, logs, the columns of exports and the names in addresses stay in English.
NOT_FOR_PAGES = re.compile(
    r"analysis/(api|bucket|management|migrations|operations/backups|sample|storage)"
    r"|analysis/(characters/export|dashboards/(conditions|export_tables|ranges|variables))"
    r"|ml/(baselines/|sampling/|training/(?!excerpts))"
)
NOT_SHOWN = re.compile(r"n?p?gettext\w*|logger\.\w+|TypeError|re\.\w+")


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


def strings_in(node, path):
    """Apart from docstrings, and from the notes on models' fields, which are for programmers."""
    match node:
        case ast.Expr(ast.Constant()):
            return
        case ast.Call(function) if NOT_SHOWN.fullmatch(ast.unparse(function)):
            return
        case ast.keyword("help_text") if "models" in path.parts:
            return
        case ast.Constant(str(text)):
            yield text
        case ast.JoinedStr(parts):
            yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from strings_in(child, path)


def test_no_module_has_an_unmarked_sentence():
    paths = [path for package in ("analysis", "ml") for path in (ROOT / package).rglob("*.py")]
    unmarked = [
        f"{name}: {text}"
        for path in sorted(paths)
        if not NOT_FOR_PAGES.match(name := path.relative_to(ROOT).as_posix())
        for text in strings_in(ast.parse(path.read_text()), path)
        if SENTENCE.fullmatch(text)
    ]
    assert not unmarked, "\n".join(unmarked)


def test_no_script_has_an_unmarked_sentence():
    sentence = re.compile(r"""(?<!gettext\()(?<!new Error\()["`]([A-Z][a-z]* [^"`\n]*)["`]""")
    unmarked = [
        f"{path.name}: {text}"
        for path in sorted((ROOT / "analysis" / "static").rglob("*.js"))
        for text in sentence.findall(re.sub(r"(?m)(^|\s)//.*", "", path.read_text()))
    ]
    assert unmarked == []
