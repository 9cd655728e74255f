"""What the Codex and Claude Code hosts have in common."""
