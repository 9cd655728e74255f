"""A setting leaves the total exact, or is named as unknown."""

import pytest

from benchmarks.settings.dsh_sweep import Stage, settings, totals
from context_doctor import audit
from tests.rig.installed import dsh_command
from tests.stock.conftest import mcp_row, rules, tool


@pytest.mark.parametrize(
    ("provider", "model", "exact"),
    [
        ("ollama", "deepseek-r1:8b", False),
        ("openrouter", "deepseek-v4-pro", False),
        ("deepseek-official", "deepseek-v9", False),
        ("deepseek-account", "deepseek-v4-pro", True),
    ],
)
def test_only_deepseeks_own_api_is_exact(workspace, patch, provider, model, exact):
    patch([{"id": "agent-default-model", "config": {"provider": provider, "model": model}}])

    assert audit(workspace.root).total.exact == exact


def test_inputs_that_are_not_understood_are_named_together(workspace, patch, monkeypatch):
    patch([{"id": "web-runtime", "config": {"surfaceContext": False}}])
    workspace.write("~/.dsh/rules/a.md", "")
    monkeypatch.setenv("DSH_NEW_FEATURE", "1")
    monkeypatch.setenv("DSH_TELEMETRY_DISABLED", "1")

    (item,) = audit(workspace.root).unknown

    assert (
        item.what == "The effect of web-runtime.surfaceContext, DSH_NEW_FEATURE, $DSH_HOME/rules/"
    )


def test_a_time_that_no_timer_can_hold_is_unknown(workspace, patch):
    patch(
        [{"id": "tool-fs-search", "config": {"sampleOverCapGlobResults": False, "graceMs": 2**31}}]
    )

    assert not audit(workspace.root, profile="headless").total.exact


def test_the_key_that_was_changed_is_the_one_named(workspace, patch):
    config = {"provider": "spawn", "toolName": "subagent_fork"}
    patch([{"id": "tool-subagent-fork", "config": config}])

    (item,) = audit(workspace.root, profile="headless").unknown

    assert item.what == "The effect of tool-subagent-fork.provider"


def test_a_key_of_a_later_release_is_unknown_unless_the_installed_one_ignores_it(
    workspace, patch, monkeypatch
):
    patch([{"id": "skill", "config": {"excludedSkills": ["a"]}}])

    assert [item.what for item in audit(workspace.root).unknown] == [
        "The effect of skill.excludedSkills"
    ]
    monkeypatch.setenv("PATH", str(dsh_command("0.2.1").parent))
    report = audit(workspace.root)
    assert (report.total.exact, rules(report)) == (True, ["ignored-key"])


def test_a_tools_file_does_not_bring_back_a_server_that_is_off(workspace, patch, tools_file):
    stock, listed = audit(workspace.root).total, tools_file("docs", [tool("a")])
    patch([{"insert": [{**mcp_row("docs", listed), "disabled": True}]}])

    assert audit(workspace.root, tools=listed).total == stock


def test_every_plain_setting_is_exact_or_unknown():
    tried = list(settings(Stage()))
    exact = [s for s in tried if totals(Stage(), [s], run=False)[0] is not None]

    ours, theirs = totals(Stage(), exact, run=True)

    assert ours == theirs is not None
    assert 100 < len(exact) < len(tried)
