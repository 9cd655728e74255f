"""Imports are half of a cold command's time, so each command loads only what it uses."""

import subprocess
import sys

import pytest

# On one core, nothing is imported ahead of need while the tokenizer starts.
SCRIPT = """
import os, sys
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
from context_doctor.cli import main
assert main(sys.argv[1:]) == 0
print(*sys.modules, file=sys.stderr)
"""
NEVER = [
    *("typing_extensions", "inspect", "dataclasses", "json", "hashlib", "shutil", "subprocess"),
    *("asyncio", "mcp", "ruamel", "tomli", "zstandard", "features.fix", "features.check"),
]
MOVES = ["edits", "repository", "rules.movable"]
GUIDE = "".join(f"The queue number {n} holds {n * 7} parcels.\n\n" for n in range(300))


def loaded(workspace, *words, given=""):
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, *words],
        cwd=workspace.root,
        input=given,
        capture_output=True,
        text=True,
        check=True,
    )
    return done.stdout, {name.removeprefix("context_doctor.") for name in done.stderr.split()}


@pytest.mark.parametrize("host", ["dsh", "codex", "claude"])
def test_a_plain_audit_loads_no_slow_module_and_no_other_host(workspace, host):
    (workspace.root / "AGENTS.md").write_text("Run the tests with pytest.\n")

    output, modules = loaded(workspace, "--host", host)

    others = {"hosts.dsh", "hosts.codex", "hosts.claude"} - {f"hosts.{host}"}
    assert "AGENTS.md" in output
    assert modules & {*NEVER, *MOVES, *others, "yaml_rs", "locale"} == set()


def test_the_search_for_moves_loads_no_slow_module(workspace):
    (workspace.root / "AGENTS.md").write_text(f"## Intro\n\nA shop.\n\n## Queues\n\n{GUIDE}")

    output, modules = loaded(workspace)

    assert "--move 'AGENTS.md#Queues'" in output
    assert modules & {*NEVER, "rules.advice", "edits.repeats"} == set()


def test_explain_loads_no_rule_and_no_part_of_the_report(workspace):
    (workspace.root / "AGENTS.md").write_text("## Tests\n\nRun them with pytest.\n")

    output, modules = loaded(workspace, "explain", "AGENTS.md")

    unused = {*NEVER, "rules.review", "features.audit.result"} - {"subprocess"}  # It runs git.
    assert "Tests" in output
    assert modules & unused == set()


def test_the_status_line_loads_neither_a_parser_nor_the_rules(workspace):
    output, modules = loaded(workspace, "statusline", given="{}")

    assert output.startswith("Context: ")
    assert modules & {*NEVER, "splintr", "yaml_rs", "pyromark", "rules", "core.secrets"} == set()


def test_a_package_that_needs_typing_extensions_still_gets_it():
    code = "from context_doctor.features.options import load_msgspec; load_msgspec()\n"
    code += "from typing_extensions import Self; print(Self)"

    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith(".Self\n")
