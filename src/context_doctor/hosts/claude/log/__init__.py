"""Reads Claude Code's session logs."""
