"""`explain NAME`: skills, sub-agents, tools and servers."""

import json

import pytest

from tests.rig import client_request as sent
from tests.rig.client_oracle import record


def front(name, more=""):
    return f"---\nname: {name}\ndescription: About {name}.\n{more}---\nBody\n"


TOOLS = [{"name": name, "inputSchema": {"type": "object"}} for name in ("look", "erase")]


@pytest.mark.parametrize("word", ["ship", "/ship", "Ship", ".agents/skills/ship"])
def test_a_skill_is_found_as_users_type_it(project, word):
    project.write({".agents/skills/ship/SKILL.md": front("ship")})

    hosts = project.hosts(word)

    assert [delivery["state"] for delivery in hosts.values()] == ["sent", "sent", "not-read"]
    assert ".claude/skills/NAME/SKILL.md" in hosts["claude"]["remedy"]


def test_a_name_is_found_even_if_the_one_host_never_sees_it(project):
    project.write({".claude/skills/ship/SKILL.md": front("ship"), "skills/lost/SKILL.md": ""})

    assert project.states("ship", "--host", "dsh") == ["not-read"]
    assert "not in a folder" in project.hosts("lost")["codex"]["reason"]


def test_a_name_means_each_hosts_copy_and_a_file_means_that_file(project):
    places = (".dsh", "~/.dsh", ".claude")
    project.write({f"{place}/skills/ship/SKILL.md": front("ship") for place in places})

    by_name = project.hosts("ship")

    assert project.short(by_name["claude"]["path"]) == ".claude/skills/ship/SKILL.md"
    assert by_name["dsh"]["notes"][0].startswith("~/.dsh/skills/ship/SKILL.md: Another skill")
    assert project.states("~/.dsh/skills/ship") == ["shadowed", "not-read", "shadowed"]


def test_a_broken_and_a_hidden_skill_give_their_line(project):
    project.write({".dsh/skills/a/SKILL.md": "---\nname: a\ndescription: Use when: asked\n---\n"})
    project.write({".dsh/skills/b/SKILL.md": front("b", "disable-model-invocation: true\n")})

    found = [project.hosts(name)["dsh"] for name in "ab"]

    assert [(it["state"], it["line"]) for it in found] == [("invalid", 3), ("hidden", 4)]


def test_a_nested_skill_is_found_from_the_root(project):
    project.write({"web/.agents/skills/ship/SKILL.md": front("ship")})

    hosts = project.hosts("ship")

    assert project.areas(hosts["codex"]) == [("/web", "tree", "sent")]
    assert "only at the project root" in hosts["dsh"]["reason"]


def test_claude_codes_sub_agents_tools_and_servers_are_those_that_it_sends(project):
    deny = ["Agent(barred)", "mcp__docs__erase", "WebFetch"]
    servers = {name: project.server(name, TOOLS) for name in ("docs", "refused")}
    project.write(
        {
            ".claude/agents/a.md": front("tester"),
            "~/.claude/agents/a.md": front("tester").replace("About", "Replaced"),
            ".claude/agents/barred.md": front("barred"),
            ".claude/agents/mute.md": "---\nname: mute\n---\n",
            ".mcp.json": {"mcpServers": servers | {"typo": {"comand": "x"}}},
            ".claude/settings.json": {
                "permissions": {"deny": deny},
                "disabledMcpjsonServers": ["refused"],
            },
        }
    )
    request = record("claude", project.root, project.home)
    wire = json.dumps([sent.texts(request), list(sent.tools(request))])

    for word, mark, state, cause in [
        ("tester", "About tester", "sent", ""),
        ("~/.claude/agents/a.md", "Replaced tester", "shadowed", "comes first"),
        ("barred", "About barred", "hidden", "Agent(barred)"),
        ("mute", "- mute", "invalid", "no description"),
        ("explore", "- Explore", "sent", ""),
        ("look", "mcp__docs__look", "sent", ""),
        ("erase", "mcp__docs__erase", "hidden", "mcp__docs__erase. Remove it from"),
        ("webfetch", "\\nWebFetch\\n", "hidden", "permissions.deny"),
        ("docs", "mcp__docs__", "sent", "Tools: 1"),
        ("refused", "mcp__refused__", "hidden", "disabledMcpjsonServers"),
        ("mcp__refused__look", "mcp__refused__", "hidden", "Its server is refused"),
        ("typo", "mcp__typo__", "invalid", '"command"'),
    ]:
        options = ("--host", "claude", "--tools", project.home / "docs.json")
        claude = project.hosts(word, *options)["claude"]
        assert (word, claude["state"], mark in wire) == (word, state, state == "sent")
        assert cause in (claude["reason"] or "")


def test_a_server_that_was_not_asked_is_not_known_until_it_is_probed(project):
    project.write({".mcp.json": {"mcpServers": {"docs": project.server("docs", TOOLS)}}})

    assert project.states(".mcp.json") == ["not-read", "not-read", "unknown"]
    assert "--probe-mcp" in project.ask("look").err

    outcome = project.ask("look", "--probe-server", "docs", "--format", "json")
    assert json.loads(outcome.out)["items"][0]["hosts"][2]["onDemandTokens"] > 0
    assert len(outcome.err.splitlines()) == 1  # It was started once.


def test_codex_names_the_key_that_turns_a_server_or_a_tool_off(project):
    config = '[mcp_servers.old]\ncommand = "x"\nenabled = false\n'
    config += '[mcp_servers.my-docs]\ncommand = "x"\ndisabled_tools = ["erase"]\n'
    project.write({"~/.codex/config.toml": config, "~/my-docs.json": {"tools": TOOLS}})
    options = ("--host", "codex", "--tools", project.home / "my-docs.json")

    assert "The key enabled in" in project.hosts("old")["codex"]["reason"]
    assert "disabled_tools" in project.hosts("erase", *options)["codex"]["reason"]
    assert project.states("mcp__my-docs__look", *options) == ["sent"]


def test_dsh_names_a_server_or_a_tool_that_its_profile_turns_off(project):
    config = {"transport": "stdio", "serverName": "docs", "command": "x"}
    row = {"id": "m", "name": "@deepseek-ai/dsh-mcp-client", "config": config, "disabled": True}
    patch = json.dumps([{"insert": [row]}])
    project.write({"~/.dsh/profiles/web/cordis.patch.yml": patch})

    dsh = project.hosts("docs")["dsh"]

    assert (dsh["state"], project.short(dsh["path"])) == (
        "hidden",
        "~/.dsh/profiles/web/cordis.patch.yml",
    )
    assert project.states("create_goal", "--host", "dsh", "--preset", "minimal") == ["hidden"]


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("deplyo", "nearest: deploy"),
        ("docs/AGENT.md", "no such file; nearest: docs/AGENTS.md"),
        ("docs", "a directory"),
        ("", "give a file or a name"),
        ("x" * 5_000, "give a file or a name"),
    ],
    ids=lambda value: value[:16],
)
def test_an_unknown_name_gets_one_line_with_the_nearest(project, word, message):
    project.write({".dsh/skills/deploy/SKILL.md": front("deploy"), "docs/AGENTS.md": "A\n"})

    outcome = project.ask(word)

    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


def test_skills_that_codex_lists_under_one_name_are_all_named(project):
    project.write({".agents/skills/imagegen/SKILL.md": front("imagegen")})

    assert project.hosts("imagegen")["codex"]["notes"] == [
        "Codex lists 2 skills of this name: built-in, .agents/skills/imagegen/SKILL.md."
    ]
