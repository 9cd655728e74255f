"""`explain`: which part of a file costs the most, and why a host ignores something."""
