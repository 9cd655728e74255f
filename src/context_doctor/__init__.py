"""See what every request of a coding agent carries, to the token, and what to cut."""

__version__ = "0.1.0"
