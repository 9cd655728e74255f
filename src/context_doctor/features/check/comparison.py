"""Tells new findings from those that the base had, and lists each finding once."""

import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from context_doctor.core.model import SEVERITIES, Finding
from context_doctor.core.tree import kind_of
from context_doctor.features.check.reading import Judged, Reading


class Distinct(NamedTuple):
    finding: Finding
    directory: str
    hosts: list[str]
    new: bool


def distinct_findings(now: Reading, then: Reading | None) -> list[Distinct]:
    """New ones first, then the worst first. Without a base, all are new."""
    baseline = _Baseline(now, then) if then else None
    groups: dict[Hashable, list[Distinct]] = defaultdict(list)
    for judged in _standing(now):
        news = baseline.news(judged) if baseline else (True for _ in judged.findings)
        for finding, new in zip(judged.findings, news, strict=True):
            if finding.path and kind_of(now.view, finding.path):
                # A file that hosts reach under several names is to be mended once.
                finding = replace(finding, path=now.view.real(finding.path))
            found = Distinct(finding, judged.directory, [judged.host], new)
            groups[finding.rule, finding.path, finding.line, finding.subject].append(found)
    merged = (
        min(group, key=_rank)._replace(hosts=list(dict.fromkeys(d.hosts[0] for d in group)))
        for group in groups.values()
    )
    return sorted(merged, key=_rank)


def _rank(found: Distinct) -> tuple[bool, int, int]:
    return not found.new, SEVERITIES.index(found.finding.severity), -found.finding.saves_tokens


def _standing(reading: Reading) -> Iterator[Judged]:
    """An ignore comment is unused only if no directory, on any host, has a use for it."""
    unused = Counter(
        place
        for judged in reading.judged
        for place in {(f.path, f.line) for f in judged.findings if f.rule == "unused-ignore"}
    )
    for judged in reading.judged:
        yield judged._replace(
            findings=[
                f
                for f in judged.findings
                if f.rule != "unused-ignore" or unused[f.path, f.line] >= reading.senders[f.path]
            ]
        )


class _Baseline:
    """Findings are matched directory by directory: a fault that spreads to one more is new there.

    Lines play no part, and a file that was moved takes its findings along.
    """

    def __init__(self, now: Reading, then: Reading) -> None:
        self._then = then
        self._known: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        self._gone: Counter[Hashable] = Counter()
        for judged in _standing(then):
            self._known[_scope(judged)] |= _tally(judged.findings, moved=False)
            gone = [f for f in judged.findings if f.path and not kind_of(now.view, f.path)]
            self._gone |= _tally(gone, moved=True)

    def news(self, judged: Judged) -> Iterator[bool]:
        seen: Counter[Hashable] = Counter()
        for finding in judged.findings:
            moved = finding.path is not None and not kind_of(self._then.view, finding.path)
            key = _identity(finding, moved=moved), finding.severity
            seen[key] += 1
            yield seen[key] > (self._gone if moved else self._known[_scope(judged)])[key]


def _scope(judged: Judged) -> Hashable:
    return judged.host, None if judged.shared else judged.directory


def _identity(finding: Finding, *, moved: bool) -> Hashable:
    path = os.path.basename(finding.path or "") if moved else finding.path
    return finding.rule, path, finding.subject


def _tally(findings: list[Finding], *, moved: bool) -> Counter[Hashable]:
    """A finding also excuses itself at any milder severity."""
    return Counter(
        (_identity(finding, moved=moved), severity)
        for finding in findings
        for severity in SEVERITIES[SEVERITIES.index(finding.severity) :]
    )
