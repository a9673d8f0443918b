"""Many films at once: a folder read in place, and a spreadsheet about it."""
