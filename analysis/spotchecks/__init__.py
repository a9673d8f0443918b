"""Listening to random moments, for a corrected share."""
