"""Rebuilds the shipped head from a corpus. Needs the `train` extra."""
