"""Runs `check` once, and writes its report in each format that the later steps need."""

import os
import shlex
import tempfile
import uuid
from pathlib import Path

from context_doctor import InputError
from context_doctor.core.secrets.results import mask_names
from context_doctor.features.check import command
from context_doctor.features.check.result import Verdict
from context_doctor.features.check.sarif import sarif
from context_doctor.features.check.view import view
from context_doctor.features.parser import Parser
from context_doctor.output import json, markdown
from context_doctor.output.document import Document


def main() -> None:
    parser = Parser("args")
    command.configure(parser)
    branch = os.environ.get("GITHUB_BASE_REF")
    parser.set_defaults(base=os.environ["CHECK_BASE"] or (f"origin/{branch}" if branch else None))
    args = parser.parse_args(shlex.split(os.environ["CHECK_ARGS"]))
    args.path = os.environ["CHECK_PATH"]
    folder = Path(tempfile.mkdtemp(dir=os.environ["RUNNER_TEMP"]))
    try:
        verdict = mask_names(command.verdict_for(args))
    except InputError as error:  # The comment must not keep the verdict of an earlier commit.
        cause = error.say(args.lang)
        document = Document(title="Context check could not run", summary=[cause], level=3)
        status, has_news = 2, True
    else:
        (folder / "check.json").write_bytes(json.encode(verdict))
        (folder / "check.sarif").write_bytes(json.encode(sarif(verdict, args.lang)))
        document = view(verdict, args.lang)
        status, has_news = int(not verdict.passed), _has_news(verdict)
    page = markdown.render(document)
    (folder / "check.md").write_text(page)
    _append("GITHUB_STEP_SUMMARY", page)
    outputs = {"status": status, "passed": _word(not status), "has-news": _word(has_news)}
    _append(
        "GITHUB_OUTPUT", "".join(f"{k}={v}\n" for k, v in {**outputs, "report": folder}.items())
    )
    pause = uuid.uuid4().hex  # The runner would obey a workflow command in a heading or a name.
    print(f"::stop-commands::{pause}\n{page}::{pause}::")


def _has_news(verdict: Verdict) -> bool:
    """A pull request that leaves the agents' context alone gets no comment."""
    changed = verdict.changes or verdict.loosened or any(r.change for r in verdict.requests)
    return bool(not verdict.passed or changed or any(problem.new for problem in verdict.findings))


def _word(value: bool) -> str:
    return "true" if value else "false"


def _append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a") as file:
        file.write(text)


if __name__ == "__main__":
    main()
