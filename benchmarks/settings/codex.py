"""Try settings on the real Codex: is each total right within 2%, or named as unknown?

    python -m benchmarks.settings.codex benchmarks/settings/codex.json
    python -m benchmarks.settings.codex --draw 40 --seed 1 --model gpt-5.5
    python -m benchmarks.settings.codex --homes ~/dotfiles/*/.codex

The file is a list of objects, each with any of `config` (TOML), `env` and `files`. A path in
`files` starts with `project/` or `home/`. Codex runs what a case configures, so read it first.
"""

import json
import random
import re
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import tomli

from benchmarks.settings.trial import Json, options, run, write_files
from context_doctor.hosts.codex.validation import constraints
from tests.clients.samples import codex_server, skill, tools
from tests.rig import mcp_server

# Keys that run a command, download something, or name another machine or a file.
_NOT_TRIED = r"hooks|notify|mcp_servers|plugins|marketplaces|url|proxy|otel|provider|_file$|_json$"
_SAMPLES = {"boolean": [True, False], "any": [True], "integer": [100], "string": ["high"]}


def main() -> int:
    args = options(__doc__).parse_args()
    return run("codex", args, _drawn(args.draw, args.seed), partial(_furnish, model=args.model))


def _furnish(base: Path, case: Json, model: str | None) -> None:
    """A project with one of each thing that a setting could remove."""
    shutil.rmtree(base, ignore_errors=True)
    text = "Run the tests before each commit. " * 40
    command, *arguments = mcp_server.command(base / "docs.json", instructions=text)
    config, files = case.get("config", ""), dict[str, object]()
    if "home" in case:  # A stranger's text and settings, without what would run.
        source = Path(case["home"])
        config = "".join(_lines(tomli.loads((source / "config.toml").read_text())))
        for pattern in ("AGENTS.md", "skills/**/SKILL.md", "rules/*", "agents/*"):
            paths = (path for path in source.glob(pattern) if path.is_file())
            files |= {f"home/.codex/{path.relative_to(source)}": path.read_text() for path in paths}
    if model and not re.search("(?m)^model ?=", config):
        config = f'model = "{model}"\n{config}'
    server = codex_server("docs", {"command": command, "args": arguments})
    files |= {
        "docs.json": {"tools": tools(20), "instructions": text},
        "project/.git/HEAD": "ref: refs/heads/main\n",
        "project/AGENTS.md": text,
        "project/.agents/skills/one/SKILL.md": skill(text),
        "home/.codex/config.toml": f"{config}\n{server}",
        "home/.codex/agents/t.toml": f'name="t"\ndescription="{text}"\ndeveloper_instructions="x"',
        "home/.codex/rules/own.rules": f'prefix_rule(["{text}"])',
        "home/.codex/memories/memory_summary.md": text,
    }
    write_files(base, files | case.get("files", {}))


def _lines(table: Json, prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        name = prefix + (key if key.isidentifier() else json.dumps(key))
        if isinstance(value, dict) and not re.search(_NOT_TRIED, key):
            yield from _lines(value, f"{name}.")
        elif not re.search(_NOT_TRIED, key) and "{" not in (text := json.dumps(value)):
            yield f"{name} = {text}\n"


def _drawn(number: int, seed: int) -> list[Json]:
    chance = random.Random(seed)
    values = {
        key: rule if isinstance(rule, list) else _SAMPLES.get(rule, [])
        for key, rule in constraints().items()
        if not re.search(rf"{_NOT_TRIED}|\*", key)
    }
    # Feature flags would otherwise fill most of the sample.
    usable = [k for k in values if values[k] and ("features" not in k or chance.random() < 0.2)]
    chosen = chance.sample(usable, min(number, len(usable)))
    return [{"config": f"{key} = {json.dumps(chance.choice(values[key]))}"} for key in chosen]


if __name__ == "__main__":
    raise SystemExit(main())
