"""Config that DSH rejects, or that stops it, is a finding."""

import json

import pytest

from context_doctor import audit
from tests.rig.dsh_oracle import OracleError
from tests.stock.conftest import mcp_row, off, rules, tool, total


def test_rows_and_servers_that_the_host_rejects_are_findings(
    workspace, patch, tools_file, headless
):
    workspace.write("AGENTS.md", "Be brief.\n")
    workspace.write("~/.dsh/settings.yaml", "theme: [dark")
    odd = {
        "required": tool("b", required=None),
        "description": tool("b", None),
        "hint": {**tool("b"), "annotations": {"readOnlyHint": "yes"}},
    }
    lists = {name: tools_file(name, [tool("a"), broken]) for name, broken in odd.items()}
    rows = [mcp_row(name, path) for name, path in lists.items()]
    rows.append(mcp_row("my.server", tools_file("dotted", [tool("a")])))
    text = "# 中文\n- {id: agent-instructions, config: {maxBytes: 65_536}}\n"
    patch(f"{text}- {json.dumps({'insert': rows})}\n".encode("gbk"))

    report = audit(workspace.root, profile="headless", tools=lists.values())

    assert (report.total.tokens, report.total.exact) == (total(headless()), True)
    assert rules(report) == ["dropped-server"] * 3 + ["rejected-config"] * 3


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("profiles/headless/package.json", "\ufeff{}"),
        ("cordis.patch.yml", "- {id: llm-deepseek, config: {baseURL: !env URL}}"),
    ],
    ids=["BOM", "tag"],
)
def test_a_config_that_stops_the_host_is_a_finding(workspace, headless, file, content):
    path = workspace.write(f"~/.dsh/{file}", content)

    report = audit(workspace.root, profile="headless")

    with pytest.raises(OracleError):
        headless()
    (finding,) = report.suggestions
    assert (finding.rule, finding.path, report.total.exact) == ("rejected-config", str(path), False)
    assert "DSH does not start" in finding.text


REFUSED_AT_START = [
    {"id": "compaction-basic", "config": {"thresholdRatio": 0.15}},
    {"id": "tool-result-pruner", "config": {"thresholdChars": 5158}},
    {"id": "plan-mode", "config": {"section": "Plan first.", "sections": []}},
]


def test_rows_that_refuse_their_config_as_they_start_are_findings(workspace, patch, headless):
    patch(REFUSED_AT_START)

    report, run = audit(workspace.root, profile="headless"), headless()

    assert all(f"\n{row['id']} (" in run.stderr for row in REFUSED_AT_START)
    assert (report.total.tokens, rules(report)) == (total(run), ["rejected-config"] * 3)


@pytest.mark.parametrize(
    ("row", "config", "refused"),
    [
        ("compaction-basic", {"thresholdRatio": 0.15, "retainTokens": 9000}, False),
        ("compaction-basic", {"retainRatio": 0.1, "retainTokens": 9000}, True),
        ("compaction-basic", {"summarizationModel": "deepseek-flash"}, True),
        ("tool-result-pruner", {"thresholdChars": 5159}, False),
        ("llm-deepseek", {"thinking": "disabled", "reasoningEffort": "off"}, False),
        ("llm-deepseek", {"thinking": "disabled", "reasoningEffort": "max"}, True),
        ("llm-deepseek", {"models": [{"id": "a"}, {"id": "a"}]}, True),
        ("llm-deepseek", {"protocol": "messages"}, True),
    ],
)
def test_values_are_checked_together(workspace, patch, row, config, refused):
    patch([{"id": row, "config": config}])

    report = audit(workspace.root, profile="headless")

    assert rules(report) == ["rejected-config"] * refused
    assert report.total.exact != (refused and row == "llm-deepseek")


def test_the_default_model_needs_its_provider(workspace, patch):
    patch(off("llm-deepseek"))

    report = audit(workspace.root)

    assert (report.total.exact, rules(report)) == (False, ["rejected-config"])


def test_a_default_preset_that_is_gone_does_not_stop_the_audit(workspace, patch):
    config = {"default": "standard", "selectedDefault": "mine"}
    patch([{"id": "agent-preset-registry", "config": config}], "web")

    report = audit(workspace.root)

    assert (report.host.preset, report.total.exact) == ("standard", False)
    assert rules(report) == ["rejected-config"]
