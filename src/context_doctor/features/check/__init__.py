"""Fails when a repository's context grows or breaks."""
