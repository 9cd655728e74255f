"""Pure functions from a Context to findings, one file a family. None knows a host's name."""
