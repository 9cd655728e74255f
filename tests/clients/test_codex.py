"""Codex's rules, each shown on the real client."""

import json

import pytest

from context_doctor.core.tokens import count
from context_doctor.hosts.codex.schema import rewritten
from context_doctor.hosts.shared.servers import wire
from tests.clients.agreement import predict, request_tokens
from tests.clients.samples import added, codex_server, skill, tools
from tests.rig import client_request as sent

CONFIG = "~/.codex/config.toml"
DESCRIBED = "features.omit_skill_descriptions = false\n"


def trust(project, level):
    return f'[projects."{project.root}"]\ntrust_level = "{level}"\n'


def test_the_root_file_starves_the_nearest_ones_and_is_blamed(project, cli):
    project.write({"AGENTS.md": "x" * 32_760, "a/AGENTS.md": "一二三四五六", "a/b/AGENTS.md": "z"})

    context, _ = project.agreed("codex", "a/b")

    assert [file.sent for file in context.instructions.files] == ["x" * 32_760, "一二\ufffd"]
    assert project.left_out(context) == {"a/AGENTS.md": "truncated", "a/b/AGENTS.md": "dropped"}
    assert {item.blame for item in context.left_out} == {str(project.root / "AGENTS.md")}
    report = json.loads(cli("--host", "codex", project.root / "a/b", "--format", "json").out)
    assert "In AGENTS.md, move" in report["suggestions"][0]["text"]


def test_an_override_hides_the_teams_file_and_imports_nothing(project):
    project.write({"AGENTS.override.md": "@AGENTS.md", "AGENTS.md": "Run the tests."})

    context, _ = project.agreed("codex")

    [file] = context.instructions.files
    assert file.sent == "@AGENTS.md"
    assert [item.target for item in file.unsent_imports] == [str(project.root / "AGENTS.md")]
    assert project.left_out(context) == {"AGENTS.md": "shadowed"}


def test_a_blank_override_gives_way_in_the_home_but_not_in_a_project(project):
    project.write(
        {"~/.codex/AGENTS.override.md": " \n", "~/.codex/AGENTS.md": "\n" + "g " * 20_000}
    )
    project.write({"AGENTS.override.md": "", "AGENTS.md": "Hidden.", "a/AGENTS.md": "Near."})

    context, _ = project.agreed("codex", "a")

    assert project.files(context) == ["~/.codex/AGENTS.md", "a/AGENTS.md"]


def test_files_go_as_saved_and_a_linked_one_goes_twice(project):
    project.write({"AGENTS.md": "\ufeffOne\r\n<!-- note -->\r\n", "CLAUDE.md": "-> AGENTS.md"})
    project.write({"a/AGENTS.md": "-> ../AGENTS.md", "a/b/AGENTS.md": "Wide".encode("utf-16")})
    project.write({"a/b/c/agents.md": "Small.", "a/b/c/CLAUDE.md": "Another agent's."})

    context, _ = project.agreed("codex", "a/b/c")

    assert project.files(context) == ["AGENTS.md", "a/AGENTS.md", "a/b/AGENTS.md"]
    assert project.left_out(context) == {
        "a/b/AGENTS.md": "invalid",
        "a/b/c/agents.md": "not-read",
        "a/b/c/CLAUDE.md": "not-read",
    }


@pytest.mark.parametrize(
    ("level", "expected"), [("trusted", ["Team", "Ne"]), (None, ["Near"]), ("untrusted", [])]
)
def test_a_projects_config_counts_only_where_it_is_trusted(project, level, expected):
    own = 'project_doc_fallback_filenames = ["TEAM.md"]\nproject_doc_max_bytes = 6\n'
    project.write({".codex/config.toml": own, "TEAM.md": "Team", "a/AGENTS.md": "Near"})
    project.write({CONFIG: trust(project, level) if level else ""})

    context, _ = project.agreed("codex", "a")

    assert [file.sent for file in context.instructions.files] == expected


def test_the_home_a_profile_and_root_markers_can_be_chosen(project):
    project.write({"~/x/config.toml": "skills = {\n  bundled = { enabled = false, },\n}\n"})
    project.write({"~/x/work.config.toml": 'project_root_markers = ["here"]\nmodel = "gpt-5.5"'})
    project.write(
        {"~/x/AGENTS.md": "Mine.", "AGENTS.md": "Above.", "a/AGENTS.md": "A", "a/here": ""}
    )

    env = {"CODEX_HOME": str(project.home / "x")}
    context, request = project.agreed("codex", "a/b", env, profile="work")

    assert project.files(context) == ["~/x/AGENTS.md", "a/AGENTS.md"]
    assert (context.host.model, context.catalog.skills) == (request["model"], ())
    assert not any("vocabulary" in gap.what.en for gap in context.unknown)


def test_front_matter_as_people_write_it(project):
    files = {
        "colon": skill("Use when: cutting video"),
        "crlf": skill("Saved on\n  Windows", "crlf").replace("\n", "\r\n"),
        "number": skill("1.50", "12"),
        "long": skill("é" * 1_025),
        "others": skill(more="disable-model-invocation: true\nargument-hint: [a] [b]\n"),
        "bom": "\ufeff" + skill(),
        "blank-first": "\n" + skill(),
        "nul": skill("a\0b"),
        "list": skill("[a, b]"),
        "twice": skill(more="description: Again.\n"),
        "undescribed": "---\nname: x\n---\n",
    }
    project.write({f".agents/skills/{name}/SKILL.md": text for name, text in files.items()})
    project.write({CONFIG: DESCRIBED})

    context, _ = project.agreed("codex")

    assert added(context) == {
        "12": "1.50",
        "colon": "Use when: cutting video",
        "crlf": "Saved on Windows",
        "long": "é" * 1_021 + "...",
        "others": "Does a thing.",
    }
    reasons = {item.name: item.reason.en for item in context.left_out if item.state == "invalid"}
    assert reasons.keys() == {"bom", "blank-first", "nul", "list", "twice", "undescribed"}
    assert "BOM" in reasons["bom"]


def test_where_skills_are_found_and_what_hides_them(project):
    places = [".codex/skills/own", ".agents/skills/1/2/3/4/5/deep", ".agents/skills/.dot/x"]
    places += [".agents/skills/1/2/3/4/5/6/deeper", "a/.agents/skills/near", "~/.codex/skills/user"]
    places += [".agents/skills/kit/skills/cut", "elsewhere/linked", ".claude/skills/claude"]
    places += [f".agents/skills/{name}" for name in ("by-name", "by-path", "by-policy")]
    project.write({f"{place}/SKILL.md": skill() for place in places})
    policy = "policy: {allow_implicit_invocation: false}"
    off = ['name = "by-name"', f'path = "{project.root}/.agents/skills/by-path/SKILL.md"']
    project.write(
        {
            CONFIG: "".join(f"[[skills.config]]\n{rule}\nenabled = false\n" for rule in off),
            ".agents/skills/by-policy/agents/openai.yaml": policy,
            ".agents/skills/kit/.claude-plugin/plugin.json": {"name": "video"},
            ".agents/skills/one": "-> ../../elsewhere/linked",
            ".agents/skills/two": "-> ../../elsewhere/linked",
            ".agents/skills/loop": "-> .",
            ".agents/skills/file/SKILL.md": "-> ../../../.claude/skills/claude/SKILL.md",
        }
    )

    context, _ = project.agreed("codex", "a")

    assert list(added(context)) == ["deep", "linked", "near", "own", "video:cut", "user"]
    assert {item.name: item.state for item in context.left_out} == {
        **dict.fromkeys(["by-name", "by-path", "by-policy"], "hidden"),
        **dict.fromkeys(["file", ".claude/skills"], "not-read"),
    }


def test_two_skills_of_one_name_are_both_sent(project):
    project.write({f"{at}.agents/skills/deploy/SKILL.md": skill() for at in ("", "~/")})

    context, _ = project.agreed("codex")

    assert [skill.name for skill in context.catalog.skills].count("deploy") == 2
    assert [(c.name, c.all_sent) for c in context.conflicts] == [("deploy", True)]
    assert not any(skill.clipped for skill in context.catalog.skills)


def test_over_the_budget_descriptions_are_shortened_evenly(project):
    project.write({f".agents/skills/s{n}/SKILL.md": skill("word 词 " * 90) for n in range(60)})
    project.write({CONFIG: DESCRIBED})

    context, _ = project.agreed("codex")

    lengths = {len(text) for text in added(context).values()}
    assert 200 < min(lengths) <= max(lengths) < min(lengths) + 8


@pytest.mark.parametrize(("budget", "listed"), [(130, 11), (20, 0)])
def test_skills_past_the_budget_are_dropped(project, budget, listed):
    folders = ["", "a/", "a/b/", "a/b/c/"]
    names = [f"{at}.agents/skills/s{n}{m}" for n, at in enumerate(folders) for m in range(5)]
    project.write({f"{name}/SKILL.md": skill() for name in names})
    project.write({CONFIG: f"skills.max_context_tokens = {budget}\nskills.bundled.enabled = false"})

    context, _ = project.agreed("codex", "a/b/c")

    assert len(context.catalog.skills) <= listed
    assert [item.state for item in context.left_out] == ["dropped"] * (20 - len(added(context)))


@pytest.mark.parametrize("model", ["gpt-6.3-astra", "openai/gpt-5.5"])
def test_a_deferred_server_costs_one_line(project, model):
    server = project.server("docs", tools(40), "Search the docs.\nThen read them.", page_size=25)
    config = f'model = "{model}"\ndeveloper_instructions = "Be brief."\n'
    project.write({CONFIG: config + codex_server("my-docs", server)})

    context, request = project.agreed("codex", probe_mcp=True)

    line = "- mcp__my_docs: Search the docs.\n"
    assert line in sent.starting(request, "<tools>")
    served = [tool for tool in context.tools.items if tool.server]
    assert [(tool.tokens, tool.on_demand_tokens > 100) for tool in served] == [(0, True)] * 40
    assert context.tools.servers[0].saves_tokens == count(line, "o200k")
    assert context.tokens == pytest.approx(request_tokens(request), rel=0.015)


def test_an_unknown_model_gets_every_schema(project):
    kept = codex_server("a", project.server("a", tools(9)), 'disabled_tools = ["tool-03"]\n')
    off = codex_server("b", project.server("b", tools(9)), "enabled = false\n")
    project.write({CONFIG: f'model = "local"\n{kept}{off}', ".mcp.json": {"mcpServers": {"c": {}}}})

    context, request = project.agreed("codex", tools_files=(str(project.home / "a.json"),))

    [server], namespace = context.tools.servers, sent.tools(request)["mcp__a"]
    served = [tool.bytes for tool in context.tools.items if tool.server]
    assert served == [len(wire(tool)) for tool in namespace["tools"]]
    assert server.saves_tokens == pytest.approx(count(wire(namespace), "o200k"), rel=0.02)
    assert context.tokens == pytest.approx(request_tokens(request), rel=0.015)


def test_real_servers_schemas_are_rewritten_as_codex_does(project, corpus):
    lists = {path.stem: json.loads(path.read_text())["tools"] for path in corpus.glob("mcp/*.json")}
    wordy = {f"p{n}": {"type": "string", "description": "Long. " * 30} for n in range(40)}
    lists["big"] = [{"name": "big", "inputSchema": {"type": "object", "properties": wordy}}]
    servers = (codex_server(name, project.server(name, listed)) for name, listed in lists.items())
    project.write({CONFIG: 'model = "local"\n' + "".join(servers)})

    _, request = project.agreed("codex")

    for name, listed in lists.items():
        real = {t["name"]: t["parameters"] for t in sent.tools(request)[f"mcp__{name}"]["tools"]}
        ours = {t["name"].replace("-", "_"): rewritten(t["inputSchema"]) for t in listed}
        assert {k: wire(v) for k, v in ours.items()} == {k: wire(v) for k, v in real.items()}


def test_a_prompt_of_ones_own_replaces_the_stock_one(project):
    project.write(
        {CONFIG: 'model_instructions_file = "own.md"', "~/.codex/own.md": "Be kind. " * 50}
    )

    context, request = project.agreed("codex")

    assert context.tokens == pytest.approx(request_tokens(request), rel=0.02)
    assert context.tokens - context.stock_tokens == context.system_parts[0].tokens == 150


def test_what_cannot_be_seen_is_listed_as_unknown(project):
    project.write({CONFIG: '[mcp_servers.docs]\nurl = "x"\n[plugins."kit@market"]\nenabled = true'})
    project.write({"~/.codex/hooks.json": {"hooks": {"SessionStart": [], "Stop": []}}})

    context = predict("codex", project.root, project.home)

    assert [gap.what.en for gap in context.unknown] == [
        "The tools of MCP server docs",
        "What plugins add: kit@market",
        "The output of hooks: SessionStart",
        "The vocabulary of gpt-6.3-astra",
    ]


@pytest.mark.parametrize("level", ["trusted", "untrusted"])
def test_a_projects_hooks_are_unknown_only_where_it_is_trusted(project, level):
    project.write({CONFIG: f'[projects."{project.root}"]\ntrust_level = "{level}"'})
    project.write({".codex/hooks.json": {"hooks": {"UserPromptSubmit": []}}})

    gaps = [gap.what.en for gap in predict("codex", project.root, project.home).unknown]

    assert ("The output of hooks: UserPromptSubmit" in gaps) == (level == "trusted")
