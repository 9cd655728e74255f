"""How full a DSH session is, followed event by event from a log or a live host."""
