"""Text that only a log shows, and a log that corrects the prediction."""

import json
import os
import time

from context_doctor import audit
from tests.guard.events import Session
from tests.history.logs import Diary
from tests.rig.encoder import count_tokens
from tests.rig.provider import Reply
from tests.stock.conftest import off, plugin_row, rules, tool, total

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


def read(path):
    return Reply(tool_calls=[("read", {"file_path": path})])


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
