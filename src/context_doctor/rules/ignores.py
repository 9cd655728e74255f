"""Comments that turn a rule off at one spot: `<!-- context-doctor: ignore RULE -->`."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache

from msgspec.structs import replace

from context_doctor.core.blocks import split_blocks
from context_doctor.core.model import Finding, Phrase, Value
from context_doctor.core.rulebook import TITLES
from context_doctor.rules.wording import line_finder, preview

MARK = "context-doctor:"
_WORDS = rf"[ \t]*+{MARK}[ \t]*+ignore(-file)?((?:[ \t,]++\w[\w-]*?(?![\w]|-\w))*+)"
_IN_MARKDOWN = rf"(?<!`)<!--{_WORDS}"
_IN_CONFIG = rf"#{_WORDS}"


class Ignore(Value, frozen=True):
    rule: str
    line: int
    covers: range


def without_comments(text: str) -> str:
    return re.sub(rf"{_IN_MARKDOWN}[^<>]*+>", "", text) if MARK in text else text


@lru_cache(maxsize=128)
def in_instructions(text: str) -> tuple[Ignore, ...]:
    """The ignore comments in Markdown. Each covers its block or, on a line of its own, the next."""
    if MARK not in text:
        return ()
    blocks = split_blocks(text)
    stops = [*(block.line for block in blocks[1:]), sys.maxsize]
    for n in reversed(range(len(blocks) - 1)):
        if blocks[n].kind == "html" and not without_comments(blocks[n].text).strip():
            stops[n] = stops[n + 1]
    found = []
    for rule, line, whole_file in _comments(text, _IN_MARKDOWN):
        n = bisect_right(blocks, line, key=lambda block: block.line) - 1
        if blocks[n].kind != "code":
            covers = range(sys.maxsize) if whole_file else range(blocks[n].line, stops[n])
            found.append(Ignore(rule, line, covers))
    return tuple(found)


def in_other_file(path: str, text: str) -> tuple[Ignore, ...]:
    """The ignore comments elsewhere. One covers a whole skill, or in a config two lines."""
    if path.endswith(".md"):
        return tuple(replace(ignore, covers=range(sys.maxsize)) for ignore in in_instructions(text))
    return tuple(
        Ignore(rule, line, range(sys.maxsize) if whole_file else range(line, line + 2))
        for rule, line, whole_file in _comments(text, _IN_CONFIG)
    )


def _comments(text: str, pattern: str) -> Iterator[tuple[str, int, bool]]:
    if MARK not in text:
        return
    line_of = line_finder(text)
    for match in re.finditer(pattern, text):
        for rule in match[2].replace(",", " ").split() or [""]:
            yield rule, line_of(match.start()), bool(match[1])


def apply(
    findings: list[Finding], comments: Mapping[str, Sequence[Ignore]], judged: Container[str]
) -> list[Finding]:
    """Drop what a comment covers, and report the comments in `judged` that cover nothing."""
    if not any(comments.values()):
        return findings
    lines: dict[tuple[str | None, str], list[int]] = {}
    for finding in sorted(findings, key=lambda finding: finding.line or 1):
        lines.setdefault((finding.path, finding.rule), []).append(finding.line or 1)
    runs, unused = set(), []
    for path, ignores in comments.items():
        for ignore in ignores:
            own = lines.get((path, ignore.rule), [])
            first, stop = (bisect_left(own, n) for n in (ignore.covers.start, ignore.covers.stop))
            if first < stop:
                runs.add((path, ignore.rule, first, stop))
            elif path in judged:
                unused.append(_unused(path, ignore))
    off = {(path, rule, n) for path, rule, a, b in runs for n in lines[path, rule][a:b]}
    return [f for f in findings if (f.path, f.rule, f.line or 1) not in off] + unused


def _unused(path: str, ignore: Ignore) -> Finding:
    """The finding for a comment that ignores nothing. It would hide the next real finding."""
    rule = preview(ignore.rule)
    if rule in TITLES:
        text = Phrase(
            f"This comment ignores {rule}, which finds nothing here. "
            "Remove it, unless another host or directory needs it.",
            f"此注释忽略了 {rule}，但该规则在这里没有发现问题。若其他宿主或目录也用不到，请删除。",
        )
    else:
        text = Phrase(
            f'This comment has no effect: "{rule}" is not a rule. Give an id from docs/rules.md.',
            f"此注释不起作用：“{rule}”不是规则。请填写 docs/rules.md 中的规则 ID。",
        )
    return Finding("unused-ignore", "low", text, path, ignore.line, subject=rule)
