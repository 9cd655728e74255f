"""The library: what the command line, the engine and other programs call. One file a feature."""
