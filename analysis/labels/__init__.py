"""Subtitles, sets of labels, their history, and the workbench."""
