"""DSH's skills: where it finds them, what it requires of one, and the catalog that it sends."""
