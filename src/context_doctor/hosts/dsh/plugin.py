"""The names and location of our built plugin, in a checkout or a wheel."""

import os

PACKAGE = "dsh-context-doctor"
ROW = "context-doctor"
# `install` writes `{"python": PATH}` to this file, beside the installed `index.js`.
INTERPRETER_FILE = "engine.json"


def bundle_directory() -> str:
    """The built package, ready to be copied into a profile."""
    return os.path.join(os.path.dirname(os.path.abspath(__file__)), "bundle")
