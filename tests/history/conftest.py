import json

import pytest


@pytest.fixture
def history(cli, workspace):
    """The JSON report of the workspace's project."""

    def run(*words):
        outcome = cli("history", workspace.root, "--format", "json", *words)
        assert (outcome.status, outcome.err) == (0, "")
        return json.loads(outcome.out)

    return run
