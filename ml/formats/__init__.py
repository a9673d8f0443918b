"""Segments as files."""
