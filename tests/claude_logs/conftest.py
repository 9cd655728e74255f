import shutil

import pytest

from tests.rig.client_scripts import tour
from tests.rig.client_sessions import Stage


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """The tour on the real Claude Code, with a sub-agent of the project's own. Never edit it."""
    stage = Stage("claude", tmp_path_factory.mktemp("tour").resolve()).furnish()
    agent = "---\nname: reviewer\ndescription: Reviews a change.\n---\nBe strict.\n"
    stage.write({"project/.claude/agents/reviewer.md": agent})
    stage.play(*tour(stage))
    return stage


@pytest.fixture
def toured(played, home):
    """The tour, with a copy of its home as this test's."""
    shutil.copytree(played.home, home, dirs_exist_ok=True)
    return played


@pytest.fixture
def log(toured, home):
    """Of the tour's first session, in the copy."""
    return next(home.glob(f".claude/projects/*/{toured.sessions()[0]}.jsonl"))


@pytest.fixture
def stage(tmp_path):
    return Stage("claude", tmp_path.resolve() / "stage")
