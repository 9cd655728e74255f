"""Each limit in docs/robustness.md, just under and just over, with memory and CPU time capped.

The largest inputs take some seconds each, and run with `ALL_LIMITS=1`.
"""

import json
import os
from collections.abc import Callable
from typing import NamedTuple

import pytest

from tests.history.logs import Diary, line_of
from tests.rig.dsh_oracle import zstd
from tests.rig.plugin import mcp_tool
from tests.robustness.conftest import run
from tests.robustness.samples import SHARED, commit

KIB, MIB = 2**10, 2**20
CAPPED = ("prlimit", f"--data={1024 * MIB}", "--cpu=60")
PATCH = "~/.dsh/cordis.patch.yml"
SKILL = "---\nname: big\ndescription: Big.\n---\n"


class Limit(NamedTuple):
    size: int
    write: Callable  # Takes the workspace and a size.
    words: str
    sign: str  # In the output only past the limit.
    cheap: bool = True


def prose(size):
    lines = (f"Step {n} needs part {n * 7919 % 9973}.\n\n" for n in range(size // 20 + 1))
    return "".join(lines)[:size]


def filled(name, start, end="", filler=prose):
    """Writes a file of exactly the size asked for."""
    return lambda space, size: space.write(name, start + filler(size - len(start + end)) + end)


def letters(size):
    return prose(size).replace("\n", " ")


def nested(depth):
    return "[" * depth + "]" * depth


def front_matter(space, size):
    start = "name: big\ndescription: Big.\nnote: "
    space.write(".dsh/skills/big.md", f"---\n{start}{letters(size - len(start) - 1)}\n---\n")


def deep_patch(space, depth):
    space.write(PATCH, f"- {{id: other, config: {nested(depth - 2)}}}")


def aliases(space, count):
    """Of 100 values each, two brackets among them."""
    whole, rest = divmod(count, 100)
    uses = ",".join(["*a"] * whole + ["*b"] * rest)
    space.write(PATCH, f"- {{id: other, a: &a [{'1,' * 98}], b: &b 1, c: [{uses}]}}")


def script(space, length):
    value = f"!!js Number({'4096':>{length - 8}})"
    space.write(PATCH, f"- id: agent-instructions\n  config:\n    maxBytes: {value}\n")


def servers(space, count):
    config = {"transport": "stdio", "command": "none"}
    name = "@deepseek-ai/dsh-mcp-client"
    rows = [
        {"id": f"s{n}", "name": name, "config": {**config, "serverName": f"s{n}"}}
        for n in range(count)
    ]
    space.write(PATCH, json.dumps([{"insert": rows}]))


def deep_tools(space, depth):
    schema = f'{{"type": "object", "default": {nested(depth - 2)}}}'
    space.write("git.json", f'{{"tools": [{{"name": "a", "inputSchema": {schema}}}]}}')


def many_tools(space, size):
    tools = [mcp_tool(f"t{n}", f"{n} {letters(2_000)}", "path") for n in range(size // 2_250)]
    space.write("git.json", json.dumps({"tools": tools}).ljust(size))


def long_row(space, size):
    diary = Diary(space).reply().say("")
    diary.events[-1]["data"]["content"][0]["text"] = letters(
        size + 1 - len(line_of(diary.rows[-1]))
    )
    diary.save(plain=True)


def bad_rows(space, count):
    log = Diary(space).reply().save(plain=True)
    log.write_bytes(log.read_bytes() + b"{\n" * count)


def swelling_log(space, mebibytes):
    diary = Diary(space).reply()
    log = diary.save()
    row = line_of(diary.say("a" * (MIB - KIB)).rows[-1])
    log.write_bytes(log.read_bytes() + zstd.compress(row * mebibytes))


def fixable(space, size):
    filled("AGENTS.md", f"## A\n\n{SHARED}\n\n" * 2 + "## B\n\n", filler=lambda n: "." * n)(
        space, size
    )
    space.write("context-doctor.toml", 'hosts = ["claude"]')


def rewritten(space, size):
    space.write("CLAUDE.md", prose(size).strip().ljust(size, "."))
    commit(space)
    space.write("CLAUDE.md", space.path("CLAUDE.md").read_text().replace("needs", "wants"))


def request(space, size):
    start = '{"id": 1, "version": "0", "method": "audit", "params": {"a": "'
    filled("stdin", start, '"}}\n', letters)(space, size)


OVER = "over the limit"
HEADLESS = "--profile headless"
LIMITS = {
    "settings": Limit(64 * KIB, filled("context-doctor.toml", "#", "", letters), "", OVER),
    "DSH config": Limit(MIB, filled(PATCH, "- id: ", "", letters), "", OVER),
    "DSH config depth": Limit(64, deep_patch, "", "levels deep"),
    "aliases": Limit(10_000, aliases, "", "not valid YAML"),
    "script": Limit(250, script, f"{HEADLESS} --format json", "JavaScript"),
    "servers": Limit(256, servers, "", OVER),
    "tools depth": Limit(100, deep_tools, "--tools git.json", "levels deep"),
    "front matter": Limit(MIB, front_matter, "--format json", "is not parsed"),
    "skill": Limit(4 * MIB, filled(".dsh/skills/big.md", SKILL), "--format json", "The end of"),
    "bad rows": Limit(100, bad_rows, "history --format json", "the rest was skipped"),
    "expansion": Limit(32, swelling_log, "history --format json", "expands more than"),
    "log row": Limit(32 * MIB, long_row, "history --format json", OVER, cheap=False),
    "request": Limit(32 * MIB, request, "engine", OVER, cheap=False),
    "tools": Limit(32 * MIB, many_tools, "--tools git.json", OVER, cheap=False),
    "DSH instructions": Limit(MIB, filled("AGENTS.md", ""), "--format json", '"dropped"', False),
    "Codex instructions": Limit(
        4 * MIB, filled("~/.codex/AGENTS.md", ""), "--host codex --format json", "The end of", False
    ),
    "Claude Code instructions": Limit(
        4 * MIB, filled("CLAUDE.md", ""), "--host claude --format json", '"state": "', cheap=False
    ),
    "Codex config": Limit(
        64 * MIB, filled("~/.codex/config.toml", 'a = "', '"', letters), "--host codex", OVER, False
    ),
    "Claude Code config": Limit(
        64 * MIB, filled("~/.claude.json", '{"a": "', '"}', letters), "--host claude", OVER, False
    ),
    "changes": Limit(MIB, rewritten, "check --host claude --base HEAD", "not compared", False),
    "fix": Limit(256 * KIB, fixable, "fix --format json", '"diff": ""', cheap=False),
}


DENSE = {
    "table": "|a|b|\n|-|-|\n" + "| 1 | 2 |\n" * 330_000,
    "emphasis": "*a* " * 1_000_000,
    "list": "- a\n" * 1_000_000,
    "headings": "# a\n" * 1_000_000,
    "nested list": "- a\n" + "  - b\n" * 650_000,
}


@pytest.mark.parametrize("name", DENSE if os.environ.get("ALL_LIMITS") else ["table"])
def test_dense_markup_within_the_size_limit_fits_in_memory(workspace, name):
    workspace.write("CLAUDE.md", DENSE[name])

    done = run(workspace, "--host claude --format json", before=CAPPED)

    assert json.loads(done.stdout)["injected"]["instructions"]["files"]


@pytest.mark.parametrize("words", ["explain CLAUDE.md", "fix --target 50%", "check --format html"])
@pytest.mark.parametrize("name", DENSE if os.environ.get("ALL_LIMITS") else ["table"])
def test_dense_markup_is_split_into_sections_within_the_cap(workspace, name, words):
    workspace.write("CLAUDE.md", DENSE[name])

    done = run(workspace, f"{words} --host claude", before=CAPPED)

    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("count", "last"), [(10_000, "Last"), (10_001, "A")])
def test_headings_past_the_limit_stay_in_the_last_section(workspace, count, last):
    workspace.write("CLAUDE.md", "# A\n" * (count - 1) + "# Last\n")

    done = run(workspace, "explain CLAUDE.md --host claude --format json", before=CAPPED)

    sections = json.loads(done.stdout)["items"][0]["sections"]
    assert (len(sections), sections[-1]["heading"]) == (10_000, last)


@pytest.mark.parametrize(
    "name", [name for name, limit in LIMITS.items() if limit.cheap or os.environ.get("ALL_LIMITS")]
)
def test_input_at_a_limit_is_taken_and_one_more_is_named(workspace, name):
    limit, outputs = LIMITS[name], []
    for size in (limit.size, limit.size + 1):
        stdin = workspace.write("stdin", "")
        limit.write(workspace, size)
        done = run(workspace, limit.words, before=CAPPED, input=stdin.read_bytes())
        outputs.append((done.stdout + done.stderr).decode())
        assert done.returncode == 0 or (size > limit.size and done.returncode == 2), outputs[-1]

    assert [limit.sign in output for output in outputs] == [False, True]
