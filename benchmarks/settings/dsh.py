"""Try settings on the real DSH: is each total right to the token, or named as unknown?

    python -m benchmarks.settings.dsh benchmarks/settings/dsh.json

The file is a list of objects, each with a `row` and either `disabled` or the `config` to add
to it. `profile` is "headless" or "web", and with `preset` the row is the one inside that preset.
`$HOME` in a value is the scratch home. DSH runs what a case configures, so read it first.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

from ruamel.yaml import YAML

from benchmarks.settings.trial import Json, write_files
from context_doctor import audit
from tests.clients.samples import skill
from tests.rig.dsh_oracle import OracleError, figures, host_env, record
from tests.rig.dsh_probe import greet
from tests.rig.installed import LINES, dsh_command

_LINE = LINES[0]
_TEXT = "Run the tests before each commit."
_FILES = {
    "project/.git/HEAD": "ref: refs/heads/main\n",
    "project/AGENTS.md": _TEXT,
    "project/RULES.md": "Never push to main.",
    "project/.dsh/skills/one/SKILL.md": skill(_TEXT, "one"),
    "home/.dsh/skills/two/SKILL.md": skill(_TEXT, "two"),
    "home/other/skills/three/SKILL.md": skill(f"{_TEXT} And after it.", "three"),
}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cases", type=Path)
    outcomes = Counter[str]()
    for case in json.loads(parser.parse_args().cases.read_text()):
        with tempfile.TemporaryDirectory() as folder:
            outcome, detail = _try(Path(folder).resolve(), case)
        outcomes[outcome] += 1
        print(f"{outcome:8} {json.dumps(case)[:110]}  {detail}", flush=True)
    print(dict(outcomes))
    return int(outcomes["WRONG"] > 0)


def _try(base: Path, case: Json) -> tuple[str, str]:
    project, home, profile = base / "project", base / "home", case.get("profile", "headless")
    write_files(base, _FILES)
    YAML().dump([_patch(case, profile, home)], home / ".dsh/cordis.patch.yml")
    environ = {"HOME": str(home), "PATH": str(dsh_command(_LINE).parent)}
    with patch.dict(os.environ, environ, clear=True):
        report = audit(project, profile=profile, preset=case.get("preset"))
    named = "; ".join(gap.what for gap in report.unknown)
    rejected = any(finding.rule == "rejected-config" for finding in report.suggestions)
    try:
        if profile == "web":
            (sent,) = greet(_LINE, project, home, [case.get("preset")])
        else:
            sent = record(project, home=home)
    except OracleError as error:
        return "no start" if named or rejected else "WRONG", " ".join(str(error).split())[:200]
    parts = figures(sent)
    real = sum(parts[part]["tokens"] for part in ("system", "tools", "instructions", "skills"))
    outcome = "unknown" if named else "right" if report.total.tokens == real else "WRONG"
    return outcome, f"{report.total.tokens:,} / {real:,} {named}" + " (rejected)" * rejected


def _patch(case: Json, profile: str, home: Path) -> Json:
    """A patch replaces the whole config of a row, so it starts from the stock one."""
    rows = YAML().load(_stock_rows(profile))
    preset = case.get("preset")
    top = next(row for row in rows if row["id"] == (f"preset-{preset}" if preset else case["row"]))
    row = next(row for row in _with_children([top]) if row["id"] == case["row"])
    if "config" in case:
        added = json.loads(json.dumps(case["config"]).replace("$HOME", str(home)))
        row.setdefault("config", {}).update(added)
    else:
        row["disabled"] = case["disabled"]
    return {key: top[key] for key in ("id", "config", "disabled") if key in top}


def _with_children(rows: list[Any]) -> Iterator[Any]:
    for row in rows:
        yield row
        config = row.get("config", {})
        yield from _with_children(config if isinstance(config, list) else config.get("plugins", []))


@cache
def _stock_rows(profile: str) -> str:
    argv = [dsh_command(_LINE), "--profile", profile, "--dump-config"]
    with tempfile.TemporaryDirectory() as home:
        env = host_env(home, "http://127.0.0.1")
        return subprocess.run(argv, env=env, capture_output=True, text=True, check=True).stdout


if __name__ == "__main__":
    raise SystemExit(main())
