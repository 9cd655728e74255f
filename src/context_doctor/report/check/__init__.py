"""The views of `check`'s verdict."""
