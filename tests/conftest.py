import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

from context_doctor.cli import main
from tests.rig.installed import CORPUS, LINES, dsh_command, unpack

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Start with the long browser tests, so that no core sits idle at the end."""
    items.sort(key=lambda item: item.path.parent.name not in ("plugin", "on_demand"))


@dataclass(frozen=True)
class Workspace:
    """A project and the user's home. `~/` in a path means the home."""

    root: Path
    home: Path

    def path(self, name):
        return self.home / name[2:] if name.startswith("~/") else self.root / name

    def write(self, name, content):
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real home, or a host's variables."""
    for name in list(os.environ):
        if name.startswith(("DSH_", "DEEPSEEK_", "CODEX_", "CLAUDE", "ANTHROPIC_", "NO_COLOR")):
            monkeypatch.delenv(name)
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    return folder


@pytest.fixture
def workspace(home):
    root = home.with_name("project")
    (root / ".git").mkdir(parents=True)
    return Workspace(root, home)


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session", params=LINES)
def line(request):
    """Each supported line of DSH."""
    return request.param


@pytest.fixture(scope="session")
def dsh(line):
    """The real host's command. A missing host fails the test: run `scripts/setup`."""
    return dsh_command(line)


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("the corpus of public repositories is absent: see CONTRIBUTING.md")
    return CORPUS


@pytest.fixture(scope="session")
def corpus_repo(corpus, tmp_path_factory):
    """Gives the root of a corpus repository by name. Tests share it, so never edit it."""
    folder = tmp_path_factory.mktemp("corpus").resolve()
    return cache(lambda repo: unpack(repo, folder))
