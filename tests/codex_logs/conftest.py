import shutil

import pytest

from tests.rig.client_scripts import tour
from tests.rig.client_sessions import Stage


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """The tour on the real Codex. Never edit it."""
    stage = Stage("codex", tmp_path_factory.mktemp("tour").resolve()).furnish()
    stage.play(*tour(stage))
    return stage


@pytest.fixture
def logs(played, home):
    """Copies in this test's home: the logs of the first session, its subagent and its fork."""
    shutil.copytree(played.home / ".codex/sessions", home / ".codex/sessions")
    return sorted(home.glob(".codex/sessions/*/*/*/*"))


@pytest.fixture
def stage(tmp_path):
    return Stage("codex", tmp_path.resolve() / "stage")
