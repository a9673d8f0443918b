"""A film's details, flags, editions and playback."""
