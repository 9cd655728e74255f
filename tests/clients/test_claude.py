"""Claude Code's rules, each shown on the real client."""

import json
import re
import time

import pytest

from context_doctor.core.tokens import count
from context_doctor.hosts.shared.servers import wire
from tests.clients.agreement import predict, request_tokens
from tests.clients.samples import added, skill, tools
from tests.rig import client_request as sent

SETTINGS = "~/.claude/settings.json"
# The request also holds the run's own paths, which the recorded sizes leave out.
CLOSE = 0.02


def test_files_load_from_the_top_of_the_file_system_down(project):
    names = ["~/.claude/CLAUDE.md", "~/.claude/rules/own.md", "../CLAUDE.md", "CLAUDE.md"]
    names += [".claude/CLAUDE.md", ".claude/rules/a/b.md", "CLAUDE.local.md", "a/CLAUDE.md"]
    project.write(dict.fromkeys([*names, "a/b/CLAUDE.md"], "The same text."))

    context, _ = project.agreed("claude", "a")

    names[2] = str(project.root.parent / "CLAUDE.md")
    assert project.files(context) == names


def test_a_link_is_not_a_second_file(project, cli):
    text = "Run the whole test suite before each commit, and fix what fails before you go on.\n"
    project.write(
        {"AGENTS.md": text, "CLAUDE.md": "-> AGENTS.md", ".claude/CLAUDE.md": "@../AGENTS.md"}
    )
    project.write({".claude/skills/one/SKILL.md": skill()})

    context, _ = project.agreed("claude")

    assert project.files(context) == ["CLAUDE.md", ".claude/CLAUDE.md"]
    assert (list(added(context)), context.left_out) == (["one"], ())
    report = json.loads(cli("--host", "claude", project.root, "--format", "json").out)
    assert report["suggestions"] == []


def test_two_spellings_of_the_home_are_one_file(project):
    project.write({"~/.claude/CLAUDE.md": "Mine.", "../alias": f"-> {project.home}", "~/app/x": ""})

    env = {"CLAUDE_CONFIG_DIR": str(project.root.parent / "alias" / ".claude")}
    context, _ = project.agreed("claude", project.home / "app", env)

    assert [(file.scope, file.sent) for file in context.instructions.files] == [("global", "Mine.")]


def test_one_private_file_switches_every_agents_md_off(project):
    project.write({"AGENTS.md": "Team.", "a/AGENTS.md": "Near.", "a/.claude/rules/r.md": "Rule."})
    project.write({"CLAUDE.md": "<!-- Nothing but a comment. -->\n"})
    before, _ = project.agreed("claude", "a")

    project.write({"CLAUDE.local.md": "Private."})
    after, _ = project.agreed("claude", "a")

    assert project.files(before) == ["AGENTS.md", "a/.claude/rules/r.md", "a/AGENTS.md"]
    assert project.left_out(after) == {"AGENTS.md": "shadowed", "a/AGENTS.md": "shadowed"}


def test_an_option_loads_both_kinds(project):
    option = {"options": {"instructionFiles": "claude-md-and-agents-md"}}
    project.write({SETTINGS: {"pluginConfigs": {"agents-md@builtin": option}}})
    project.write({"AGENTS.md": "A", "CLAUDE.md": "C", "a/AGENTS.md": "C"})

    context, _ = project.agreed("claude", "a")

    assert project.files(context) == ["CLAUDE.md", "AGENTS.md"]


def test_what_is_an_import(project):
    yes = "See @a.md, @./b.md#part and **@c.md**.\n\n- @d\\ e.md\n\n<!-- x --> @f.json\n\n@1.md\n\n"
    no = "`@n.md` (@n.md) me@n.md \\@n.md\n\n```\n@n.md\n```\n\n<!-- @n.md -->\n\n@gone.md @n.png"
    project.write(dict.fromkeys(["a.md", "b.md", "c.md", "d e.md", "f.json", "n.md", "n.png"], "x"))
    project.write({"CLAUDE.md": yes + no, **{f"{n}.md": f"@{n + 1}.md" for n in range(1, 6)}})

    context, _ = project.agreed("claude")

    imported = ["a.md", "b.md", "c.md", "d e.md", "f.json", "1.md", "2.md", "3.md", "4.md"]
    assert project.files(context) == ["CLAUDE.md", *imported]
    assert project.left_out(context) == {"5.md": "not-read", "n.png": "not-read"}


def test_a_comment_runs_on_to_unindented_lines_in_an_item_but_not_in_a_quote(project):
    quotes = "> <!-- open\n@a.md\n\n> <!-- me@x\n@b.md\n\n"
    items = (
        "- <!-- off:\nfor now\n@n.md -->\n\n1. <!-- open\n@n.md\n2. @c.md\n\n- <!-- open\n\n@d.md\n"
    )
    project.write(dict.fromkeys(["a.md", "b.md", "c.md", "d.md", "n.md"], "x"))
    project.write({"CLAUDE.md": quotes + items})

    context, _ = project.agreed("claude")

    assert project.files(context) == ["CLAUDE.md", "a.md", "b.md", "c.md", "d.md"]


@pytest.mark.parametrize("approved", [False, True])
def test_an_import_from_outside_the_working_directory_needs_approval(project, approved):
    state = {"projects": {str(project.root): {"hasClaudeMdExternalIncludesApproved": approved}}}
    project.write(
        {"CLAUDE.md": "Read:\n\n@AGENTS.md", "AGENTS.md": "Team.", "~/.claude.json": state}
    )

    context, _ = project.agreed("claude", "a")

    assert project.files(context) == ["CLAUDE.md", "AGENTS.md"][: 1 + approved]
    assert [item.line for item in context.instructions.files[0].unsent_imports] == [3] * (
        not approved
    )


def test_front_matter_and_block_comments_are_not_sent(project):
    project.write(
        {
            "CLAUDE.md": "\ufeff---\na: b\n---\n\nOne\r\n\r\n<!-- a\r\nb -->\r\n\r\n"
            "Two <!-- stays -->\r\n",
            "CLAUDE.local.md": "Three\r\n\r\n```\r\n<!-- stays -->\r\n```\r\n",
        }
    )

    context, _ = project.agreed("claude")

    assert [file.sent for file in context.instructions.files] == [
        "One\n\nTwo <!-- stays -->",
        "Three\r\n\r\n```\r\n<!-- stays -->\r\n```",
    ]


def test_rules_scoped_to_paths_are_on_demand(project):
    headers = {
        "scoped": "paths:\n  - src/**",
        "all": 'paths: "**"',
        "globs": "globs: src/**",
        "off": "",
    }
    project.write({f".claude/rules/{k}.md": f"---\n{v}\n---\n{k}" for k, v in headers.items()})
    project.write({".claude/settings.json": {"claudeMdExcludes": ["**/rules/{off,x}.md"]}})
    project.write({".claude/rules/loop": "-> .", "CLAUDE.md": b"x" * (4 * 1_048_576 + 1)})

    context, _ = project.agreed("claude")

    assert sorted(file.sent for file in context.instructions.files) == ["all", "globs"]
    assert project.left_out(context) == {
        "CLAUDE.md": "dropped",
        ".claude/rules/scoped.md": "hidden",
        ".claude/rules/off.md": "hidden",
    }


def test_a_worktree_inside_its_checkout_shares_only_private_files_and_memory(project):
    slug = re.sub("[^a-zA-Z0-9]", "-", str(project.root))
    memory, git = f"~/.claude/projects/{slug}/memory/MEMORY.md", project.root / ".git/worktrees/w"
    project.write({"CLAUDE.md": "Main.", "CLAUDE.local.md": "Private.", "w/CLAUDE.md": "Own."})
    project.write({"w/.git": f"gitdir: {git}\n", git / "commondir": "../..\n"})
    project.write({git / "gitdir": f"{project.root}/w/.git\n", git / "HEAD": "ref: refs/heads/w\n"})
    project.write({memory: "".join(f"- Note {n}\n" for n in range(250))})

    context, _ = project.agreed("claude", "w")

    assert project.files(context) == ["CLAUDE.local.md", "w/CLAUDE.md", memory]
    assert [(item.state, item.line) for item in context.left_out] == [("truncated", 201)]


def test_front_matter_as_people_write_it(project):
    files = {
        "colon": skill("Use when: cutting video"),
        "bom": "\ufeff" + skill(),
        "crlf": skill("Saved on: Windows", "Other").replace("\n", "\r\n"),
        "when": skill("|\n  Two\n  <lines>", more="when_to_use: Always\n"),
        "long": skill("é" * 2_000),
        "bare": "# A heading\nText.",
        "broken": skill('"a" and "b"'),
        "blank-first": "\n" + skill(),
    }
    project.write({f".claude/skills/{name}/SKILL.md": text for name, text in files.items()})

    context, request = project.agreed("claude")

    assert added(context) == {
        "bare": "A heading",
        "blank-first": "---",
        "bom": "Does a thing.",
        "broken": "Steps",
        "colon": "Use when: cutting video",
        "crlf": "Saved on: Windows",
        "long": "é" * 1_535 + "…",
        "when": "Two <lines> - Always",
    }
    assert sent.claude_skills(request)["crlf"].startswith("- crlf (Other): ")


def test_a_skill_saved_as_utf16_is_reported(project, cli):
    project.write({".claude/skills/one/SKILL.md": skill().encode("utf-16")})

    report = json.loads(cli("--host", "claude", project.root, "--format", "json").out)

    assert [(item["name"], item["state"]) for item in report["leftOut"]] == [("one", "invalid")]
    assert "misreads this skill. It is not valid UTF-8" in report["suggestions"][0]["text"]


def test_the_users_skill_wins_its_name(project):
    project.write({"~/.claude/skills/deploy/SKILL.md": skill("Mine.")})
    project.write({".claude/skills/deploy/SKILL.md": skill("The project's.")})

    context, _ = project.agreed("claude")

    assert added(context) == {"deploy": "Mine."}
    assert project.left_out(context) == {".claude/skills/deploy/SKILL.md": "shadowed"}
    assert [(c.winner.source, c.all_sent) for c in context.conflicts] == [("user", False)]


def test_where_skills_and_commands_are_found_and_what_hides_them(project):
    skills = dict.fromkeys(["B", "a", "init", "off", "brief", "group/nested"], skill())
    skills |= {"manual": skill(more="disable-model-invocation: true\n")}
    skills |= {"scoped": skill(more="paths: src/**\n")}
    project.write({f".claude/skills/{name}/SKILL.md": text for name, text in skills.items()})
    project.write(
        dict.fromkeys(["a/.claude/skills/near/SKILL.md", ".agents/skills/x/SKILL.md"], skill())
    )
    project.write(
        dict.fromkeys([".claude/commands/git/push.md", "~/.claude/commands/a.md"], "Push.")
    )
    overrides = {"off": "off", "brief": "name-only", "loop": "off"}
    project.write({".claude/skills/twin": "-> a", SETTINGS: {"skillOverrides": overrides}})

    context, _ = project.agreed("claude", "a")

    assert list(added(context)) == ["near", "a", "B", "brief", "init", "git:push"]
    assert {item.name: item.state for item in context.left_out} == {
        **dict.fromkeys(["manual", "scoped", "off"], "hidden"),
        **dict.fromkeys(["group", ".agents/skills"], "not-read"),
        "a": "shadowed",
    }


def test_when_the_listing_runs_out_of_room_the_rest_go_by_name(project):
    project.write({f".claude/skills/s{n:03}/SKILL.md": skill("x" * 400) for n in range(150)})

    context, _ = project.agreed("claude")

    assert [bool(text) for text in added(context).values()] == [True] * 56 + [False] * 94
    named = [item.name for item in context.left_out if item.state == "truncated"]
    assert named == [f"s{n:03}" for n in range(56, 150)]


def test_used_skills_keep_their_descriptions_and_wide_characters_cost_double(project):
    usage = {"s9": {"usageCount": 3, "lastUsedAt": int(time.time() * 1000)}}
    project.write({f".claude/skills/s{n}/SKILL.md": skill("词" * 300) for n in range(10)})
    project.write({SETTINGS: {"model": "claude-opus-4-6"}, "~/.claude.json": {"skillUsage": usage}})

    context, request = project.agreed("claude")

    assert [name for name, text in added(context).items() if text] == ["s0", "s9"]
    assert context.tokens == pytest.approx(request_tokens(request), rel=CLOSE)


def test_deferred_tools_cost_their_names_and_the_servers_instructions(project):
    server = project.server("docs", tools(40), "Search first.", page_size=25)
    project.write({".mcp.json": {"mcpServers": {"my.docs": server}}})

    context, request = project.agreed("claude", "a", probe_mcp=True)

    served = [tool for tool in context.tools.items if tool.server]
    names = "".join(f"{tool.name}\n" for tool in served)
    assert len(served) == 40
    assert names in "".join(sent.texts(request))
    assert sum(tool.tokens for tool in served) == pytest.approx(count(names, "estimate"), abs=20)
    assert all(tool.on_demand_tokens > 100 for tool in served)
    assert context.tokens == pytest.approx(request_tokens(request), rel=CLOSE)


def test_without_deferral_a_servers_saving_is_the_real_drop(project):
    servers = {name: project.server(name, tools(30), "Be careful.") for name in "ab"}
    project.write({"~/.claude.json": {"mcpServers": {"a": servers["a"]}}})
    project.write({".mcp.json": {"mcpServers": {"b": servers["b"]}}})
    env = {"ENABLE_TOOL_SEARCH": "false"}
    context, request = project.agreed("claude", env=env, probe_mcp=True)
    [server] = [server for server in context.tools.servers if server.name == "b"]

    project.write({server.off.file: f"{{{server.off.setting}}}"})
    lighter, without = project.agreed("claude", env=env, probe_mcp=True)

    real = {name: len(wire(tool)) for name, tool in sent.tools(request).items() if "__" in name}
    assert {tool.name: tool.bytes for tool in context.tools.items if tool.server} == real
    assert server.saves_tokens == context.tokens - lighter.tokens
    drop = request_tokens(request) - request_tokens(without)
    assert server.saves_tokens == pytest.approx(drop, rel=0.01)
    assert context.tokens == pytest.approx(request_tokens(request), rel=CLOSE)


def test_which_entry_of_a_server_counts(project):
    one, two = (project.server(name, tools(number)) for name, number in [("one", 1), ("two", 2)])
    local = {"mcpServers": {"a": one | {"alwaysLoad": True}}, "disabledMcpServers": ["c"]}
    state = {"projects": {str(project.root): local}, "mcpServers": {"b": two, "c": two}}
    project.write(
        {"~/.claude.json": state, ".mcp.json": {"mcpServers": {"a": two, "b": one, "d": two}}}
    )
    denied = {"deny": ["mcp__d__tool-00", "Workflow"]}
    project.write({SETTINGS: {"mcpServers": {"e": two}, "permissions": denied}})

    context, request = project.agreed("claude", probe_mcp=True)

    deferred = [t.name for t in context.tools.items if t.on_demand_tokens and t.server]
    assert deferred == re.findall(r"(?m)^mcp__.*", "".join(sent.texts(request)))
    assert deferred == ["mcp__b__tool-00", "mcp__d__tool-01"]
    assert {t.name for t in context.tools.items if not t.on_demand_tokens} == sent.tools(
        request
    ).keys()


def test_plugins_and_sub_agents_are_counted(project, cli):
    store, kit = "~/.claude/plugins", "~/.claude/plugins/cache/market/kit/1"
    source = {"source": {"source": "github", "repo": "o/r"}, "lastUpdated": "2026-01-01T00:00:00Z"}
    install = {"scope": "user", "installPath": str(project.workspace.path(kit)), "version": "1"}
    market = {
        "name": "market",
        "owner": {"name": "o"},
        "plugins": [{"name": "kit", "source": "./kit"}],
    }
    project.write(
        {
            SETTINGS: {"enabledPlugins": {"kit@market": True}, "autoMemoryEnabled": False},
            f"{store}/known_marketplaces.json": {
                "market": source | {"installLocation": str(project.home / "market")}
            },
            f"{store}/installed_plugins.json": {"version": 2, "plugins": {"kit@market": [install]}},
            "~/market/.claude-plugin/marketplace.json": market,
            f"{kit}/.claude-plugin/plugin.json": {"name": "kit"},
            f"{kit}/.mcp.json": {"s": project.server("s", tools(1))},
            f"{kit}/skills/cut/SKILL.md": skill(),
            f"{kit}/commands/go.md": skill(),
            **{f".claude/agents/{n}.md": skill("Reviews it. " * 90, f"r{n}") for n in range(9)},
        }
    )

    context, request = project.agreed("claude", probe_mcp=True)

    assert list(added(context)) == ["kit:go", "kit:cut"]
    assert f"\n{context.tools.items[-1].name}\n" in "".join(sent.texts(request))
    [agents] = context.system_parts
    lines = re.findall(r"(?m)^- r\d: .*\n", "".join(sent.texts(request)))
    assert agents.tokens == count("".join(lines), "estimate")
    assert f"~{agents.tokens:,}  .claude/agents" in cli("--host", "claude", project.root).out
    assert context.tokens == pytest.approx(request_tokens(request), rel=CLOSE)


@pytest.mark.parametrize(
    ("settings", "listed"),
    [
        ({"disableBundledSkills": True, "skillListingMaxDescChars": 5}, {"one": "Does…"}),
        ({"permissions": {"deny": ["Skill", "Task(helper)"]}}, {}),
        ({"permissions": {"deny": ["ToolSearch"]}}, {"one": "Does a thing."}),
        ({"skillOverrides": {"workflow-authoring": "off"}}, {"one": "Does a thing."}),
    ],
)
def test_settings_that_remove_skills_or_tools_move_the_total(project, settings, listed):
    project.write({SETTINGS: settings, ".claude/skills/one/SKILL.md": skill()})
    project.write({".claude/agents/helper.md": skill("Helps out. " * 200, "helper")})

    context, request = project.agreed("claude")

    assert added(context) == listed
    assert context.tokens == pytest.approx(request_tokens(request), rel=CLOSE)


def test_a_malformed_server_is_passed_over_and_the_others_count(project):
    server = project.server("one", tools(1))
    project.write({".mcp.json": {"mcpServers": {"a": server, "b": server | {"env": {"PORT": 80}}}}})

    context, request = project.agreed("claude", probe_mcp=True)

    names = [tool.name for tool in context.tools.items if tool.server]
    assert names == re.findall(r"(?m)^mcp__.*", "".join(sent.texts(request))) == ["mcp__a__tool-00"]
    [loss] = context.losses
    assert (loss.kind, loss.subject, context.unknown) == ("dropped-server", "b", ())
    assert "got `int` - at `$.env" in loss.text.en


def test_hooks_that_are_turned_off_leave_nothing_unknown(project):
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": "true"}]}]}
    project.write({SETTINGS: {"hooks": hooks, "disableAllHooks": True}})

    assert predict("claude", project.root, project.home).unknown == ()


def test_what_cannot_be_seen_is_listed_as_unknown(project):
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": "true"}]}]}
    project.write({".claude/settings.json": {"hooks": hooks, "agent": "mine"}})
    project.write({".mcp.json": {"mcpServers": {"docs": {"command": "x"}}}})

    context = predict("claude", project.root, project.home)

    assert [gap.what.en for gap in context.unknown] == [
        "The tools of MCP server docs",
        "The output of hooks: SessionStart",
        "The effect of agent",
    ]
