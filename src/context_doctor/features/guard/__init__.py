"""How long until the context limit, and when to compact."""
