"""What the Markdown of the manual holds, and the files that its examples name."""

import csv
import re
import shutil
from functools import cache

from markdown_it import MarkdownIt

from mediagender.data_folder import ROOT
from ml.clock import to_samples
from ml.systems import HEBBAR
from tests.sounds import scene
from tests.support.media_files import TrackToWrite, write_film
from tests.support.scene import SAMPLE

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
_PROGRAM = re.compile(r"\./run\b|\.ci/run|\.venv/bin/|(mediagender|docker|git|pip|python|uv) ")


@cache
def tokens(page):
    """Blocks, and what is inside their lines, in the order of the page."""
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in block.children or [block]]


def commands(page):
    """Every line of a block without a language, and all code in the text that names a program.

    An option by itself, as in a table of options, is added to the last command before it.
    """
    found, last = [], ""
    for token in tokens(page):
        if token.type in ("code_block", "fence") and not token.info:
            lines = [line.split("  #")[0].strip() for line in token.content.splitlines()]
        elif token.type == "code_inline" and _PROGRAM.match(token.content):
            lines = [token.content]
        elif token.type == "code_inline" and token.content.startswith("--"):
            found.append(f"{last} {token.content}")
            continue
        else:
            continue
        found += filter(None, lines)
        last = found[-1]
    return list(dict.fromkeys(found))


def programs(page):
    """The language and text of each block that states a language."""
    return [(own.info, own.content) for own in tokens(page) if own.type == "fence" and own.info]


def table(page, first_heading):
    """Its rows as text, headings first."""
    rows, is_in_cell = [], False
    for token in tokens(page):
        if token.type == "table_open":
            rows = []
        elif token.type == "tr_open":
            rows.append([])
        elif token.type in ("th_open", "td_open"):
            rows[-1].append("")
            is_in_cell = True
        elif token.type in ("th_close", "td_close"):
            is_in_cell = False
        elif token.type == "table_close" and rows[0][0] == first_heading:
            return rows
        elif is_in_cell:
            rows[-1][-1] += token.content
    raise LookupError(f"{page.name} has no table that begins with {first_heading}")


def write_examples(folder):
    """The spreadsheet is the one that the first report prints, with a film for each row."""
    rows = table(DOCS / "first-report.md", "File")
    with (folder / "films.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    for name in ("films", "results"):
        (folder / name).mkdir()
    for number, (name, *_) in enumerate(rows[1:]):
        excerpt = scene()[to_samples(10 * number) : to_samples(10 * number + 12)]
        write_film(folder / "films" / name, [TrackToWrite(excerpt, "aac")])
    shutil.copy(SAMPLE, folder / "film.mp4")
    for name in ("labels.csv", "results/film.csv"):
        shutil.copy(SAMPLE.with_name("labels.csv"), folder / name)
    shutil.copy(HEBBAR.weights, folder / "mine.safetensors")
    cue = "1\n00:00:02,200 --> 00:00:04,900\nThe last ferry left an hour ago.\n"
    (folder / "film.srt").write_text(cue)
