"""Classifies and prices the sections of an instruction file, and moves them to linked files."""
