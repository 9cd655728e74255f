"""Reads Codex's session logs, which it calls rollouts."""
