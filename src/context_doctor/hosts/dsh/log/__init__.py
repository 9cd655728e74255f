"""DSH's session logs: finding them, streaming their events, and what their requests carried."""
