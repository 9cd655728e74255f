"""`dsh plugin add` and `remove`, and what the model is told while the engine is out of reach."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from context_doctor import __version__
from context_doctor.hosts.dsh.plugin import PACKAGE, bundle_directory
from tests.rig.dsh_oracle import record
from tests.rig.installed import REPOSITORY, RIG
from tests.rig.plugin import tool_results
from tests.rig.provider import Reply

PATH = os.environ["PATH"]  # With Node and git; the `machine` fixture narrows it.
INSIDE = Path(bundle_directory()).relative_to(REPOSITORY).as_posix()
AUDIT = Reply(tool_calls=[("context_audit", {})])


def plugin_command(machine, *words):
    pnpm = sorted(RIG.glob("pnpm@*"))[-1] / "node_modules" / ".bin"
    path = f"{pnpm}{os.pathsep}{PATH}"
    machine.run("plugin", "--profile", "headless", *words, PATH=path, npm_config_offline="true")


def ask_for_audits(machine, workspace, *steps):
    """The model calls the tool once after each step. Returns what it was told."""
    waiting = list(steps)

    def model(_body):
        if not waiting:
            return Reply()
        waiting.pop(0)()
        return AUDIT

    run = record(workspace.root, home=machine.home, dsh=machine.dsh, replies=model)
    assert run.returncode == 0, run.stderr
    return tool_results(run.requests[-1])


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """A repository that holds the built files where ours does."""
    root = tmp_path_factory.mktemp("repository")
    shutil.copytree(bundle_directory(), root / INSIDE)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Add"]):
        subprocess.run(["git", *words], cwd=root, check=True, capture_output=True)
    return f"git+{root.as_uri()}#path:/{INSIDE}"


def test_added_from_a_git_url_the_tool_asks_for_the_engine_and_then_finds_it_on_path(
    git_url, machine, workspace, monkeypatch
):
    dump = machine.dump("headless")
    plugin_command(machine, "add", git_url)
    commands = workspace.home / "bin"
    commands.mkdir()
    monkeypatch.setenv("PATH", str(commands), prepend=os.pathsep)
    engine = shutil.which("context-doctor", path=os.path.dirname(sys.executable))

    missing, report = ask_for_audits(
        machine, workspace, lambda: None, lambda: (commands / "context-doctor").symlink_to(engine)
    )

    assert "engine is not installed" in missing
    assert "context-doctor install" in missing
    assert "tokens" in report
    assert "Error" not in report
    plugin_command(machine, "remove", PACKAGE)
    assert machine.dump("headless") == dump


def test_the_official_commands_and_ours_take_over_from_each_other(machine, cli, tmp_path):
    dump = machine.dump("headless")
    profile = machine.dsh_home / "profiles" / "headless"
    source = shutil.copytree(bundle_directory(), tmp_path / "source")
    other = tmp_path / "other"
    other.mkdir()
    (other / "package.json").write_text('{"name": "other", "version": "1.0.0"}')

    plugin_command(machine, "add", f"file:{source}")
    assert "\n- id: context-doctor\n" in machine.dump("headless")
    assert "Updated in" in cli("install", "--profile", "headless").out
    plugin_command(machine, "add", f"file:{other}")
    assert (profile / "node_modules" / PACKAGE / "engine.json").exists()

    plugin_command(machine, "remove", PACKAGE)
    assert machine.dump("headless") == dump
    assert cli("uninstall").status == 0
    assert not list(profile.glob(f"*/{PACKAGE}"))
    assert (profile / "node_modules" / "other").exists()


def test_after_an_upgrade_or_a_move_the_tool_says_to_install_again(newest, workspace, cli):
    cli("install", "--profile", "headless")
    installed = newest.dsh_home / "profiles" / "headless" / "node_modules" / PACKAGE
    code = (installed / "index.js").read_text("utf-8")
    (installed / "index.js").write_text(code.replace(f'"{__version__}"', '"0.0.1"'), "utf-8")

    def use(python):
        note = json.dumps({"python": str(python)})
        return lambda: (installed / "engine.json").write_text(note)

    older, vanished, emptied = ask_for_audits(
        newest,
        workspace,
        lambda: None,
        use(workspace.home / "gone" / "python"),
        use(newest.dsh.with_name("python")),  # A Python without the package.
    )

    assert f"plugin is 0.0.1, but its engine is {__version__}" in older
    assert "its Python has moved" in vanished
    assert all("`context-doctor install` again" in told for told in (older, vanished, emptied))

    cli("install", "--profile", "headless")
    [report] = ask_for_audits(newest, workspace, lambda: None)
    assert "tokens" in report
    assert "Error" not in report
