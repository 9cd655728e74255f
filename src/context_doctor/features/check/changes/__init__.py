"""Says what is behind each figure that changed, and what no longer reaches a host."""
