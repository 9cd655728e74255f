"""The files that make up an installed plugin."""

import json
import sys
from pathlib import Path

from context_doctor.hosts.dsh.plugin import INTERPRETER_FILE, bundle_directory


def files_to_install() -> dict[str, bytes]:
    """The built package, and the note that names the Python which runs its engine."""
    # Not resolved: a virtual environment's interpreter is a link, and works only as one.
    interpreter = json.dumps({"python": sys.executable}) + "\n"
    return files_in(Path(bundle_directory())) | {INTERPRETER_FILE: interpreter.encode()}


def files_in(folder: Path) -> dict[str, bytes]:
    files = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def is_ours(folder: Path) -> bool:
    """Whether the package is ours. Anyone can use the name, so a key in the manifest decides."""
    manifest = folder / "package.json"
    return manifest.is_file() and b'"contextDoctor"' in manifest.read_bytes()
