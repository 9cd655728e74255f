"""One line for Claude Code's status line."""
