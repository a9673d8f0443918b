"""Scores against approved labels."""
