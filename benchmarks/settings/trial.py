"""Holds the prediction for each of some configs against the request of the real client."""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median
from typing import Any

from context_doctor.core.model import Context, Unknown
from tests.clients.agreement import predict, request_tokens
from tests.rig.client_oracle import record

Json = dict[str, Any]

TOLERANCE = 0.02
_HOME_VARIABLES = {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME"}


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cases", nargs="?", type=Path)
    parser.add_argument("--draw", type=int, default=0, help="draw so many from the host's schema")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--homes", nargs="+", type=Path, default=[], help="users' config folders")
    parser.add_argument("--model", help="the model for each case that names none")
    return parser


def run(
    client: str, args: argparse.Namespace, drawn: list[Json], furnish: Callable[[Path, Json], None]
) -> int:
    cases = json.loads(args.cases.read_text()) if args.cases else []
    outcomes, unknown_names = Counter[str](), []
    with tempfile.TemporaryDirectory() as folder:
        base = Path(folder).resolve() / "case"
        furnish(base, {})
        # Else every case would pass as unknown, whatever its total.
        if (control := _try(client, base, {}))[0] != "right":
            raise SystemExit(f"Without any setting, the outcome is already: {control}")
        for case in [*cases, *drawn, *({"home": str(home)} for home in args.homes)]:
            furnish(base, case)
            outcome, detail = _try(client, base, case.get("env", {}))
            if "home" in case:
                unknown_names.append(_unknown_names(client, base, case["home"]))
                detail += f" (as published: {', '.join(unknown_names[-1]) or 'no unknown'})"
            outcomes[outcome] += 1
            print(f"{outcome:8} {json.dumps(case)[:110]}  {detail}", flush=True)
    print(dict(outcomes))
    if unknown_names:
        print("Median of unknown settings:", median(map(len, unknown_names)))
    return int(outcomes["WRONG"] > 0)


def write_files(base: Path, files: Mapping[str, object]) -> None:
    for name, content in files.items():
        (base / name).parent.mkdir(parents=True, exist_ok=True)
        (base / name).write_text(content if isinstance(content, str) else json.dumps(content))


def _try(client: str, base: Path, env: Json) -> tuple[str, str]:
    project, home = base / "project", base / "home"
    context = predict(client, project, home, env, tools_files=(str(base / "docs.json"),))
    named = "; ".join(gap.what.en for gap in _gaps(context))
    rejected = any(loss.kind == "rejected-config" for loss in context.losses)
    try:
        real = request_tokens(record(client, project, home, env))
    except RuntimeError as error:
        return "no start" if named or rejected else "WRONG", " ".join(str(error).split())[-120:]
    error_share = context.tokens / real - 1
    outcome = "unknown" if named else "right" if abs(error_share) <= TOLERANCE else "WRONG"
    detail = f"{context.tokens:,} / {real:,} ({error_share:+.1%}) {named}"
    return outcome, detail + " (reported as rejected)" * rejected


def _gaps(context: Context) -> tuple[Unknown, ...]:
    """Codex's last entry is always there: it says how the provider counts."""
    return context.unknown[:-1] if context.host.name == "codex" else context.unknown


def _unknown_names(client: str, base: Path, source: str) -> list[str]:
    """Of the config as it was published. This only reads it."""
    context = predict(client, base / "project", base / "home", {_HOME_VARIABLES[client]: source})
    listed = (gap.what.en for gap in _gaps(context) if gap.rough)
    return [name for text in listed for name in text.removeprefix("The effect of ").split(", ")]
