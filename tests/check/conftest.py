import json

import pytest

from tests.rig.repository import repo

__all__ = ["repo"]


@pytest.fixture
def check(cli, repo):
    """The JSON of `check`, whose exit status must agree with it."""

    def run(*words, path=None):
        outcome = cli("check", path or repo.root, "--format", "json", *words)
        assert outcome.err == ""
        verdict = json.loads(outcome.out)
        assert outcome.status == (0 if verdict["passed"] else 1)
        return verdict

    return run
