"""Runs that are killed, or that meet another run."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from itertools import count

import pytest

from context_doctor import InputError
from context_doctor.hosts.dsh import install as installer
from context_doctor.hosts.dsh.plugin import PACKAGE
from tests.install.conftest import Machine
from tests.rig.installed import dsh_command

CHANGES = {"os.rename", "os.mkdir", "os.remove", "os.rmdir", "os.chmod"}
SAVED = "- id: context-doctor\n  config: {thresholdRatio: 0.5}\n"
OLD_BUILD = "// The old build.\n"


def kill_at(step, run):
    """Run in a child that dies just before its `step`th change of a file. False if it finished."""
    if (child := os.fork()) == 0:
        steps = count(1)

        def watch(event, arguments):
            writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if (writes or event in CHANGES) and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(watch)
        try:
            run()
        finally:
            os._exit(1 if sys.exception() else 0)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


@pytest.fixture
def quick_host(used_once, monkeypatch):
    """Stands in for `dsh` inside the hundreds of runs. The real one judges what they leave."""

    def run(self, *words, home=None):
        if home:
            shutil.copytree(used_once.web, home / "profiles" / "web")
        return "0.2.1" if "--version" in words else f"# == {PACKAGE}\n"

    monkeypatch.setattr(installer.Command, "_run", run)


def what_dsh_reads(machine):
    names = ("package.json", "cordis.patch.yml", f"node_modules/{PACKAGE}/**/*")
    files = (file for name in names for file in machine.web.glob(name) if file.is_file())
    return frozenset((file, file.read_bytes()) for file in files)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("task", ["first install", "upgrade", "uninstall"])
def test_after_a_kill_at_any_step_dsh_starts_and_the_next_run_finishes(
    home, tmp_path, quick_host, task
):
    machine = Machine(home, dsh_command("0.1.5"))  # The line that a missing bundle stops.

    def install():
        installer.install(machine.dsh_home, ["web"], sys.executable)

    def reset():
        shutil.rmtree(machine.dsh_home)
        shutil.copytree(start, machine.dsh_home)

    machine.dsh_home.mkdir()
    if task != "first install":
        install()
        (machine.web / "cordis.patch.yml").write_text(SAVED)
        for copy in machine.web.glob(f"*/{PACKAGE}"):
            (copy / "retired.js").write_text(OLD_BUILD)
    run = (lambda: installer.uninstall(machine.dsh_home)) if task == "uninstall" else install
    start = shutil.copytree(machine.dsh_home, tmp_path / "start")
    run()
    finished, judged = contents(machine), set()

    for step in count(1):
        reset()
        if not kill_at(step, run):
            break
        if (state := what_dsh_reads(machine)) not in judged:
            judged.add(state)
            other = Machine(tmp_path / f"killed-{step}", machine.dsh)
            shutil.copytree(machine.dsh_home, other.dsh_home)
            other.dump()
        run()
        assert contents(machine) == finished, step

    assert step > 20
    assert len(judged) >= 4


def contents(machine):
    """An empty folder may stay behind, and the manifest's keys may change places."""
    files = {path: data for path, data in machine.files().items() if data is not False}
    manifest = str(machine.web / "package.json")
    assert not list(machine.dsh_home.rglob(".context-doctor-*"))
    return files | {manifest: json.loads(files[manifest])}


def slow_dsh(machine, folder):
    """Says when it is asked for a profile, and then waits until the file `go` exists."""
    script = folder / "slow-dsh"
    script.write_text(
        f'#!/bin/sh\nif [ "$1" = --profile ]; then : > {folder}/asked\n'
        f"until [ -e {folder}/go ]; do /bin/sleep 0.02; done; fi\n"
        f'exec {machine.dsh} "$@"\n'
    )
    script.chmod(0o755)
    return script


def start_install(dsh, folder):
    argv = [sys.executable, "-m", "context_doctor", "install", "--profile", "web", "--dsh", dsh]
    process = subprocess.Popen(argv, stdout=subprocess.DEVNULL)
    while not (folder / "asked").exists() and process.poll() is None:
        time.sleep(0.02)
    return process


def test_two_installs_at_once_in_a_new_home_both_succeed(newest, tmp_path):
    shutil.rmtree(newest.dsh_home)
    dsh = slow_dsh(newest, tmp_path)

    runs = [start_install(dsh, tmp_path), start_install(dsh, tmp_path)]
    time.sleep(3)  # Longer than the wait for a profile's lock.
    (tmp_path / "go").touch()

    assert [run.wait() for run in runs] == [0, 0]
    assert "\n- id: context-doctor\n" in newest.dump()


def test_sigterm_undoes_the_run(newest, tmp_path):
    before = newest.files()

    run = start_install(slow_dsh(newest, tmp_path), tmp_path)
    run.terminate()

    assert (run.wait(), newest.files()) == (128 + signal.SIGTERM, before)


@pytest.mark.parametrize("moment", ["new_profile", "dump_config"])
def test_a_failed_run_keeps_a_profile_that_someone_else_made_or_changed(
    newest, quick_host, monkeypatch, moment
):
    own = shutil.move(newest.web, newest.home / "web")
    step = getattr(installer.Command, moment)

    def meanwhile(*arguments):
        shutil.copytree(own, newest.web, dirs_exist_ok=True)
        (newest.web / "notes.md").write_text("Mine.")
        return step(*arguments)

    monkeypatch.setattr(installer.Command, moment, meanwhile)
    (newest.dsh_home / "profiles" / "broken").mkdir()
    (newest.dsh_home / "profiles" / "broken" / "package.json").write_text("{")

    with pytest.raises(InputError, match="not valid JSON"):
        installer.install(newest.dsh_home, ["web", "broken"])

    assert (newest.web / "notes.md").read_text() == "Mine."
    assert PACKAGE not in (newest.web / "package.json").read_text()


@pytest.mark.parametrize("record", ["", "{pid}\n"])
def test_a_lock_that_no_live_run_holds_is_taken_over(newest, quick_host, record):
    (lock := newest.web / "package.json.lock").write_text(record.format(pid=os.getpid()))

    installer.install(newest.dsh_home, ["web"])

    assert not lock.exists()
