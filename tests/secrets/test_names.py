"""A secret that is used as a name is masked like any other."""

import json

import pytest

from context_doctor import audit
from tests.secrets.shapes import noise

BODY = noise(36)
KEY = "ghp_" + BODY
LOWER = "sk-" + noise(28, "0123456789abcdef")  # Short enough to name a skill or a DSH server.
PASSWORD = "Winter" + "2024!"


@pytest.fixture
def named(workspace):
    workspace.write("AGENTS.md", "Be brief.\n")
    workspace.write(f".claude/rules/{KEY}.md", "A rule.\n")
    for folder in (".agents", ".claude"):
        text = f"---\nname: {LOWER}\ndescription: Deploys.\n---\nSteps.\n"
        workspace.write(f"{folder}/skills/{LOWER}/SKILL.md", text)
        workspace.write(f"{folder}/skills/{KEY}/SKILL.md", "---\nname: [\n---\n")
    workspace.write(".mcp.json", json.dumps({"mcpServers": {KEY: {"command": "none"}}}))
    tools = [{"name": KEY, "inputSchema": {"type": "object"}}]
    workspace.write(f"{LOWER}.json", json.dumps({"tools": tools}))
    plugins = (f"https://ops:{PASSWORD}@npm.corp/a.js", f"https://npm.corp/b.js?token={BODY}")
    rows = [{"name": url} for url in (*plugins, f"git+https://{KEY}@git.corp/c.git")]
    workspace.write("~/.dsh/cordis.patch.yml", json.dumps([{"insert": rows}]))
    return workspace


def assert_masked(output):
    assert "masked" in output
    assert [part for part in (BODY[:6], LOWER[3:10], PASSWORD[:8]) if part in output] == []


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
@pytest.mark.parametrize("host", ["dsh", "claude", "all"])
def test_no_report_shows_it(named, cli, host, form):
    options = ("--host", host, "--format", form, "--tools", named.root / f"{LOWER}.json")

    assert_masked(cli(named.root, *options, "--detail", "developer").out)


def test_the_library_and_an_error_do_not_show_it(named, cli):
    assert_masked(repr(audit(named.root, detail="developer")))
    assert_masked(cli(named.root, "--tools", f"{KEY}.json").err)


@pytest.mark.parametrize("before", ["\t", "\u200b", "\x1b"])
def test_an_invisible_character_before_it_does_not_let_it_through(workspace, cli, before):
    workspace.write(f".claude/rules/a{before}{LOWER}.md", "A rule.\n")

    assert_masked(cli("check", workspace.root, "--host", "claude", "--format", "json").out)
