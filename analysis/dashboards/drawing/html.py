"""Text and tables as HTML. A template would take most of a page's time over a large table."""

from html import escape

from django.utils.safestring import SafeString, mark_safe

from analysis.dashboards.drawing.blocks import Table, Text


def text(words: Text, with_links: bool) -> SafeString:
    return mark_safe(
        "".join(
            f'<a href="{escape(url)}">{escape(part)}</a>' if url and with_links else escape(part)
            for part, url in words
        )
    )


def rows(table: Table, with_links: bool) -> SafeString:
    kinds = [' class="words"' * (column in table.words) for column in range(len(table.columns))]
    head = "".join(
        f'<th scope="col"{kind}>{escape(name)}</th>'
        for name, kind in zip(table.columns, kinds, strict=True)
    )
    body = "".join(
        f'<tr><th scope="row">{text(first, with_links)}</th>'
        + "".join(
            f"<td{kind}>{text(cell, with_links)}</td>"
            for cell, kind in zip(cells, kinds[1:], strict=True)
        )
        + "</tr>\n"
        for first, *cells in table.rows
    )
    return mark_safe(f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>")
