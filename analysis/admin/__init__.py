from analysis.admin import annotations, films, runs, users

__all__ = ["annotations", "films", "runs", "users"]
