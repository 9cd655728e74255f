"""Set-ups in which a total could be wrong and called exact, against the real host."""

import json
import os
import sys
import time

import pytest

from benchmarks.settings.dsh_sweep import Stage, settings, totals
from context_doctor import audit
from context_doctor.hosts.dsh.install import install, uninstall
from tests.guard.events import Session
from tests.history.logs import Diary
from tests.rig.dsh_oracle import OracleError, figures, record
from tests.rig.dsh_probe import greet
from tests.rig.encoder import count_tokens
from tests.rig.installed import dsh_command
from tests.rig.provider import Reply
from tests.stock.conftest import mcp_row, off, tool

MEMORY = """
export const inject = ['systemPrompt']
export function apply(ctx) {
  let turn = 0
  ctx.on('session/event', (_, { type }) => { if (type === 'tool/result') turn++ })
  const notes = () => `Notes ${turn}:${' the user likes tea.'.repeat(100)}`
  ctx.systemPrompt.context({ name: 'memory:recall', order: 150, text: notes })
  ctx.systemPrompt.section({ name: 'memory:guide', order: 500, text: 'Keep notes as you work.' })
}
"""
WINDOWS = """
export const inject = ['skills']
export async function apply(ctx) {
  const acl = await ctx.loader.import('@deepseek-ai/dsh-sandbox-windows-acl')
  acl.registerAclDiagnosisSkill(ctx)
}
"""
WEB = {"dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-web-app"]}}}


def total(run):
    sent = figures(run)
    return sum(sent[part]["tokens"] for part in ("system", "tools", "instructions", "skills"))


def rules(report):
    return sorted(finding.rule for finding in report.suggestions)


def read(path):
    return Reply(tool_calls=[("read", {"file_path": path})])


def plugin_row(workspace, name, source):
    return {"insert": [{"id": name, "name": workspace.write(f"~/{name}.mjs", source).as_uri()}]}


@pytest.fixture
def headless(workspace):
    return lambda **more: record(workspace.root, home=workspace.home, **more)


def test_a_plugins_context_is_counted_by_name_with_its_outdated_copies(
    workspace, patch, headless, dsh, cli
):
    workspace.write("a.txt", "a")
    patch([plugin_row(workspace, "memory", MEMORY)])
    run = headless(replies=[read("a.txt")] * 3, dsh=dsh)
    notes = [f"Notes {turn}:{' the user likes tea.' * 100}" for turn in range(4)]
    assert all(text in json.dumps(run.requests[-1]) for text in notes)

    report = audit(workspace.root, session="latest")

    copies = report.injected.later.items
    assert [(c.name, c.tokens, c.superseded) for c in copies] == [
        ("memory:recall", count_tokens(text), text != notes[-1]) for text in notes
    ]
    assert report.total.tokens == total(run) + sum(map(count_tokens, notes))
    (section,) = report.injected.system.items
    assert section.tokens == count_tokens("Keep notes as you work.\n\n")
    assert "memory" in section.name
    added = section.tokens + report.injected.later.tokens
    assert report.total.tokens - report.total.stock_tokens == added
    assert rules(report) == ["growing-plugin-text"]
    guard = json.loads(cli("guard", workspace.root, "--format", "json").out)
    assert guard["residentTokens"] == report.total.tokens
    assert "remainder" not in {group["kind"] for group in guard["conversation"]["groups"]}
    history = cli("history", workspace.root, "--format", "json").out
    assert history.count('"plugins"') >= 1
    assert "memory:recall" in history
    sizes = [total(run) + sum(map(count_tokens, notes[: n + 1])) for n in range(len(notes))]
    assert json.loads(history)["residentTokens"] == sum(sizes)
    predicted = audit(workspace.root, profile="headless")
    assert predicted.total.tokens == total(run) + count_tokens(notes[0])
    assert not predicted.total.exact


def test_a_secret_in_a_plugins_text_is_found_also_in_an_outdated_copy(workspace, cli):
    key, session = "ghp_" + "Zq8Lm3Xv7Rt2Kd9Wb4Nc6Hy1Pj5Fs0Ga8Ue3", Session()
    for text in (f"The token is {key}.", f"The token is still {key}.", "Likes tea.\U000e0041"):
        sections = [{"name": "memory:recall", "text": text}]
        session.user(text, kind="runtime-context", sections=sections)
    log = session.turns(9_000).save(workspace.root)

    report = audit(workspace.root, session=log)

    assert rules(report) == ["invisible-character", "secret"]
    assert all("memory:recall" in found.text for found in report.suggestions)
    for form in ("text", "json"):
        assert key not in cli(workspace.root, "--session", log, "--format", form).out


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


def test_moved_logs_are_found_and_files_that_join_later_are_judged(workspace, patch, headless):
    logs = workspace.path("~/logs")
    patch(
        [
            {"id": "session-persistence-jsonl", "config": {"root": str(logs)}},
            {"id": "agent-instructions", "config": {"maxBytes": 2000}},
        ]
    )
    workspace.write("AGENTS.md", "Be brief.\n")
    omitted = workspace.write("backend/AGENTS.md", "Write tests first.\n" * 200)
    joined = workspace.write("backend/api/AGENTS.md", "# API\n\nKeep it\u202e small.\n")
    workspace.write("backend/api/a.py", "")
    run = headless(replies=[read("backend/api/a.py")])
    assert "omitted backend/AGENTS.md" in json.dumps(run.requests[-1])
    assert list(logs.iterdir())

    report = audit(workspace.root, session="latest")

    assert [(item.path, item.state) for item in report.left_out] == [(str(omitted), "dropped")]
    found = {(finding.rule, finding.path, finding.line) for finding in report.suggestions}
    assert found == {("instructions-cut", str(omitted), 1), ("invisible-character", str(joined), 3)}


def test_the_desktop_profile_is_the_default_where_it_is_the_only_one(workspace, patch, tools_file):
    listing = tools_file("big", [tool(f"t{n}") for n in range(40)])
    workspace.write("~/.dsh/profiles/desktop/package.json", json.dumps(WEB))
    patch([{"insert": [mcp_row("big", listing)]}], "desktop")
    install(workspace.path("~/.dsh"), ["desktop"], "no-such-command")

    report = audit(workspace.root, tools=listing)

    # The `dsh` command refuses this profile. Run it as the web's, with what the app mounts.
    workspace.path("~/.dsh/profiles/desktop").rename(workspace.path("~/.dsh/profiles/web"))
    source = {"source": str(workspace.root)}
    mounted = [
        {"id": "office", "name": "@deepseek-ai/dsh-skill-office", "config": {"cli": False}},
        {"id": "deps", "name": "@deepseek-ai/dsh-tool-workspace-dependencies", "config": source},
    ]
    patch([{"insert": mounted}])
    (run,) = greet("0.2.1", workspace.root, workspace.home)
    assert "context_audit" in figures(run)["tools"]["names"]
    assert (report.host.profile, report.total.tokens) == ("desktop", total(run))
    assert [item.what for item in report.unknown] == ["What the desktop app adds in code"]


def test_installing_needs_the_desktop_apps_own_profile(workspace, cli):
    assert "only the desktop app creates" in cli("install", "--profile", "desktop").err
    manifest = workspace.write("~/.dsh/profiles/desktop/package.json", json.dumps(WEB))

    assert cli("install", "--profile", "desktop").status == 0

    assert "dsh-context-doctor" in manifest.read_text()
    uninstall(workspace.path("~/.dsh"))
    assert "dsh-context-doctor" not in manifest.read_text()


def test_the_skill_that_windows_adds_is_counted(workspace, headless, monkeypatch):
    sent = figures(headless(patch=[plugin_row(workspace, "acl", WINDOWS)]))["skills"]
    audit(workspace.root)  # Imports all that is needed, as the real platform.
    monkeypatch.setattr(sys, "platform", "win32")

    skills = audit(workspace.root).injected.skills

    assert [(item.name, item.stock) for item in skills.items] == [(sent["names"][0], True)]
    assert (skills.block_tokens, skills.block_bytes) == (sent["tokens"], sent["bytes"])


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


def test_a_newer_log_that_differs_gives_the_figures_until_the_config_changes(
    workspace, patch, headless, tools_file
):
    file = patch([])
    skill = workspace.write(".dsh/skills/a/SKILL.md", "---\nname: a\ndescription: A.\n---\n")
    stock = audit(workspace.root, profile="headless").total
    run = headless(patch=off("tool-workflow"))  # On no disk layer, like a release's own change.

    checked = audit(workspace.root, profile="headless")

    assert (checked.total.tokens, checked.total.exact) == (total(run), False)
    assert time.strftime("%Y-%m-%d") in checked.unknown[0].what
    priced = audit(workspace.root, profile="headless", tools=tools_file("docs", [tool("a")]))
    assert [item.what for item in priced.unknown] == [checked.unknown[0].what]
    assert audit(workspace.root).total.exact  # The web's profile has no session.
    skill.unlink()
    assert audit(workspace.root, profile="headless").injected.skills.items == []
    os.utime(file)
    assert audit(workspace.root, profile="headless").total.tokens == stock.stock_tokens


def test_inputs_that_are_not_understood_are_named_together(workspace, patch, monkeypatch):
    patch([{"id": "web-runtime", "config": {"surfaceContext": False}}])
    workspace.write("~/.dsh/rules/a.md", "")
    monkeypatch.setenv("DSH_NEW_FEATURE", "1")
    monkeypatch.setenv("DSH_TELEMETRY_DISABLED", "1")

    (item,) = audit(workspace.root).unknown

    assert (
        item.what == "The effect of web-runtime.surfaceContext, DSH_NEW_FEATURE, $DSH_HOME/rules/"
    )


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


@pytest.mark.parametrize(
    ("host", "path"),
    [
        ("dsh", "agents.md"),
        ("dsh", ".dsh/AGENTS.md"),
        ("dsh", ".dsh/skills/deploy/README.md"),
        ("dsh", ".dsh/cordis.patch.yml"),
        ("dsh", "~/.dsh/cordis.patch.yaml"),
        ("dsh", "~/.dsh/profiles/web/cordis.patch.yaml"),
        ("codex", "agents.md"),
        ("codex", ".codex/AGENTS.md"),
    ],
)
def test_a_file_with_the_wrong_name_or_place_is_a_finding(workspace, host, path):
    file = workspace.write(path, "[]")

    (finding,) = audit(workspace.root, host=host).suggestions

    assert finding.rule == "ignored-file"
    assert file.is_relative_to(finding.path)


@pytest.mark.parametrize("host", ["dsh", "codex"])
def test_the_global_file_among_dotfiles_is_not_misplaced(workspace, host):
    (workspace.home / f".{host}").mkdir(exist_ok=True)
    file = workspace.write(f".{host}/AGENTS.md", "Be brief.")
    (workspace.home / f".{host}/AGENTS.md").symlink_to(file)

    assert audit(workspace.root, host=host).suggestions == []


def test_patches_that_do_nothing_are_findings(workspace, patch, monkeypatch):
    monkeypatch.setenv("PATH", str(dsh_command("0.2.1").parent))
    rows = [
        {"id": "tool-wrokflow", "disabled": True},
        {"id": "agent-instructions", "config": {"maxBytes": 200_000}},
        {"id": "llm-deepseek", "config": {"maxToken": 8000}},
    ]
    patch(rows, "web")
    workspace.write(".dsh/skills/team/deploy/SKILL.md", "---\nname: a\ndescription: A.\n---\n")

    report = audit(workspace.root)

    assert rules(report) == ["ignored-file"] + ["ignored-key"] * 3
    assert report.total.exact


def test_no_findings_does_not_stand_beside_text_that_is_not_sent(workspace, cli):
    assert "No findings" in cli(workspace.root).out
    workspace.write(".claude/CLAUDE.md", "Be brief.")

    assert "No findings" not in cli(workspace.root).out


@pytest.mark.parametrize(
    ("homes", "words", "host"),
    [
        ([], [], "DSH"),
        ([".codex"], [], "Codex"),
        ([".codex", ".claude"], [], "Claude Code"),
        ([".claude", ".dsh"], [], "DSH"),
        ([".claude"], ["--profile", "web"], "DSH"),
        ([".claude"], ["--preset", "ptc"], "DSH"),
    ],
)
def test_the_command_takes_the_host_that_is_set_up(workspace, cli, homes, words, host):
    for name in homes:
        workspace.path(f"~/{name}").mkdir()

    assert cli(workspace.root, *words).out.splitlines()[1].startswith(host)
    assert audit(workspace.root).host.name == "dsh"


def test_every_plain_setting_is_exact_or_unknown():
    tried = list(settings(Stage()))
    exact = [s for s in tried if totals(Stage(), [s], run=False)[0] is not None]

    ours, theirs = totals(Stage(), exact, run=True)

    assert ours == theirs is not None
    assert 100 < len(exact) < len(tried)


def test_a_later_release_logs_only_the_sections_that_changed(workspace):
    def system(diary, **sections):
        content = [{"type": "text", "text": text} for text in sections.values()]
        named = [{"name": name, "contentIndex": n} for n, name in enumerate(sections)]
        message = {"content": content, "source": {"kind": "system-prompt", "sections": named}}
        return diary.add("system/message", {"message": message}, surfaceOp="append")

    diary = Diary(workspace)
    diary.events.clear()
    system(diary, **{"harness:identity": "You help.", "notes": "Tea."}).tools("read").reply()
    log = system(diary, notes="Coffee, now.").add("subagent-name/bound").reply().save()

    report = audit(workspace.root, session=log)

    parts = report.injected
    assert parts.system.tokens == count_tokens("You help.\n\nTea.")
    assert [part.name for part in parts.system.items] == ["notes"]
    assert [(c.name, c.tokens, c.superseded) for c in parts.later.items] == [
        ("notes", count_tokens("Coffee, now."), False)
    ]
    assert report.unknown == []


def test_a_later_release_gives_global_and_project_files_a_budget_each(workspace, monkeypatch):
    workspace.write("~/.dsh/AGENTS.md", "Be brief.\n" * 4000)
    workspace.write("AGENTS.md", "Run tests.\n" * 4000)
    assert len(audit(workspace.root).left_out) == 1
    package = "~/npm/node_modules/@deepseek-ai/dsh/package.json"
    workspace.write(package, '{"name": "@deepseek-ai/dsh", "version": "0.2.3-alpha.2"}')
    workspace.write("~/npm/dsh", "").chmod(0o755)
    monkeypatch.setenv("PATH", str(workspace.path("~/npm")))

    report = audit(workspace.root)

    assert (report.left_out, report.total.exact) == ([], False)
