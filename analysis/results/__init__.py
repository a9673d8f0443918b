"""Analyses, their results and corrections, and the film's page."""
