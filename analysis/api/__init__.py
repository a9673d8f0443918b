"""The JSON API, for scripts with a token."""
