"""Where `scripts/setup` puts the real hosts, and where the optional corpus lies."""

import os
import tarfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
RIG = REPOSITORY / ".rig"
LINES = ("0.2.1", "0.1.5")
CORPUS = Path(os.environ.get("CONTEXT_DOCTOR_CORPUS", REPOSITORY.parent / "shared" / "corpus"))


def dsh_command(line):
    return RIG / f"dsh-{line}" / "bin" / "dsh"


def unpack(repo, destination):
    """Unpack one repository of the corpus as a project and return its root."""
    with tarfile.open(CORPUS / f"{repo}.tar.gz") as archive:
        archive.extractall(destination, filter="tar")
    (destination / repo / ".git").mkdir()
    return destination / repo


def filesystem_server(folder):
    """The command line of the reference MCP server for files, allowed to work in `folder`."""
    package = RIG / "server-filesystem@2026.8.31" / "node_modules"
    return [str(package / ".bin" / "mcp-server-filesystem"), str(folder)]
