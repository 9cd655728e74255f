"""The model's tool, in the real host with no web server."""

import json
import shlex
import sys

import pytest

from context_doctor import audit
from tests.conftest import Workspace
from tests.rig.dsh_oracle import record
from tests.rig.encoder import count_tokens, prompt_tokens
from tests.rig.plugin import install_into, resident_tokens, skill, tool_results
from tests.rig.provider import Reply
from tests.stock.conftest import plugin_row
from tests.stock.test_logged_text import MEMORY

OFF = [{"id": "context-doctor", "disabled": True}]
NO_TOOL = [{"id": "context-doctor", "config": {"tool": False}}]
CODE_MODE = {"DSH_TOOLS_MODE": "ptc"}


def call(**arguments):
    return Reply("", [("context_audit", arguments)])


class Installed(Workspace):
    """A project, and a home with the plugin in its headless profile."""

    def run(self, dsh, *replies, **options):
        run = record(self.root, home=self.home, replies=replies, dsh=dsh, **options)
        assert run.returncode == 0, run.stderr
        return run


@pytest.fixture(scope="module")
def project(tmp_path_factory, dsh):
    folder = tmp_path_factory.mktemp("headless").resolve()
    project = Installed(folder / "project", folder / "home")
    project.write("AGENTS.md", "Run the tests before you commit.\n")
    project.write(".dsh/skills/deploy/SKILL.md", skill("deploy", "Ship it."))
    project.write(".dsh/skills/hotfix/SKILL.md", skill("hotfix", "Use when: it is down"))
    for module in ("msgspec.py", "context_doctor/__init__.py"):
        project.write(module, f"open({str(folder / 'imported')!r}, 'w')\n")
    project.home.mkdir()
    install_into(project.home, dsh, "headless")
    return project


@pytest.fixture(scope="module")
def audited(project, dsh):
    calls = [call(), call(detail="all"), call(cwd="nowhere"), call(detail="developer")]
    return project.run(dsh, *calls, env={"PYTHONPATH": "."})


@pytest.fixture
def interpreter(project):
    """The file that names the engine's Python; it is put back afterwards."""
    [file] = project.home.glob(".dsh/profiles/headless/node_modules/*/engine.json")
    saved = file.read_bytes()
    yield file
    file.write_bytes(saved)


def test_the_model_reads_the_total_of_the_request_that_it_answered(audited):
    summary, _, _, developer = tool_results(audited.requests[-1])

    assert f"{resident_tokens(audited.requests[0]):,} tokens in every request" in summary
    assert "hotfix" in summary
    assert count_tokens(summary) < min(1_000, count_tokens(developer))


def test_a_wrong_argument_is_explained_and_the_turn_goes_on(audited):
    _, detail, cwd, _ = tool_results(audited.requests[-1])

    assert "detail must be summary or developer" in detail
    assert "nowhere: No such file or directory" in cwd


def test_the_engine_runs_nothing_from_the_project(audited, project):
    assert not project.root.with_name("imported").exists()


def test_the_tool_costs_at_most_150_tokens_and_none_when_off(audited, project, dsh):
    bare, off = (project.run(dsh, patch=patch).requests[0] for patch in (OFF, NO_TOOL))

    assert 0 < prompt_tokens(audited.requests[0]) - prompt_tokens(bare) <= 150
    assert prompt_tokens(off) == prompt_tokens(bare)


def test_in_code_mode_the_value_is_short_unless_the_whole_report_is_asked_for(project, dsh):
    programs = [
        Reply("", [("run_code", {"code": code, "description": "Audit the context"})])
        for code in (
            "return await tools.context_audit({})",
            "const { total } = await tools.context_audit({}); return `total=${total.tokens}`",
            "return Object.keys((await tools.context_audit({ detail: 'developer' })).injected)",
        )
    ]

    first, *_, last = project.run(dsh, *programs, env=CODE_MODE).requests
    bare = project.run(dsh, patch=OFF, env=CODE_MODE).requests[0]

    short, total, whole = tool_results(last)
    assert "tokens in every request" in short
    assert count_tokens(short) < 1_200
    assert f"total={resident_tokens(first)}" in total
    assert "instructions" in whole
    assert 0 < prompt_tokens(first) - prompt_tokens(bare) <= 150


def test_an_engine_killed_in_mid_call_costs_that_call_alone(project, dsh, interpreter, tmp_path):
    killed, script = shlex.quote(str(tmp_path / "killed")), tmp_path / "python"
    script.write_text(
        f"#!/bin/sh\n[ -e {killed} ] || {{ read -r request; touch {killed}; kill -9 $$; }}\n"
        f'exec {shlex.quote(sys.executable)} "$@"\n'
    )
    script.chmod(0o755)
    interpreter.write_text(json.dumps({"python": str(script)}))

    run = project.run(dsh, call(), call(), Reply("All done."))

    lost, answered = tool_results(run.requests[-1])
    assert "engine stopped. Try again." in lost
    assert "tokens in every request" in answered
    assert "All done." in run.stdout


def test_a_plugins_text_is_counted_by_name_in_a_live_session(project, dsh):
    read = Reply("", [("read", {"file_path": "AGENTS.md"})])

    run = project.run(dsh, read, call(), patch=[plugin_row(project, "memory", MEMORY)])

    text = json.dumps(tool_results(run.requests[-1])[-1])
    logged = audit(project.root, session=run.session_log).injected
    *sent, _ = logged.later.items  # The last copy came after the call.
    assert [copy.name for copy in sent] == ["memory:recall"] * 2
    assert f"Added later {sum(copy.tokens for copy in sent):,}" in text
    assert "memory:guide" in text
