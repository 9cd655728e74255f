import os
import subprocess
import sys

import pytest

from tests.robustness.samples import furnish

COMMAND = (sys.executable, "-P", "-m", "context_doctor")


def run(workspace, words, *, before=(), env=None, **options):
    """The real command in a process of its own, behind the command `before`."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run(
        [*before, *COMMAND, *words.split()],
        cwd=workspace.root,
        env=os.environ | (env or {}),
        timeout=300,
        check=False,
        **streams | options,
    )


@pytest.fixture
def furnished(workspace, monkeypatch):
    """A workspace with every sample, as the current directory."""
    furnish(workspace)
    monkeypatch.chdir(workspace.root)
    return workspace
