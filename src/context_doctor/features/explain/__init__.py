"""`explain`: which part of a file is dear, and why a host ignores something."""
