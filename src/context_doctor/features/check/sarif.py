"""A verdict as SARIF 2.1.0, which code scanning shows beside the lines of a pull request."""

import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from context_doctor import __version__
from context_doctor.core.model import Language, Phrase
from context_doctor.core.rulebook import TITLES
from context_doctor.core.settings import FILE_NAME
from context_doctor.features.check.result import Request, Verdict
from context_doctor.features.check.view import CheckView
from context_doctor.hosts import HOSTS
from context_doctor.output.escape import plain

_LEVELS = {"high": "error", "medium": "warning", "low": "note"}
_BUDGET = "over-budget"
_TITLES = {**TITLES, _BUDGET: Phrase("Requests over the budget", "请求超出预算")}

Json = dict[str, Any]


def sarif(verdict: Verdict, lang: Language) -> Json:
    words = CheckView(verdict, lang)
    results = [
        *_over_budget(words),
        *(
            _result(p.rule, _LEVELS[p.severity], words.message(p), p.path, p.line, p.new)
            for p in verdict.findings
        ),
    ]
    rules = [
        {"id": rule, "shortDescription": {"text": _TITLES[rule].say(lang)}}
        for rule in sorted({result["ruleId"] for result in results})
    ]
    gaps = [
        {"level": "warning", "message": _message(f"{gap.what}: {gap.why}")}
        for gap in verdict.unknown
    ]
    run = {
        "tool": {"driver": {"name": "context-doctor", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": gaps}],
        "results": results,
    }
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }


def _over_budget(words: CheckView) -> Iterator[Json]:
    """One result for each heaviest file, as one file can put every directory over the budget."""
    verdict = words.verdict
    worst: dict[str | None, Request] = {}
    for request in verdict.requests:
        if request.over_budget:
            worst.setdefault(request.heaviest, request)
    for path, request in worst.items():
        host, place = HOSTS[request.host].title, request.directory
        tokens = f"{'~' * request.estimated}{request.tokens:,}"
        text = words.say(
            f"Started in {place}, each {host} request gets {tokens} tokens from the repository. "
            f"The budget is {verdict.budget:,}, and this file adds the most.",
            f"在 {place} 中启动时，仓库给 {host} 的每次请求增加 {tokens} token，"
            f"预算为 {verdict.budget:,}。其中此文件的开销最大。",
        )
        yield _result(_BUDGET, "error", text, path, 1, request.fails if verdict.base else None)


def _result(
    rule: str, level: str, text: str, path: str | None, line: int | None, new: bool | None
) -> Json:
    # Code scanning rejects a result without a location, so the settings file is the default.
    artifact = {"uri": quote(os.fsencode(path or FILE_NAME)), "uriBaseId": "%SRCROOT%"}
    place = {"artifactLocation": artifact, "region": {"startLine": line or 1}}
    state = {} if new is None else {"baselineState": "new" if new else "unchanged"}
    return {
        "ruleId": rule,
        "level": level,
        "message": _message(text),
        "locations": [{"physicalLocation": place}],
        **state,
    }


def _message(text: str) -> Json:
    """In a SARIF message, square brackets make a link and curly ones a placeholder."""
    escaped = re.sub(r"[\[\]\\]", r"\\\g<0>", plain(text))
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}
