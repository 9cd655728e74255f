"""Adds the plugin to DSH, and removes it."""
