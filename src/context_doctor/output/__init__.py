"""Lays out a report for a terminal or a file."""
