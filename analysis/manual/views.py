from functools import cache
from typing import NamedTuple

from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from analysis.pages.access import VIEWER, allow

FIRST = (
    *("guide", "first-report", "library", "explore", "characters", "labels", "method"),
    *("model-card", "systems", "formats", "deployment", "api", "benchmarks"),
)


class Page(NamedTuple):
    name: str
    title: str
    html: str


@allow(get=VIEWER)
def start(request: HttpRequest) -> HttpResponse:
    return redirect("help-page", FIRST[0])


@allow(get=VIEWER)
def page(request: HttpRequest, name: str) -> HttpResponse:
    """Its address ends like its file's name, so the manual's own links work here too."""
    if name not in _pages():
        raise Http404
    return render(
        request, "manual/page.html", {"shown": _pages()[name], "pages": _pages().values()}
    )


@allow(get=VIEWER)
def picture(request: HttpRequest, name: str) -> FileResponse:
    path = settings.DOCS_DIR / "pictures" / f"{name}.png"
    if not path.is_file():
        raise Http404
    return FileResponse(path.open("rb"))


@cache
def _pages() -> dict[str, Page]:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.use(anchors_plugin, max_level=3)
    names = sorted(path.stem for path in settings.DOCS_DIR.glob("*.md"))
    pages = {}
    for name in sorted(names, key=lambda name: (*FIRST, name).index(name)):
        text = (settings.DOCS_DIR / f"{name}.md").read_text(encoding="utf-8")
        html = markdown.render(text)
        for wide in ("table", "pre"):  # so that the keyboard can scroll them
            html = html.replace(f"<{wide}>", f'<{wide} tabindex="0">')
        pages[name] = Page(name, text.partition("\n")[0].lstrip("# "), html)
    return pages
