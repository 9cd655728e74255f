"""Decides which text of an instruction file can safely be removed or moved, and rewrites it."""
