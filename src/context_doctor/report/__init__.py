"""Reports, and one renderer a format."""
