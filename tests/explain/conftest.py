import json

import pytest

from tests.clients.conftest import Project
from tests.rig.repository import git


class Asker(Project):
    def ask(self, word, *options, cwd="."):
        """The command's outcome in a directory of the project."""
        (self.root / cwd).mkdir(parents=True, exist_ok=True)
        self.chdir(self.root / cwd)
        return self.cli("explain", word, *options)

    def items(self, word, *options, cwd="."):
        outcome = self.ask(word, "--format", "json", *options, cwd=cwd)
        assert (outcome.status, outcome.err) == (0, "")
        return json.loads(outcome.out)["items"]

    def hosts(self, word, *options, cwd="."):
        [item] = self.items(word, *options, cwd=cwd)
        return {delivery["host"]: delivery for delivery in item["hosts"]}

    def states(self, word, *options, cwd="."):
        return [delivery["state"] for delivery in self.hosts(word, *options, cwd=cwd).values()]

    def areas(self, delivery):
        return [
            (area["path"].removeprefix(str(self.root)), area["reach"], area["state"])
            for area in delivery["directories"]
        ]


@pytest.fixture
def project(workspace, cli, monkeypatch):
    git(workspace.root, "init", "-q")
    asker = Asker(workspace)
    asker.cli, asker.chdir = cli, monkeypatch.chdir
    return asker
