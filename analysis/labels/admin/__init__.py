"""Labels in the admin. Every change goes through `editing` or `approving`, as on the site."""

from analysis.labels.admin import assignments, edits, rows, sets

__all__ = ["assignments", "edits", "rows", "sets"]
