"""Tells the findings that a change adds from those that the base already had."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from context_doctor.core.model import SEVERITIES, Context, Finding
from context_doctor.features.check.comparison import Comparison
from context_doctor.features.check.reading import Reading
from context_doctor.repository.hosts import ROOT

# These are about a whole request, and point at whichever file is the largest.
_TOTALS = ("instructions-size", "catalog-size", "tool-count")


class Side(NamedTuple):
    context: Context
    findings: list[Finding]


class _Identity(NamedTuple):
    """Two ways to recognise a finding. Neither depends on its line."""

    by_file: Hashable
    by_content: Hashable


class Baseline:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._in_renamed: dict[str, Counter[Hashable]] = defaultdict(Counter)
        sources = set(comparison.renamed_files.values())
        reviews = {
            id(findings): (start.host, Side(request.context, findings))
            for start, request in comparison.before.requests.items()
            for findings in (request.instruction_findings, request.other_findings)
            if sources
        }
        for host, side in reviews.values():
            self._in_renamed[host] |= _tally(
                (identity.by_file, finding)
                for finding, identity in self._old(side)
                if comparison.before.view.real(finding.path or ROOT) in sources
            )

    def are_new(self, before: Side, after: Side) -> list[bool]:
        """For each finding of `after`. One old finding excuses one of today's, no worse than it."""
        if not after.findings:
            return []
        comparison, old = self._comparison, self._old(before)
        by_file = _tally((identity.by_file, finding) for finding, identity in old)
        by_content = _tally((identity.by_content, finding) for finding, identity in old)
        travelled = self._in_renamed[after.context.host.name]
        identities = _identities(comparison.after, after, comparison.old_path)
        used: Counter[Hashable] = Counter()
        unmatched = []
        for number, (finding, identity) in enumerate(zip(after.findings, identities, strict=True)):
            key = identity.by_file, finding.severity
            used[key] += 1
            if used[key] <= by_file[key]:
                by_content[identity.by_content, finding.severity] -= 1
            elif used[key] > travelled[key]:
                unmatched.append((number, (identity.by_content, finding.severity)))
        new = [False] * len(identities)
        for number, key in unmatched:  # Text that moved to another file is still old.
            by_content[key] -= 1
            new[number] = by_content[key] < 0
        return new

    def _old(self, side: Side) -> list[tuple[Finding, _Identity]]:
        reading = self._comparison.before
        pairs = zip(side.findings, _identities(reading, side, lambda path: path), strict=True)
        return [pair for pair in pairs if not reading.is_needed_elsewhere(pair[0])]


def _identities(reading: Reading, side: Side, old_path: Callable[[str], str]) -> list[_Identity]:
    context = side.context
    names = {(item.path, item.name): "" for item in context.left_out}
    if any((finding.path or "").endswith(".md") and finding.subject for finding in side.findings):
        names |= {(s.origin.path, s.name): s.description for s in context.catalog.skills}

    def identity(finding: Finding) -> _Identity:
        rule, subject = finding.rule, finding.subject
        if rule in _TOTALS:
            return _Identity(rule, rule)
        path = finding.path and old_path(reading.view.real(finding.path))
        if (description := names.get((finding.path, subject))) is not None:
            # The subject is the skill's own name, which changes with its folder.
            return _Identity((rule, path), (rule, description or subject))
        if (named := os.path.normpath(os.path.join(ROOT, subject))) in reading.view.opened:
            subject = old_path(named)
        return _Identity((rule, path, subject), (rule, subject or path))

    return [identity(finding) for finding in side.findings]


def _tally(keyed: Iterable[tuple[Hashable, Finding]]) -> Counter[Hashable]:
    """Each finding is counted at its own severity and at every milder one."""
    return Counter(
        (key, severity)
        for key, finding in keyed
        for severity in SEVERITIES[SEVERITIES.index(finding.severity) :]
    )
