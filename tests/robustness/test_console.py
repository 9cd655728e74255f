"""Consoles that lack characters, readers that leave, full disks and Ctrl-C."""

import json
import os
import signal
import subprocess

import pytest

from tests.robustness.conftest import COMMAND, run
from tests.robustness.samples import SHARED

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_an_ascii_console_gets_bars_of_its_own_characters_in_the_same_columns(furnished, cli):
    furnished.write(".agents/skills/long/SKILL.md", f"---\nname: {'a' * 64}\ndescription: x\n---\n")
    drawn = cli().out

    done = run(furnished, "", env=ASCII_LOCALE)

    assert "█" in drawn
    assert done.stdout.decode("ascii") == drawn.translate(str.maketrans("█░…", "#.~"))


def test_chinese_is_written_in_the_consoles_own_encoding_or_else_spelled_out(furnished, cli):
    report = cli("guard", "--lang", "zh").out
    word = next(character for character in report if "一" <= character <= "鿿")

    gbk, western = (
        run(furnished, "guard --lang zh", env={"PYTHONIOENCODING": encoding}).stdout
        for encoding in ("gbk", "cp1252")
    )

    assert word in gbk.decode("gbk")
    assert word.encode("unicode_escape") in western


def repeat_a_section(workspace):
    workspace.write("AGENTS.md", f"## A\r\n\r\n{SHARED}\r\n")
    return workspace.write("文 档/AGENTS.md", f"## A\r\n\r\n{SHARED}\r\n## 说明 █…\r\n")


def test_git_applies_a_diff_made_in_a_locale_that_cannot_spell_the_files_name(workspace):
    file = repeat_a_section(workspace)

    diff = run(workspace, "fix", env=ASCII_LOCALE).stdout
    subprocess.run(["git", "apply"], input=diff, cwd=workspace.root, check=True)

    assert file.read_bytes().decode() == "## 说明 █…\r\n"


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_a_diff_is_the_same_bytes_on_every_console(workspace, cli, form):
    repeat_a_section(workspace)
    expected = cli("fix", workspace.root, "--format", form).out

    done = run(workspace, f"fix --format {form}", env={"PYTHONIOENCODING": "cp1252"})

    assert "说明 █…" in expected
    assert (done.returncode, done.stdout.decode()) == (0, expected)


@pytest.mark.parametrize("words", ["", "history --format json", "fix", "guard --watch"])
def test_a_reader_that_has_left_ends_the_command_quietly(furnished, words):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = run(furnished, words, stdout=pipe)

    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("words", ["--help", "check --format sarif", "fix", "guard"])
def test_a_full_disk_is_an_error_and_never_a_verdict(furnished, words):
    with open("/dev/full", "wb") as full:
        done = run(furnished, words, stdout=full, env={"PYTHONUNBUFFERED": ""})

    assert done.returncode == 2
    assert done.stderr == b"context-doctor: cannot write the output: No space left on device\n"


def test_an_error_that_cannot_be_written_keeps_its_status(furnished):
    with open("/dev/full", "wb") as full:
        assert run(furnished, "check --budget -1", stderr=full).returncode == 2


def test_with_both_streams_closed_the_status_is_still_the_verdict(furnished):
    closed = ("sh", "-c", '"$@" >&- 2>&-', "sh")

    assert run(furnished, "guard --format json", before=closed).returncode == 0


@pytest.mark.parametrize("words", ["guard --watch --format json", "engine"])
def test_ctrl_c_ends_a_waiting_command_quietly(furnished, words):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A shell starts a background job with SIGINT ignored, and the tests may be one.
    argv = ["env", "--default-signal=INT", *COMMAND, *words.split()]
    with subprocess.Popen(argv, **pipes) as process:
        process.stdin.write(b"{}\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())

        process.send_signal(signal.SIGINT)

        assert (process.wait(60), process.stderr.read()) == (130, b"")


@pytest.mark.parametrize(
    "command", ["", "guard", "history", "fix", "check", "install", "uninstall", "engine"]
)
def test_help_loads_no_tokenizer(workspace, command):
    assert not loads_the_tokenizer(workspace, f"{command} --help")


def test_the_version_loads_no_tokenizer_and_an_audit_does(workspace):
    assert not loads_the_tokenizer(workspace, "--version")
    assert loads_the_tokenizer(workspace, "audit")


def loads_the_tokenizer(workspace, words):
    done = run(workspace, words, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    return b"splintr" in done.stderr
