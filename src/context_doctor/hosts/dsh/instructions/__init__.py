"""DSH's instruction files: found on disk, fitted to the budget, or read back from a request."""
