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
from context_doctor.features.check.rule_help import HELP
from context_doctor.features.check.view import CheckView
from context_doctor.hosts import HOSTS
from context_doctor.output.escape import plain

_LEVELS = {"high": "error", "medium": "warning", "low": "note"}
_BUDGET = "over-budget"
_TITLES = {**TITLES, _BUDGET: Phrase("Requests over the budget", "请求超出预算")}
_BUDGET_KEYS = Phrase(
    f"`budget` and `[budgets]` in `{FILE_NAME}` set the limits.",
    f"上限由 `{FILE_NAME}` 中的 `budget` 和 `[budgets]` 设定。",
)

Json = dict[str, Any]


def sarif(verdict: Verdict, lang: Language) -> Json:
    words = CheckView(verdict, lang)
    results = [
        *_over_budget(words),
        *(
            _result(
                p.rule,
                level=_LEVELS[p.severity],
                text=words.message(p),
                path=p.path,
                line=p.line,
                new=p.new,
            )
            for p in verdict.findings
        ),
    ]
    rules = [_rule(rule, lang) for rule in sorted({result["ruleId"] for result in results})]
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


def _rule(rule: str, lang: Language) -> Json:
    finds, remedy = (phrase.say(lang) for phrase in HELP[rule])
    off = Phrase(
        f"To turn the rule off, add `{rule}` to `disable` in `{FILE_NAME}`.",
        f"要关闭此规则，请把 `{rule}` 加入 `{FILE_NAME}` 的 `disable`。",
    )
    text = "\n\n".join([finds, remedy, (_BUDGET_KEYS if rule == _BUDGET else off).say(lang)])
    return {
        "id": rule,
        "shortDescription": {"text": _TITLES[rule].say(lang)},
        "fullDescription": {"text": finds},
        "help": {"text": text, "markdown": text},
    }


def _over_budget(words: CheckView) -> Iterator[Json]:
    """One result for each place, as one file can put every directory over the budget.

    A pull request shows a result only on a line that it changed.
    """
    verdict = words.verdict
    worst: dict[tuple[str | None, int], Request] = {}
    for request in verdict.requests:
        if request.over_budget:
            at = request.grew_at
            worst.setdefault((at.path, at.line) if at else (request.heaviest, 1), request)
    for (path, line), request in worst.items():
        host, mark = HOSTS[request.host].title, "~" * request.estimated
        place = Phrase(request.directory, f" {request.directory} ")
        if request.directory == ".":
            place = Phrase("the root", "根目录")
        tokens = f"{mark}{request.tokens:,}"
        why = Phrase("this file adds the most", "其中此文件的开销最大")
        if request.grew_at:
            growth = f"{mark}{request.change:,}"
            why = Phrase(f"this change adds {growth}", f"此改动增加了 {growth}")
        text = words.say(
            f"Started in {place.en}, each {host} request gets {tokens} tokens from the "
            f"repository. The budget is {request.budget:,}, and {why.en}.",
            f"在{place.zh}中启动时，仓库给 {host} 的每次请求增加 {tokens} token，"
            f"预算为 {request.budget:,}。{why.zh}。",
        )
        yield _result(
            _BUDGET,
            "error",
            text,
            path=path,
            line=line,
            new=request.fails if verdict.base else None,
        )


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
    """A SARIF message, with square brackets (links) and curly ones (placeholders) escaped."""
    escaped = re.sub(r"[\[\]\\]", r"\\\g<0>", plain(text))
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}
