"""Comparing labelled timelines."""
