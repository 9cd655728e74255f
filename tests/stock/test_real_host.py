"""What the disk predicts of the system prompt and the tools, against the host's own request."""

import json
import os
import subprocess

import pytest
from ruamel.yaml import YAML

from context_doctor import audit
from context_doctor.core.tree import Disk
from context_doctor.hosts.dsh.config import load_profile
from context_doctor.hosts.dsh.framing import price_tools
from context_doctor.hosts.dsh.install import install
from context_doctor.hosts.dsh.log.request import latest_request
from context_doctor.hosts.dsh.tools import predict_tools
from context_doctor.hosts.interface import Setup
from tests.rig.dsh_oracle import figures, host_env, record
from tests.rig.dsh_probe import greet, run_probe
from tests.rig.installed import dsh_command
from tests.stock.conftest import mcp_row, off, tool

AWKWARD = [
    tool("plain", properties={"path": {"type": "string", "description": "A | B"}}),
    {"name": "dotted.名字😀", "inputSchema": {"required": [], "$defs": {}, "type": "object"}},
    tool("x" * 70, "Ends a */ comment,\n  twice */"),
    tool(
        "numbers",
        properties={
            "b": {"type": "number", "default": 1.0, "examples": [1e-7, 1e21, 2**63 - 1, 1e-5]},
            "10": {"type": "array", "items": {"type": "string", "enum": ["a", "b"]}},
            "2": {"oneOf": [{"type": "null"}, {"type": "integer", "const": 3}]},
            "a-b": {"type": "array", "items": {"type": "object", "properties": {"c": {}}}},
        },
        required=["b"],
        additionalProperties=False,
    ),
    {
        **tool("typed", properties={"n": {"type": "integer", "minimum": 0}}),
        "outputSchema": {"type": "object", "properties": {"ok": {"type": "boolean"}}},
    },
]


def cost(run):
    sent = figures(run)
    return sent["system"]["tokens"] + sent["tools"]["tokens"]


def assert_equal(run, *reports):
    sent = figures(run)
    for report in reports:
        assert report.total.tokens == sent["system"]["tokens"] + sent["tools"]["tokens"]
        if sent["tools"]["names"] != ["run_code"]:
            names = [item.name for item in report.injected.tools.items]
            assert sorted(names) == sorted(sent["tools"]["names"])
            assert report.injected.system.tokens == sent["system"]["tokens"]


def prelude(workspace, profile, **options):
    setup = Setup(Disk(), os.environ, profile, **options)
    return predict_tools(load_profile(setup), setup, str(workspace.root))


@pytest.fixture
def headless(workspace, installed):
    return lambda **more: record(
        workspace.root, home=workspace.home, dsh=dsh_command(installed), **more
    )


@pytest.fixture
def web(workspace, installed):
    return lambda *presets: greet(installed, workspace.root, workspace.home, presets or [None])


def test_every_web_preset_is_predicted_to_the_token(workspace, web):
    presets = ["standard", "ptc", "minimal", "cordis"]

    for preset, run in zip(presets, web(*presets), strict=True):
        report = audit(workspace.root, preset=preset)

        assert_equal(run, report)
        assert report.total.stock_tokens == report.total.tokens
        if preset != "ptc":
            recorded = prelude(workspace, "web", preset=preset).tools.items
            sent = price_tools(latest_request(str(run.session_log)).tools, "").items
            assert [tool.schema_hash for tool in recorded] == [tool.schema_hash for tool in sent]
        assert report.total.exact == (preset != "cordis")  # Its skill folder is JavaScript.


def test_servers_and_our_tool_cost_the_same_from_a_probe_a_log_and_the_request(
    workspace, patch, tools_file, installed, headless, monkeypatch
):
    odd = mcp_row("odd__one", tools_file("a", AWKWARD), instructions="Ask first \n\n## Why\nSo\n")
    many = mcp_row("odd", tools_file("b", [tool(f"t{n}") for n in range(54)]), page_size=50)
    install(workspace.path("~/.dsh"), ["headless"], str(dsh_command(installed)))

    for mode in ("native", "ptc"):
        monkeypatch.setenv("DSH_TOOLS_MODE", mode)
        patch([{"insert": [odd, many]}])
        run = headless(env={"DSH_TOOLS_MODE": mode})

        probed = audit(workspace.root, profile="headless", probe_mcp=True)
        logged = audit(workspace.root, profile="headless")
        observed = audit(workspace.root, session=run.session_log)

        patch([{"insert": [odd, many]}, *off("mcp-odd__one")])
        drop = cost(run) - cost(headless(env={"DSH_TOOLS_MODE": mode}))
        assert_equal(run, probed, logged, observed)
        for report in (probed, logged, observed):
            assert report.total.exact
            assert "context_audit" in [item.name for item in report.injected.tools.items]
            servers = report.injected.tools.mcp.servers
            assert [(s.server, s.tools) for s in servers] == [("odd", 54), ("odd__one", 5)]
            assert servers[1].saves_tokens == drop
        assert logged.injected.tools.mcp.servers[0].listing.startswith("from a session of 20")
        assert probed.total.stock_tokens == observed.total.stock_tokens


def test_a_row_and_the_last_server_each_save_what_they_promise(
    workspace, patch, tools_file, headless
):
    before = prelude(workspace, "headless")
    switch = next(item.off for item in before.tools.items if item.name == "workflow")
    assert switch.file == str(patch(switch.setting, "headless"))
    bare, predicted = headless(), audit(workspace.root, profile="headless")
    listing = tools_file("only", [tool("one"), tool("two")])
    priced = audit(workspace.root, profile="headless", tools=[listing])
    patch([{"insert": [mcp_row("only", listing)]}])
    run = headless()

    assert before.stock_tokens - cost(bare) == switch.saves_tokens
    assert_equal(bare, predicted)
    assert_equal(run, priced)
    assert priced.total.stock_tokens == cost(bare)
    for report in (priced, audit(workspace.root, session="latest")):  # With the shared overhead.
        assert report.injected.tools.mcp.servers[0].saves_tokens == cost(run) - cost(bare)


def test_the_corpus_servers_are_priced_to_the_token(workspace, patch, corpus, headless, web):
    lists = sorted((corpus / "mcp").glob("*.json"))
    patch([{"insert": [mcp_row(path.stem, path) for path in lists]}])

    assert_equal(headless(), audit(workspace.root, profile="headless", tools=lists))
    for preset, run in zip(["standard", "ptc"], web("standard", "ptc"), strict=True):
        predicted = audit(workspace.root, preset=preset, tools=lists)
        assert_equal(run, predicted, audit(workspace.root, session=str(run.session_log)))


def test_rows_off_a_persona_and_another_model_are_predicted_to_the_token(
    workspace, patch, headless
):
    model = {"provider": "deepseek-official", "model": "deepseek-v4-pro"}
    prompt = {
        "includeHarnessIdentity": False,
        "personaPrefix": "你是 {{model}}，请用中文回答\n",
        "personaSuffix": "\nYou run on {{provider}}",
        "toolOrder": ["<unlisted-tools>", "get_goal"],
    }
    rows = off("tool-fs", "tool-web", "tool-todo", "tool-bash", "tool-subagent-fork")
    configs = {"agent-default-model": model, "system-prompt": prompt}
    patch([*rows, *({"id": row, "config": config} for row, config in configs.items())], "headless")

    report = audit(workspace.root, profile="headless")

    assert_equal(headless(), report)
    assert report.total.exact


def test_the_web_off_switches_save_what_they_promise(workspace, installed, web):
    before = prelude(workspace, "web")
    switches = {item.name: item.off for item in before.tools.items}
    (edit,) = YAML().load(switches["workflow"].setting)
    promised = switches["workflow"].saves_tokens

    copy_the_standard_preset(workspace, installed, switches["workflow"].file, edit["id"])
    if installed == "0.2.1":  # Its schedule tools go with a top-level row, outside the copy.
        schedule = switches["schedule_list"]
        workspace.write(schedule.file, workspace.path(schedule.file).read_text() + schedule.setting)
        promised += schedule.saves_tokens
    (run,) = web()

    assert not {"workflow", "schedule_list"} & set(figures(run)["tools"]["names"])
    assert before.stock_tokens - cost(run) == promised
    report = audit(workspace.root)
    assert_equal(run, report)
    assert report.total.exact


def copy_the_standard_preset(workspace, line, file, row_id):
    """Do as the switch says: copy the preset, and turn one row of the copy off."""
    if line == "0.1.5":
        task = {"task": "shipped", "bundles": []}
        reports, _ = run_probe(line, "web", workspace.root, workspace.home, task)
        text = next(report["text"] for report in reports if report.get("preset") == "standard")
        workspace.write(
            "~/.dsh/settings.yaml", json.dumps({"agent-presets": {"default": "my-standard"}})
        )
    else:
        argv = [dsh_command(line), "--profile", "web", "--dump-config"]
        dump = subprocess.check_output(argv, env=host_env(workspace.home, ""), text=True)
        text = dump[dump.index("- id: preset-standard") : dump.index("- id: preset-ptc")]
    lead = next(row for row in text.splitlines() if row.endswith(f"- id: {row_id}"))
    workspace.write(
        file, text.replace(f"{lead}\n", f"{lead}\n{' ' * lead.index('id')}disabled: true\n")
    )
