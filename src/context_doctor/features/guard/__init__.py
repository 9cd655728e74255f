"""How long until the context limit, and when to compact."""

DEFAULT_THRESHOLD = 0.8
