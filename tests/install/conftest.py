import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.rig.dsh_oracle import host_env
from tests.rig.installed import LINES, dsh_command


@dataclass(frozen=True)
class Machine:
    """A user's home and their DSH."""

    home: Path
    dsh: Path

    @property
    def dsh_home(self):
        return self.home / ".dsh"

    @property
    def web(self):
        return self.dsh_home / "profiles" / "web"

    def run(self, *words, **env):
        """Run the host's command, which must succeed."""
        env = host_env(self.home, "http://127.0.0.1:9") | env
        argv = [self.dsh, *words]
        done = subprocess.run(argv, env=env, capture_output=True, text=True, timeout=180)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def dump(self, profile="web"):
        done = self.run("--profile", profile, "--dump-config")
        return done.stdout + done.stderr

    def files(self):
        """Every file with its content, and every folder."""
        paths = self.dsh_home.rglob("*")
        return {str(path): path.is_file() and path.read_bytes() for path in paths}


def edit_json(file, change):
    value = json.loads(file.read_text("utf-8"))
    change(value)
    file.write_text(json.dumps(value, indent=2) + "\n", "utf-8")


def _machine(home, dsh, monkeypatch):
    for name, value in host_env(home, "http://127.0.0.1:9").items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PATH", os.fspath(dsh.parent))  # So there is no Node and no pnpm.
    return Machine(home, dsh)


@pytest.fixture
def machine(home, dsh, monkeypatch):
    return _machine(home, dsh, monkeypatch)


@pytest.fixture(scope="session")
def used_once(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("used"), dsh_command(LINES[0]))
    machine.dump()
    return machine


@pytest.fixture
def newest(used_once, home, monkeypatch):
    """For what does not depend on the host's line: a machine whose web profile exists."""
    shutil.copytree(used_once.dsh_home, home / ".dsh")
    return _machine(home, used_once.dsh, monkeypatch)
