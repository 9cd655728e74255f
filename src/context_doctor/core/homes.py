"""The user's home, and folders that a variable can move. It loads nothing slow."""

import os
from collections.abc import Mapping


def user_home(environ: Mapping[str, str]) -> str:
    variable = "USERPROFILE" if os.name == "nt" else "HOME"
    return os.path.abspath(environ.get(variable) or os.path.expanduser("~"))


def expand_home(path: str, home: str) -> str:
    """The absolute form of a configured path, which may start with `~`."""
    if path == "~" or path.startswith(("~/", "~\\")):
        path = f"{home}{os.sep}{path[2:]}"
    return os.path.abspath(path)


def chosen_folder(value: str, home: str, default: str, *, tilde: bool) -> str:
    """The folder that a variable's `value` names; if it is blank, `default` in the user's home."""
    if not value.strip():
        return os.path.join(home, default)
    return expand_home(value, home) if tilde else os.path.abspath(value)
