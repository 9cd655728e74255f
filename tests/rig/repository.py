"""A real git repository for a test, and text to fill it with."""

import os
import subprocess
from dataclasses import dataclass

import pytest

from tests.conftest import Workspace

PARAGRAPH = "Run the whole test suite before every commit, and never skip a failing test.\n"
OTHER = "Keep every public function documented, with one example of its use.\n"


def git(folder, *words, stdin=None):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    done = subprocess.run(
        ["git", *author, *map(str, words)], cwd=folder, input=stdin, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()


def skill(name, description="Deploys the service to the staging cluster."):
    return f"---\nname: {name}\ndescription: {description}\n---\n\nThe steps.\n"


def prose(words):
    """Text of about two tokens a word, in which nothing repeats."""
    return "".join(f"Rule {n} stands.\n" for n in range(words // 3))


@dataclass(frozen=True)
class Repository(Workspace):
    def add(self, files):
        for name, content in files.items():
            self.write(name, content)

    def read(self, name):
        return self.path(name).read_bytes().decode()

    def link(self, name, target):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).symlink_to(target)

    def git(self, *words):
        return git(self.root, *words)

    def commit(self, files=None):
        self.add(files or {})
        self.git("add", "--all")
        self.git("commit", "-q", "--allow-empty", "-m", "Change")


@pytest.fixture
def repo(workspace, monkeypatch):
    """An empty repository on `main`. Import this fixture into a folder's `conftest.py`."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_CONFIG", "PRE_COMMIT")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    git(workspace.root, "init", "-q", "-b", "main")
    return Repository(workspace.root, workspace.home)
