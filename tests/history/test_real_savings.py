"""Each kind of suggested setting shrinks the real host's request by the tokens promised."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.history.logs import repeat_in_the_past
from tests.history.story import furnish
from tests.rig.dsh_oracle import host_env, record
from tests.rig.dsh_probe import greet, run_probe
from tests.rig.installed import dsh_command


@pytest.fixture
def workspace(home):
    return furnish(home.parent)


def append(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    before = file.read_text("utf-8") if file.exists() else ""
    file.write_text(re.sub(r"(?m)^\[\]$", "", before) + f"{text}\n", "utf-8")


def follow(suggestion, line, workspace):
    """Do as the suggestion's `how` says."""
    file, setting, how = Path(suggestion["file"]), suggestion["setting"], suggestion["how"]
    if suggestion["rule"] == "unused-skill":
        file.write_text(file.read_text("utf-8").replace("---\n", f"---\n{setting}\n", 1), "utf-8")
        return
    if "end of the file" in how:
        append(file, setting)
        return
    if row := re.search(r"Copy the whole row (\S+) from `dsh (.*?)`", how):
        argv, env = [dsh_command(line), *row[2].split()], host_env(workspace.home, "")
        rows = subprocess.run(argv, env=env, capture_output=True, text=True, check=True).stdout
        append(file, re.search(rf"(?m)^- id: {row[1]}\n(?:(?: .*)?\n)*", rows)[0])
    elif copy := re.search(r"duplicate preset (\S+) as (\S+),", how):
        task = {"task": "shipped", "bundles": []}
        reports, _ = run_probe(line, "web", workspace.root, workspace.home, task)
        append(file, next(report["text"] for report in reports if report.get("preset") == copy[1]))
        default = f"- id: agent-presets\n  config: {{default: {copy[2]}}}"
        append(workspace.path("~/.dsh/profiles/web/cordis.patch.yml"), default)
    row_id, mark = setting.split("\n")
    text = file.read_text("utf-8")
    (row,) = re.finditer(rf"(?m)^( *){row_id}\n((?:\1  .*\n)*)", text)
    indent, keys = row.groups()
    if "in place of" in how:
        keys = re.sub(rf"(?m)^{indent}  disabled:.*\n", "", keys)
    file.write_text(text.replace(row[0], f"{indent}{row_id}\n{indent}{mark}\n{keys}"), "utf-8")


def sender(profile, line, workspace):
    if profile == "web":
        return lambda: greet(line, workspace.root, workspace.home)[0]
    env = {"DSH_TOOLS_MODE": "ptc"} if profile == "code mode" else None
    return lambda: record(workspace.root, home=workspace.home, dsh=dsh_command(line), env=env)


@pytest.mark.parametrize(
    ("profile", "names"),
    [
        ("headless", ["notes", "mine", "workflow"]),
        ("code mode", ["notes"]),
        ("web", ["bash"]),
    ],
)
def test_a_suggested_setting_saves_what_it_promised(line, workspace, history, profile, names):
    send = sender(profile, line, workspace)
    before = send()
    repeat_in_the_past(before.session_log, 50)
    suggestions = history()["suggestions"]

    for name in names:
        (suggestion,) = (found for found in suggestions if name in found["names"])
        follow(suggestion, line, workspace)
        after = send()
        drop = before.exchanges[0].prompt_tokens - after.exchanges[0].prompt_tokens
        assert (name, drop) == (name, suggestion["savesTokens"])
        before = after

    report = history()
    assert not {name for found in report["suggestions"] for name in found["names"]} & set(names)
