"""Broken and hostile files: a clear message or an entry in the report, and never a credential."""

import json
import os

import pytest

from tests.clients.samples import skill

KEY = "sk-live-0123456789abcdef"
CLIENTS = pytest.mark.parametrize(
    ("client", "name", "skills"),
    [("codex", "AGENTS.md", ".agents/skills"), ("claude", "CLAUDE.md", ".claude/skills")],
)


@pytest.mark.parametrize(
    ("client", "name", "content", "cause"),
    [
        ("codex", "~/.codex/config.toml", f'model = "m"\ntoken = {KEY}\n', "TOML (line 2)"),
        ("codex", "~/.codex/config.toml", f'["{KEY}"]\n["{KEY}"]\n', "TOML (line 2)"),
        ("codex", "~/.codex/config.toml", f'[mcp_servers.a]\nenv = "{KEY}"', "of type table"),
        ("codex", "~/.codex/config.toml", f'[mcp_servers.a.env]\n"{KEY}" = 1', "wrong type"),
        ("codex", "~/.codex/config.toml", "a = " + "[" * 100_000, "nested too deeply"),
        ("codex", "~/.codex/config.toml", f'a = "{KEY}"'.encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_a_corrupt_codex_config_is_a_finding_without_its_values(
    project, cli, client, name, content, cause
):
    project.write({name: content})

    outcome = cli("--host", client, project.root, "--format", "json")

    assert (outcome.status, outcome.err) == (0, "")
    assert "rejected-config" in outcome.out
    assert cause in outcome.out
    assert KEY not in outcome.out


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("~/.claude.json", f'{{\n"primaryApiKey": {KEY}}}', "not start: not valid JSON (line 2)"),
        (".mcp.json", {"mcpServers": KEY}, 'no "mcpServers" object'),
        (".claude/settings.json", json.dumps([KEY]), "not a JSON object"),
        (".claude/settings.json", {"tui": KEY}, "tui must be one of default, fullscreen"),
        ("~/.claude/settings.json", "[" * 100_000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_a_config_that_claude_code_rejects_is_a_finding_without_its_values(
    project, cli, name, content, cause
):
    project.write({name: content})

    outcome = cli("--host", "claude", project.root, "--format", "json")

    [finding] = json.loads(outcome.out)["suggestions"]
    assert (finding["rule"], finding["path"]) == (
        "rejected-config",
        str(project.workspace.path(name)),
    )
    assert cause in finding["text"]
    assert KEY not in outcome.out + outcome.err


@pytest.mark.parametrize("probe", [(), ("--probe-mcp",)])
@pytest.mark.parametrize("output", ["text", "markdown", "json"])
def test_no_credential_reaches_a_report(project, cli, output, probe):
    absent = str(project.home / KEY)
    server = {"command": absent, "args": [KEY], "env": {"K": KEY}, "headers": {"H": KEY}}
    project.write({"~/.claude.json": {"primaryApiKey": KEY, "mcpServers": {"docs": server}}})
    malformed = {"a": {"headers": KEY}, "b": {"env": {KEY: 1}}, "c": KEY, "d": {"\ud83d": KEY}}
    project.write({".mcp.json": {"mcpServers": malformed}})
    project.write({"~/.claude/settings.json": {"env": {"ANTHROPIC_AUTH_TOKEN": KEY}}})
    table = f'command = "{absent}"\nargs = ["{KEY}"]\nenv.K = "{KEY}"\nhttp_headers.H = "{KEY}"'
    project.write({"~/.codex/config.toml": f"[mcp_servers.docs]\n{table}"})

    for host in ("codex", "claude", "all"):
        words = ("--host", host, "--format", output, "--detail", "developer", *probe)
        outcome = cli(project.root, *words)

        assert (outcome.status, "docs" in outcome.out) == (0, True)
        assert KEY not in outcome.out + outcome.err


@pytest.mark.parametrize(
    ("client", "name", "text"),
    [
        ("codex", "~/.codex/config.toml", '\n\nmodel = "chosen"\n'),
        ("claude", "~/.claude/settings.json", '\n{\n"model": "chosen", "note": "\\ud83d"\n}\n'),
    ],
)
def test_a_config_saved_on_windows_is_read(project, cli, client, name, text):
    project.write({name: "\ufeff" + text.replace("\n", "\r\n")})

    report = json.loads(cli("--host", client, project.root, "--format", "json").out)

    assert report["host"]["model"] == "chosen"


@CLIENTS
def test_pipes_loops_and_bombs_do_not_stop_the_audit(project, cli, client, name, skills):
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    project.write({f"{skills}/good/SKILL.md": skill(), f"{skills}/bomb/SKILL.md": skill(more=bomb)})
    project.write({f"{skills}/deep/SKILL.md": skill(more="k:\n  " + "- " * 100_000 + "\n")})
    project.write({f"{skills}/loop/SKILL.md": "-> SKILL.md", f"a/{name}": f"-> {name}"})
    project.write({f"{skills}/pipe/x": "", f"{skills}/e\x1b[2Jsc/SKILL.md": skill()})
    for pipe in (name, f"{skills}/pipe/SKILL.md"):
        os.mkfifo(project.root / pipe)

    words = ("--host", client, project.root / "a", "--detail", "developer")
    report = json.loads(cli(*words, "--format", "json").out)

    assert "good" in [item["name"] for item in report["injected"]["skills"]["items"]]
    skipped = {project.short(item["path"]) for item in report["leftOut"]}
    assert skipped >= {name, f"a/{name}", f"{skills}/pipe/SKILL.md", f"{skills}/loop/SKILL.md"}
    assert "\x1b" not in cli(*words).out


def test_a_glob_made_to_backtrack_is_matched_at_once(project, cli):
    globs = ["**?" * 40 + "x", "{*,?}" * 40 + "x", "**/CLAUDE.l[a-z]cal.m?"]
    project.write({".claude/settings.json": {"claudeMdExcludes": globs}})
    project.write({"CLAUDE.md": "Sent.", "CLAUDE.local.md": "Excluded."})

    report = json.loads(cli("--host", "claude", project.root, "--format", "json").out)

    assert [item["name"] for item in report["leftOut"]] == ["CLAUDE.local.md"]


@CLIENTS
def test_a_huge_file_is_not_read_to_its_end(project, cli, client, name, skills):
    for path in (name, f"{skills}/huge/SKILL.md"):
        project.write({path: skill() + "Some words.\n" * 400_000})
        os.truncate(project.root / path, 50 * 2**30)

    report = json.loads(cli("--host", client, project.root, "--format", "json").out)

    assert [item["state"] for item in report["leftOut"]] in (["truncated"], ["dropped"])
    assert "huge" in [item["name"] for item in report["injected"]["skills"]["items"]]


@pytest.mark.parametrize("words", [("--session", "latest"), ("guard",)])
def test_one_session_needs_one_host(project, cli, words):
    outcome = cli(*words, "--host", "all", project.root)

    assert outcome.status == 2
    assert f"{words[0]} cannot use --host all: choose from dsh, codex, claude" in outcome.err


@pytest.mark.parametrize("option", ["--profile", "--preset"])
@pytest.mark.parametrize("host", ["codex", "claude"])
def test_a_profile_or_preset_that_does_not_apply_is_refused(project, cli, host, option):
    outcome = cli("--host", host, option, "web", project.root)

    assert outcome.status == 2
    assert option[2:] in outcome.err
