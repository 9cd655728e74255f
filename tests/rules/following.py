"""Follows a suggestion mechanically, from its JSON. Shares no code with the product."""

import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tests.rig.dsh_oracle import figures, record


@contextmanager
def followed(suggestion: dict[str, Any]) -> Iterator[None]:
    """Apply its edits, and undo them afterwards."""
    if suggestion.get("moves"):
        with _moved(suggestion):
            yield
        return
    source = Path(suggestion["path"])
    original = source.read_bytes()
    goes_to = {
        number: edit["moveTo"]
        for edit in suggestion["edits"]
        for number in range(edit["line"], edit["line"] + edit["lineCount"])
    }
    created = {Path(path) for path in goes_to.values() if path}
    assert not any(path.exists() for path in created)
    source.write_bytes(b"")
    for number, line in enumerate(original.splitlines(keepends=True), 1):
        if destination := goes_to.get(number, source):
            Path(destination).parent.mkdir(parents=True, exist_ok=True)
            with open(destination, "ab") as file:
                file.write(line)
    try:
        yield
    finally:
        source.write_bytes(original)
        for path in created:
            path.unlink()


@contextmanager
def _moved(suggestion: dict[str, Any]) -> Iterator[None]:
    """Run its command at the project root."""
    root = next(p for p in Path(suggestion["path"]).parents if (p / ".git").exists())
    command = shlex.split(suggestion["command"])
    argv = [sys.executable, "-m", "context_doctor", *command[1:]]
    diff = subprocess.run(argv, cwd=root, capture_output=True, check=True).stdout
    subprocess.run(["git", "apply"], cwd=root, input=diff, check=True)
    try:
        yield
    finally:
        subprocess.run(["git", "apply", "--reverse"], cwd=root, input=diff, check=True)


def real_tokens(cwd: Path, **options: Any) -> int:
    parts = figures(record(cwd, **options))
    return sum(parts[name]["tokens"] for name in ("system", "tools", "instructions", "skills"))
