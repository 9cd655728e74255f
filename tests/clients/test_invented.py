"""Random workspaces against the real clients. `CLIENT_SEEDS=1000:1040` runs that range."""

import os

import pytest

from tests.clients.invented import FOLDERS, Inventor

SEEDS = range(*map(int, os.environ.get("CLIENT_SEEDS", "0:5").split(":")))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("client", ["codex", "claude"])
def test_the_files_and_skills_equal_the_real_request(project, client, seed):
    inventor = Inventor(seed)
    project.write(getattr(inventor, client)(project))

    context, request = project.agreed(client, inventor.choice(FOLDERS))

    assert context.host.model == request["model"]
