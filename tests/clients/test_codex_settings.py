"""Codex's settings are modelled, named as unknown, or reported as lost: each on the real client."""

import json

import pytest

from tests.clients.agreement import predict, request_tokens
from tests.clients.samples import added, codex_server, skill, tools
from tests.rig import client_request as sent
from tests.rig.client_oracle import record

CONFIG = "~/.codex/config.toml"
ROLE = 'name = "{}"\ndescription = "{}"\ndeveloper_instructions = "Go."\n'
ENTRY = {
    "slug": "local",
    "display_name": "Local",
    "supported_reasoning_levels": [],
    "priority": 1,
    "shell_type": "shell_command",
    "visibility": "list",
    "supported_in_api": True,
    "support_verbosity": False,
    "truncation_policy": {"mode": "tokens", "limit": 9},
    "experimental_supported_tools": [],
    "base_instructions": "Be brief. " * 100,
}


def modelled(project, **options):
    context, request = project.agreed("codex", **options)
    assert context.tokens == pytest.approx(request_tokens(request), rel=0.01)
    assert len(context.unknown) == 1  # How the provider counts.
    return context, request


def losses(context):
    return {(loss.kind, loss.subject or loss.path.rpartition("/")[2]) for loss in context.losses}


@pytest.mark.parametrize("number", [80, 300])
def test_approved_prefixes_are_counted(project, number):
    line = 'prefix_rule(pattern=["npm", "run", "task-{}", ["-a", "-b"]], decision="allow")\n'
    rules = "".join(map(line.format, range(number))) + 'prefix_rule(["rm"], decision="forbidden")'
    project.write({"~/.codex/rules/default.rules": rules})

    context, _ = modelled(project)

    assert context.system_parts[0].tokens > 1_000
    assert str(project.home / ".codex/rules/default.rules") in context.config_files


@pytest.mark.parametrize("search", [True, False])
def test_a_model_catalog_sets_the_prompt_and_tool_search(project, search):
    server = codex_server("docs", project.server("docs", tools(40)))
    project.write({CONFIG: f'model = "local"\nmodel_catalog_json = "models.json"\n{server}'})
    entry = ENTRY | {"supports_search_tool": search, "apply_patch_tool_type": "freeform"}
    project.write({"~/.codex/models.json": {"models": [entry]}})

    _, request = modelled(project, probe_mcp=True)

    assert ("mcp__docs" in sent.tools(request)) != search


@pytest.mark.parametrize("model", ["gpt-6.3-astra", "gpt-5.5", "local"])
@pytest.mark.parametrize(
    "settings",
    [
        'approval_policy = "never"\nsandbox_mode = "danger-full-access"\npersonality = "none"\n'
        'web_search = "disabled"\nfeatures = { goals = false, shell_tool = false }',
        'instructions = "Mine."\nagents.enabled = false\nfeatures.memories = true\n'
        'sandbox_workspace_write.writable_roots = ["/usr/share"]\n'
        'projects."ROOT".trust_level = "trusted"',
    ],
    ids=["fewer", "more"],
)
def test_settings_add_up(project, model, settings):
    project.write({CONFIG: f'model = "{model}"\n{settings.replace("ROOT", str(project.root))}'})
    project.write({"~/.codex/memories/memory_summary.md": "v1\n" + "Likes tabs. " * 1_000})
    project.write({"~/.codex/agents/a.toml": ROLE.format("a", "Reviews. " * 90) + 'model = "m"'})
    project.write({"~/.codex/rules/default.rules": f'prefix_rule(["{"a b " * 200}"])'})

    modelled(project)


@pytest.mark.parametrize("model", ["gpt-5.5", "local"])
def test_plugins_add_skills_and_servers(project, model):
    plugins = 'plugins = { "kit@m" = {}, "solo@m" = {}, "off@m" = { enabled = false } }'
    project.write({CONFIG: f'model = "{model}"\n{plugins}'})
    server = project.server("docs", tools(9)) | {"required": True}
    cache = "~/.codex/plugins/cache/m"
    for folder in ("kit/1.9.0", "kit/1.10.0", "solo/local", "off/local"):
        name = folder.partition("/")[0]
        project.write({f"{cache}/{folder}/.codex-plugin/plugin.json": {"name": name}})
        project.write({f"{cache}/{folder}/skills/one/SKILL.md": skill()})
    project.write({f"{cache}/kit/1.10.0/skills/two/SKILL.md": skill()})
    project.write({f"{cache}/kit/1.10.0/.mcp.json": {"mcpServers": {"docs": server}}})

    context, _ = modelled(project, probe_mcp=True)

    assert list(added(context)) == ["kit:one", "kit:two", "solo:one"]


def test_a_plugin_without_skills_or_servers_adds_nothing(project):
    project.write({CONFIG: 'model = "gpt-5.5"\nplugins."p@m" = {}'})
    project.write({"~/.codex/plugins/cache/m/p/1/.codex-plugin/plugin.json": {"name": "p"}})

    modelled(project)


@pytest.mark.parametrize(
    ("config", "more"),
    [
        ('features.code_mode.direct_only_tool_namespaces = ["mcp__docs"]\n', ""),
        ('model = "gpt-5.5"\n', 'omit_tools_from = ["deferred"]'),
        ("", 'omit_tools_from = ["deferred"]'),
    ],
)
def test_a_server_can_be_always_loaded(project, config, more):
    listed = tools(20)
    listed[0]["_meta"] = {"ui": {"visibility": ["app"]}}
    project.write({CONFIG: config + codex_server("docs", project.server("docs", listed), more)})

    context, _ = modelled(project, probe_mcp=True)

    assert [tool.tokens > 100 for tool in context.tools.items if tool.server] == [True] * 19


@pytest.mark.parametrize(
    ("files", "subject"),
    [
        ({CONFIG: 'approval_policy = "Never"'}, "approval_policy"),
        ({CONFIG: 'profile = "a"'}, "profile"),
        ({CONFIG: 'notify = "say"'}, "notify"),
        ({CONFIG: "mcp_servers.a.args = []"}, "mcp_servers.a"),
        ({CONFIG: 'model_catalog_json = "gone.json"'}, "model_catalog_json"),
        ({CONFIG: 'model_instructions_file = "gone.md"'}, "model_instructions_file"),
        ({"~/.codex/rules/a.rules": 'prefix_rule(["ls"'}, "a.rules"),
    ],
)
def test_a_config_that_stops_codex_is_a_finding(project, cli, files, subject):
    project.write(files)

    with pytest.raises(RuntimeError, match="sent no model request"):
        record("codex", project.root, project.home)

    assert losses(predict("codex", project.root, project.home)) == {("rejected-config", subject)}
    outcome = cli("--host", "all", project.root, "--format", "json")
    assert (outcome.status, "Codex does not start" in outcome.out) == (0, True)


def test_what_codex_passes_over_is_reported(project):
    cut = project.server("cut", tools(2), "First line.\nUNSENT")
    servers = codex_server("cut", cut, 'disabled_tools = ["gone"]\n')
    servers += codex_server('"a b"', project.server("other", tools(2), "UNSENT"))
    config = 'developerInstructions = "UNSENT"\nprofiles.a.model = "m"\n'
    project.write({CONFIG: config + "".join(servers.rsplit("required = true\n", 1))})
    project.write({".codex/config.toml": 'developer_instructions = "UNSENT"'})
    project.write({"~/.codex/agents/short.toml": 'name = "short"\ndescription = "UNSENT"'})
    project.write({"~/.codex/agents/odd.toml": ROLE.format("odd", "UNSENT") + "color = 1"})
    project.write({"~/.codex/agents/md.md": skill("UNSENT"), "~/.codex/rules/style.md": "UNSENT"})
    project.write({"~/.codex/instructions.md": "UNSENT", ".agents/skill/UNSENT/SKILL.md": skill()})
    project.write({".agents/skills/a/README.md": "UNSENT", ".agents/skills/b": "-> gone"})
    project.write(
        {"~/rules": 'prefix_rule(["UNSENT"])', "~/.codex/rules/a.rules": "-> ../../rules"}
    )
    project.write({"~/r": ROLE.format("r", "Linked."), "~/.codex/agents/r.toml": "-> ../../r"})

    context, request = modelled(project, probe_mcp=True)

    assert "UNSENT" not in json.dumps(request)
    files = ("config.toml", "md.md", "style.md", "instructions.md", "skill", "a.rules")
    assert losses(context) == {
        *(("ignored-file", name) for name in files),
        *(("ignored-key", key) for key in ("developerInstructions", "profiles", "cut:gone")),
        *(("rejected-agent", name) for name in ("short.toml", "odd.toml")),
        *(("cut-server-text", "cut"), ("dropped-server", "a b")),
    }
    assert project.left_out(context) == {f".agents/skills/{name}": "invalid" for name in "ab"}


def test_anything_else_is_named(project):
    config = (
        "later = 1\nfeatures = { token_budget = true, code_mode_only = false }\ntui.theme = 'a'"
    )
    project.write({CONFIG: config, "~/.codex/novel/a": "", "~/.codex/rules/a.rules": "x = 1"})

    context = predict("codex", project.root, project.home, {"CODEX_NOVEL": "1"})

    names = "later, features.token_budget, rules/a.rules, .codex/novel/, CODEX_NOVEL"
    assert context.unknown[0].what.en == f"The effect of {names}"


@pytest.mark.parametrize(
    ("config", "known"),
    [
        ('model = "gpt-5.5"', True),
        ('model = "gpt-50"', False),
        ('model = "gpt-5.5"\nmodel_provider = "p"\nmodel_providers.p.name = "p"', False),
    ],
)
def test_the_vocabulary_follows_provider_and_model(project, config, known):
    project.write({CONFIG: config})

    [gap] = predict("codex", project.root, project.home).unknown

    assert ("vocabulary" not in gap.what.en) == known
