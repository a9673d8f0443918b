"""A plan in words, as its page shows it."""

from typing import Any

from analysis.intake.plan import Plan


def report_of(plan: Plan) -> dict[str, Any]:
    has_sheet = plan.matches or plan.misses or plan.conflicts
    sections = {
        ("Conflicts", "These rows are not applied. Correct the sheet and add it again."): [
            f"Line {row.line}, {row.title or row.file}: {why}" for row, why in plan.conflicts
        ],
        ("Passed over", ""): plan.problems,
        (
            "Trailers and other extras",
            "These are not added, since each would count as a film. Upload any that you want.",
        ): list(map(str, plan.extras)),
        ("Changed files", "These films are analysed again."): [
            f"{film} ({film.file_name})" for film in plan.changed
        ],
        ("Rows with no film", "They are listed as missing until you add their files."): [
            f"Line {row.line}: {row.title or row.file or row.imdb_id} {row.year or ''}"
            for row in plan.misses
        ],
        ("Films with no row", ""): [film.file_name for film in plan.unlisted],
        ("Matches", ""): [
            f"Line {row.line}: {row.title} {row.year or ''} is "
            f"{', '.join(film.file_name or str(film) for film in found.films)}, by {found.how}"
            for row, found in plan.matches
        ],
        ("New films", ""): [f"{film} ({film.file_name})" for film in plan.new if not has_sheet],
    }
    return {
        "new": len(plan.new),
        "known": len(plan.known),
        "sections": [
            {"title": title, "note": note, "lines": lines}
            for (title, note), lines in sections.items()
            if lines
        ],
    }
