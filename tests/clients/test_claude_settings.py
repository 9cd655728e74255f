"""Under any setting, Claude Code's total is right or the setting is named as unknown."""

import json

import msgspec
import pytest

from context_doctor.core.tokens import count
from context_doctor.hosts.claude import settings_reader
from context_doctor.hosts.claude.schema import schema
from scripts.record_claude_schema import record_schema
from tests.clients.agreement import predict, request_tokens
from tests.clients.samples import added, skill, tools
from tests.rig import client_request as sent

SETTINGS = "~/.claude/settings.json"


def right(project, env=None, **options):
    """The prediction and the request, once their totals are shown to agree."""
    context, request = project.agreed("claude", env=env, **options)
    assert context.unknown == ()
    assert context.tokens == pytest.approx(request_tokens(request), rel=0.02)
    return context, request


def with_server(project, listed, instructions=""):
    """Sets a server up, and returns the options that tell the audit its tools."""
    project.write(
        {".mcp.json": {"mcpServers": {"docs": project.server("docs", listed, instructions)}}}
    )
    answers = {"tools": listed, "instructions": instructions, "capabilities": {"tools": {}}}
    project.write({"../docs.json": answers})
    return {"tools_files": (str(project.root.parent / "docs.json"),)}


def test_each_vocabulary_is_near_the_counts_of_ctok():
    english = (
        "## Testing\n\n- Run `pytest tests/unit` before each commit, and fix what fails.\n"
        "- Never edit generated files under `src/api/`; regenerate them with `make client`.\n"
        "- Keep pull requests small. Describe the motivation, then the change itself.\n"
    ) * 10
    chinese = (
        "本仓库包含订单服务和管理后台。提交之前先运行 `make test`，并修复失败的用例。\n"
        "数据库迁移放在 `migrations/` 目录，已经合并的迁移不得修改，只能追加新的。\n"
        "接口返回的错误信息面向用户，应当说明原因和解决办法，不要泄露内部细节。\n"
        "新增依赖需要在评审中给出理由；日志里禁止出现手机号、密码和令牌。\n"
    )
    # From ctok 1.3.0, without its message frame.
    expected = {"estimate": (839, 151), "estimate-old": (599, 150)}

    for vocabulary, counts in expected.items():
        ours = count(english, vocabulary), count(chinese, vocabulary)
        assert ours == pytest.approx(counts, rel=0.12)


@pytest.mark.parametrize(
    ("model", "vocabulary"),
    [
        ("default", "estimate"),
        ("us.anthropic.claude-opus-4-7-v1", "estimate"),
        ("claude-opus-4-6[1m]", "estimate-old"),
        ("anthropic/claude-sonnet-4.5", "estimate-old"),
        ("claude-sonnet-4-20250514", "estimate-old"),
    ],
)
def test_the_model_decides_the_vocabulary(project, model, vocabulary):
    context = predict("claude", project.root, project.home, {"ANTHROPIC_MODEL": model})

    assert (context.host.vocabulary, context.unknown) == (vocabulary, ())


@pytest.mark.parametrize(
    "env", [{"CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS": "1"}, {"ENABLE_TOOL_SEARCH": "auto"}]
)
def test_variables_that_turn_tool_search_off(project, env):
    _, request = right(project, env, **with_server(project, tools(30)))

    assert "mcp__docs__tool-29" in sent.tools(request)


def test_a_tool_can_ask_to_be_always_loaded_or_hidden(project):
    always, hidden, plain = tools(3)
    listed = [
        always | {"_meta": {"anthropic/alwaysLoad": True}},
        hidden | {"_meta": {"ui": {"visibility": ["app"]}}},
        plain | {"_meta": {"anthropic/searchHint": "x"}, "annotations": {"readOnlyHint": True}},
    ]

    context, request = right(
        project, {"ENABLE_TOOL_SEARCH": "auto:0"}, **with_server(project, listed)
    )

    served = {t.name: bool(t.on_demand_tokens) for t in context.tools.items if t.server}
    assert served == {"mcp__docs__tool-00": False, "mcp__docs__tool-02": True}
    assert [name for name in sent.tools(request) if "docs" in name] == ["mcp__docs__tool-00"]
    assert "tool-01" not in json.dumps(request)


def test_an_alias_follows_its_variable(project):
    project.write({SETTINGS: {"model": "opusplan", "language": "Korean"}})

    context, request = right(project, {"ANTHROPIC_DEFAULT_SONNET_MODEL": "claude-sonnet-4-5"})

    assert context.host.model == request["model"] == "claude-sonnet-4-5"


def test_simple_mode_sends_three_tools_and_none_of_the_users_files(project):
    project.write({"CLAUDE.md": "Rule.", ".claude/skills/one/SKILL.md": skill()})

    context, _ = right(project, {"CLAUDE_CODE_SIMPLE": "1"}, **with_server(project, tools(3)))

    assert [tool.name for tool in context.tools.items] == ["Bash", "Edit", "Read"]
    assert set(project.left_out(context).values()) == {"hidden"}


def test_disabled_features_a_style_and_a_memory_folder_together(project):
    env = {"CLAUDE_CODE_DISABLE_CRON": 1, "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"}
    settings = {"env": env, "includeGitInstructions": False, "disableWorkflows": True}
    settings |= {
        "autoMemoryDirectory": "~/notes",
        "outputStyle": "Mine",
        "model": "claude-opus-4-7",
    }
    project.write({SETTINGS: settings | {"permissions": {"deny": ["Agent(Plan)", "Web*"]}}})
    project.write({".claude/output-styles/m.md": skill(name="Mine") + "Be brief. " * 300})
    project.write({"~/notes/MEMORY.md": "- A note."})

    context, _ = right(project)

    assert project.files(context) == ["~/notes/MEMORY.md"]
    assert [project.short(p.path) for p in context.system_parts] == [".claude/output-styles/m.md"]


def test_a_stock_tools_switch_saves_what_it_says(project):
    before, request = right(project)
    switches = {tool.name: tool.off for tool in before.tools.items if tool.off}

    for name in ("Workflow", "Agent"):
        project.write({switches[name].file: f"{{{switches[name].setting}}}"})
        after, smaller = right(project)

        assert switches[name].saves_tokens == before.tokens - after.tokens
        drop = request_tokens(request) - request_tokens(smaller)
        assert switches[name].saves_tokens == pytest.approx(drop, rel=0.01)
    assert switches.keys().isdisjoint({"Read", "Skill", "ToolSearch"})


def test_where_plugins_and_workflows_come_from(project):
    entries = [
        {"name": "some", "source": "./", "strict": False, "skills": ["./skills/a", "./skills/b"]},
        {"name": "single", "source": "./single"},
        {"name": "custom", "source": "./custom"},
    ]
    market = {"source": {"source": "directory", "path": str(project.home / "market")}}
    enabled = {f"{name}@market": True for name in ("some", "single", "custom", "absent")}
    catalog = {"name": "market", "owner": {"name": "o"}, "plugins": entries}
    project.write(
        {
            SETTINGS: {"enabledPlugins": enabled, "extraKnownMarketplaces": {"market": market}},
            "~/market/.claude-plugin/marketplace.json": catalog,
            **{f"~/market/skills/{name}/SKILL.md": skill() for name in "abcde"},
            "~/market/single/SKILL.md": skill(name="solo"),
            "~/market/custom/.claude-plugin/plugin.json": {"name": "own", "commands": "./cmd"},
            "~/market/custom/cmd/go.md": skill(),
            "~/market/custom/commands/unlisted.md": skill(),
            "~/market/custom/agents/sub/helper.md": "No front matter.",
            "~/.claude/skills/kit/.claude-plugin/plugin.json": {"name": "kit"},
            "~/.claude/skills/kit/skills/inner/SKILL.md": skill(),
            ".claude/workflows/w.js": "export const meta = { name: 'flow', description: 'Runs.' }",
        }
    )

    context, request = right(project)

    assert list(added(context)) == [
        "flow",
        "own:go",
        "some:a",
        "some:b",
        "single:solo",
        "kit:inner",
    ]
    [line] = [row for row in "".join(sent.texts(request)).split("\n") if "own:sub:helper" in row]
    assert [part.tokens for part in context.system_parts] == [count(f"{line}\n", "estimate")]
    assert [loss.subject for loss in context.losses] == ["absent@market"]


def test_turning_the_built_in_plugin_off_drops_agents_md(project):
    project.write({SETTINGS: {"enabledPlugins": {"agents-md@builtin": False}}, "AGENTS.md": "A."})

    context, _ = right(project)

    assert project.left_out(context) == {"AGENTS.md": "hidden"}


def test_managed_settings_and_their_drop_in_files_win(project, monkeypatch):
    monkeypatch.setattr(settings_reader, "MANAGED_FOLDER", str(project.home / "etc"))
    project.write({SETTINGS: {"model": "haiku"}, "~/etc/managed-settings.json": {"model": "opus"}})
    project.write({"~/etc/managed-settings.d/10-model.json": {"model": "claude-opus-4-6"}})

    assert predict("claude", project.root, project.home).host.model == "claude-opus-4-6"


@pytest.mark.parametrize("encoding", ["utf-16", "gbk"])
def test_settings_in_another_encoding_are_applied(project, encoding):
    text = json.dumps(
        {"claudeMdExcludes": ["**/CLAUDE.md"], "language": "中文"}, ensure_ascii=False
    )
    project.write({SETTINGS: text.encode(encoding), "CLAUDE.md": "Rule."})

    context, _ = right(project)

    assert (project.files(context), context.losses) == ([], ())


def test_whatever_is_not_understood_is_named_and_its_value_is_not(project):
    settings = {"theme": "dark", "laterKey": "secret", "permissions": {"allow": [], "laterRule": 1}}
    env = {"NODE_ENV": "test", "ENABLE_LATER": "secret", "CLAUDE_CODE_ENABLE_TASKS": "1"}
    project.write({SETTINGS: settings | {"env": env, "sandbox": {"enabled": True}}})
    project.write({".claude/later/a.md": "", ".claude/docs/a.md": ""})
    options = with_server(project, [tools(1)[0] | {"_meta": {"anthropic/later": 1, "own/x": 1}}])
    shell = {"CLAUDE_CODE_LATER": "1", "CLAUDE_CODE_USE_BEDROCK": "0", "ANTHROPIC_MODEL": "glm-5"}

    gaps = predict("claude", project.root, project.home, shell, **options).unknown

    assert [gap.what.en for gap in gaps] == [
        "The effect of laterKey, permissions.laterRule, sandbox.enabled, CLAUDE_CODE_LATER, "
        "ENABLE_LATER, _meta.anthropic/later, .claude/later/",
        "The prompt and vocabulary of the model glm-5",
    ]


def test_the_recorded_schema_is_not_stale(tmp_path):
    fresh = msgspec.json.encode(record_schema(tmp_path))

    assert schema() == msgspec.json.decode(fresh, type=type(schema())), (
        "run: python -m scripts.record_claude_schema"
    )
