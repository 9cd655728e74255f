"""What Claude Code rejects, ignores or cuts in silence is a finding."""

import json

import pytest

from tests.clients.samples import added, skill, tools
from tests.rig import client_request as sent


def findings(project, cli, *words):
    """The text of each finding, by its rule, file and line."""
    report = json.loads(cli("--host", "claude", project.root, "--format", "json", *words).out)
    return {
        (f["rule"], project.short(f["path"]), f["line"]): f["text"] for f in report["suggestions"]
    }


def test_one_invalid_value_voids_the_whole_settings_file(project, cli):
    rejected = {"claudeMdExcludes": ["**/CLAUDE.md"], "cleanupPeriodDays": "30"}
    tolerated = {"claudeMdExcludes": ["**/CLAUDE.local.md"], "theme": 3, "attribution": False}
    tolerated |= {"mcpServers": {}, "output_style": "x", "hooks": {"OnStart": []}}
    project.write({"CLAUDE.md": "Team.", "CLAUDE.local.md": "Mine."})
    project.write({".claude/settings.json": json.dumps(rejected, indent=0)})
    project.write({"~/.claude/settings.json": json.dumps(tolerated, indent=0)})

    context, _ = project.agreed("claude")

    assert (project.files(context), context.unknown) == (["CLAUDE.md"], ())
    found = findings(project, cli)
    assert "cleanupPeriodDays must be of type integer" in found.pop(
        ("rejected-config", ".claude/settings.json", 5)
    )
    assert list(found) == [("ignored-key", "~/.claude/settings.json", line) for line in (7, 8, 10)]


def test_server_text_that_is_cut_and_tools_that_are_dropped(project, cli):
    listed = [*tools(1), {"name": "x" * 130, "inputSchema": {"type": "object"}}]
    instructions = "Search first. " * 425
    servers = {"docs": project.server("docs", listed, instructions), "web": {"url": "x"}}
    project.write({".mcp.json": json.dumps({"mcpServers": servers}, indent=0)})
    project.write({"../docs.json": {"tools": listed, "instructions": instructions}})

    _, request = project.agreed("claude")

    text = "".join(sent.texts(request))
    assert f"{instructions[:4096]}… [truncated]" in text
    assert ("mcp__docs__tool-00" in text, "x" * 130 in text) == (True, False)
    found = findings(project, cli, "--tools", project.root.parent / "docs.json")
    assert "first 4,096 of the 5,950 characters" in found.pop(("cut-server-text", ".mcp.json", 3))
    assert [rule for rule, _, _ in found] == ["dropped-server"] * 2


def test_imports_rules_and_skills_that_are_not_what_they_seem(project, cli):
    project.write(
        {
            ".claude/CLAUDE.md": "@docs/style.md\n\n@gone.md\n\nAsk @sam about @scope/package.",
            "docs/style.md": "Style.",
            "src/a/main.tsx": "",
            ".claude/rules/globs.md": "---\nglobs: src/**\n---\nCursor's key.",
            ".claude/rules/never.md": "---\npaths: lib/**/*.py\n---\nNo such file.",
            ".claude/rules/scoped.md": '---\npaths: "src/**/*.{ts,tsx}"\n---\nOn demand.',
            ".claude/rules/x.mdc": "Cursor's suffix.",
            ".claude/skill/one/SKILL.md": skill(),
            ".claude/skills/readme/README.md": skill(),
            ".claude/skills/dangling": "-> nowhere",
            ".claude/skills/shown/SKILL.md": skill(more="disable_model_invocation: true\n"),
        }
    )

    context, _ = project.agreed("claude")

    assert project.files(context) == [".claude/CLAUDE.md", ".claude/rules/globs.md"]
    assert list(added(context)) == ["shown"]
    found = findings(project, cli)
    assert found.keys() == {
        ("dead-import", ".claude/CLAUDE.md", 1),
        ("dead-import", ".claude/CLAUDE.md", 3),
        ("ignored-key", ".claude/rules/globs.md", 2),
        ("ignored-file", ".claude/rules/never.md", 2),
        ("ignored-file", ".claude/rules/x.mdc", 1),
        ("ignored-file", ".claude/skill", 1),
        ("ignored-file", ".claude/skills/readme", 1),
        ("broken-skill", ".claude/skills/dangling", 1),
        ("ignored-key", ".claude/skills/shown/SKILL.md", 3),
    }
    assert "write @../docs/style.md" in found["dead-import", ".claude/CLAUDE.md", 1]


def test_a_claude_md_that_keeps_agents_md_out(project, cli):
    project.write({"CLAUDE.md": "AGENTS.md", "AGENTS.md": "Run the tests.\n\nKeep it small."})

    context, _ = project.agreed("claude")

    assert project.files(context) == ["CLAUDE.md"]
    assert list(findings(project, cli)) == [("ignored-file", "AGENTS.md", 1)]
    for remedy in ("@AGENTS.md", "# Claude\n\nRun the tests.\n\nKeep it small."):
        project.write({"CLAUDE.md": remedy})
        assert findings(project, cli) == {}


def test_a_rule_that_denies_reading_also_drops_instructions(project, cli):
    project.write({"CLAUDE.md": "@docs/a.md @b.md", "docs/a.md": "A.", "b.md": "B."})
    project.write(
        {".claude/settings.json": {"permissions": {"deny": ["Read(./docs/**)", "Read(.env)"]}}}
    )

    context, _ = project.agreed("claude")

    assert project.files(context) == ["CLAUDE.md", "b.md"]
    assert ("ignored-file", "docs/a.md", 1) in findings(project, cli)


def test_sub_agents_that_are_not_loaded(project, cli):
    rejected = {
        "bare": "No front matter.",
        "unnamed": skill(),
        "colon": skill(name="a:b"),
        "broken": skill("Use it. Example:\n\n<example>\nuser: hi\n</example>", "broken"),
    }
    others = {"README": "About these.", "good": skill("Helps.", "good", "allowed-tools: Read\n")}
    project.write({f".claude/agents/{name}.md": text for name, text in (rejected | others).items()})

    _, request = project.agreed("claude")

    lines = [row for row in "".join(sent.texts(request)).split("\n") if "(Tools: " in row]
    assert (len(lines), "- good: Helps. (Tools: All tools)" in lines) == (6, True)
    assert findings(project, cli).keys() == {
        *(("rejected-agent", f".claude/agents/{name}.md", 1) for name in rejected),
        ("ignored-key", ".claude/agents/good.md", 4),
    }


def test_a_skill_that_the_instructions_name_must_exist(project, cli):
    orders = [
        "Use the `deploy` skill.",
        "Use the `gone` skill.",
        "Use the `extra` skill if available.",
        "Use the **bold** skill.",
        "For a release, follow .claude/skills/release/SKILL.md.",
        "Read `.claude/skills/deploy/SKILL.md`, and see ~/.claude/skills/mine/SKILL.md.",
    ]
    project.write({"CLAUDE.md": "\n\n".join(orders), ".claude/skills/deploy/SKILL.md": skill()})

    assert list(findings(project, cli)) == [("missing-skill", "CLAUDE.md", n) for n in (3, 7, 9)]


@pytest.mark.parametrize(
    "settings",
    [{"allowedMcpServers": [{"serverName": "other"}]}, {"disabledMcpjsonServers": ["docs"]}],
)
def test_a_tools_file_does_not_bring_back_a_server_that_is_refused(project, settings):
    project.write({".mcp.json": {"mcpServers": {"docs": project.server("docs", tools(3))}}})
    project.write({"~/.claude/settings.json": settings, "../docs.json": {"tools": tools(3)}})

    context, request = project.agreed("claude", tools_files=(str(project.root / "../docs.json"),))

    assert "mcp__docs" not in json.dumps(request)
    assert (context.tools.servers, context.unknown) == ((), ())


def test_side_by_side_a_hosts_own_copy_of_a_skill_gives_the_state(project, cli):
    project.write({".agents/skills/one/SKILL.md": skill(name="one")})
    project.write({".claude/skills/one/SKILL.md": skill(more="disable-model-invocation: true\n")})

    context, _ = project.agreed("claude")

    [item] = json.loads(cli("--host", "all", project.root, "--format", "json").out)["uneven"]
    assert project.left_out(context) == {".claude/skills/one/SKILL.md": "hidden"}
    assert (item["hosts"]["codex"]["state"], item["hosts"]["claude"]["state"]) == ("sent", "hidden")
