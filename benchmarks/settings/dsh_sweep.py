"""Try every plain setting of DSH's own schemas on the real host, against the audit.

    python -m benchmarks.settings.dsh_sweep [LINE [PROFILE [MODE]]]

The settings that the audit calls exact are set all at once. If the total is then wrong, halving
finds those at fault.
"""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from context_doctor import audit
from context_doctor.core.tree import Disk
from context_doctor.hosts.dsh.config import Row, load_profile
from context_doctor.hosts.dsh.stock import Rule, schema
from context_doctor.hosts.interface import Setup
from tests.rig.dsh_oracle import OracleError, figures, record
from tests.rig.dsh_probe import greet
from tests.rig.installed import dsh_command

# The rig sets these rows itself. Telemetry stays off, and the server on loopback.
RIG_ROWS = ("headless", "host-webserver", "web-app", "session-telemetry-otel")


class Stage(NamedTuple):
    line: Any = "0.2.1"
    profile: str = "headless"
    mode: str = "native"


class Setting(NamedTuple):
    row: Row
    key: str
    value: Any


def other_value(rule: Rule, current: Any) -> Any:
    if rule.type == "boolean":
        return not current
    if rule.type == "number":
        value = current if isinstance(current, int | float) else 1000
        return min(value + 1 if isinstance(value, int) else value * 0.9, rule.max or 2**53)
    constants = (choice.default for choice in rule.choices if choice.type == "const")
    return next((value for value in constants if value != current), None)


def settings(stage: Stage) -> Iterator[Setting]:
    with tempfile.TemporaryDirectory(prefix="try-dsh-") as home:
        rows = load_profile(Setup(Disk(), {"HOME": home}, stage.profile), stage.line).rows
    for row in rows:
        rule = schema(stage.line, row.kind)
        plain = "__text" not in json.dumps(row.config) and '"..."' not in json.dumps(row.config)
        if rule and rule.fields and plain and not row.in_preset and row.kind not in RIG_ROWS:
            for key, field in rule.fields.items():
                if (value := other_value(field, row.config.get(key, field.default))) is not None:
                    yield Setting(row, key, value)


def totals(stage: Stage, chosen: list[Setting], *, run: bool) -> tuple[int | None, int | None]:
    """The audit's total if it is exact, and the host's if it sent a request."""
    configs: dict[str, dict[str, Any]] = {}
    for row, key, value in chosen:
        configs.setdefault(row.id, dict(row.config))[key] = value
    with tempfile.TemporaryDirectory(prefix="try-dsh-") as folder:
        home, project = Path(folder, "home").resolve(), Path(folder, "project").resolve()
        (skill := project / ".dsh/skills/a/SKILL.md").parent.mkdir(parents=True)
        skill.write_text("---\nname: a\ndescription: Does a thing.\n---\n")
        (project / "AGENTS.md").write_text("Be brief.\n")
        (home / ".dsh").mkdir(parents=True)
        rows = [{"id": row, "config": config} for row, config in configs.items()]
        (home / ".dsh/cordis.patch.yml").write_text(json.dumps(rows))
        mode, command = {"DSH_TOOLS_MODE": stage.mode}, dsh_command(stage.line)
        environ = {"HOME": str(home), "PATH": str(command.parent), **mode}
        with patch.dict(os.environ, environ, clear=True):
            total = audit(project, profile=stage.profile).total
        ours = total.tokens if total.exact else None
        if not run:
            return ours, None
        try:
            if stage.profile == "web":
                (sent,) = greet(stage.line, project, home, env=mode)
            else:
                sent = record(project, home=home, env=mode, dsh=command)
        except OracleError:
            return ours, None
        parts = figures(sent)
    return ours, sum(parts[p]["tokens"] for p in ("system", "tools", "instructions", "skills"))


def at_fault(stage: Stage, chosen: list[Setting]) -> list[str]:
    ours, theirs = totals(stage, chosen, run=True)
    if ours is not None and ours == theirs:
        return []
    if len(chosen) == 1:
        row, key, value = chosen[0]
        return [f"{row.id}.{key} = {value}: the audit has {ours}, the host {theirs}"]
    half = len(chosen) // 2
    return at_fault(stage, chosen[:half]) + at_fault(stage, chosen[half:])


def main(stage: Stage) -> int:
    tried = list(settings(stage))
    exact = [setting for setting in tried if totals(stage, [setting], run=False)[0] is not None]
    faults = at_fault(stage, exact)
    print(*faults, sep="\n")
    print(f"{len(tried)} settings: {len(tried) - len(exact)} unknown, {len(faults)} wrong")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(Stage(*sys.argv[1:])))
