"""Proposes edits, proves them on every host, and prints a diff."""
