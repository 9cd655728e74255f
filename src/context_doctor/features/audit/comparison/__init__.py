"""The hosts side by side."""
