"""Tells the findings that a change adds from those that the base already had."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

from context_doctor.core.model import SEVERITIES, Finding
from context_doctor.features.check.comparison import Comparison
from context_doctor.features.check.reading import Part, Reading
from context_doctor.repository.hosts import ROOT

# These are about a whole request, and point at whichever file is the largest.
_TOTALS = ("instructions-size", "catalog-size", "tool-count")


class _Identity(NamedTuple):
    """Two keys that recognise a finding across revisions. Neither depends on its line."""

    by_file: Hashable
    by_content: Hashable


class Baseline:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison

    @cached_property
    def _in_renamed(self) -> dict[str, Counter[Hashable]]:
        """For each host, the base's findings in files that were renamed, from any directory."""
        before, sources = self._comparison.before, set(self._comparison.renamed_files.values())
        known: dict[str, Counter[Hashable]] = defaultdict(Counter)
        for part, start in before.parts().items() if sources else ():
            known[start.host] |= _tally(
                (identity.by_file, finding)
                for finding, identity in self._old(part)
                if before.view.real(finding.path or ROOT) in sources
            )
        return known

    def are_new(self, before: Part, after: Part) -> list[bool]:
        """Whether each finding of `after` is new.

        Each old finding matches at most one of today's, and only one that is no more severe.
        """
        if not after.findings:
            return []
        comparison, old = self._comparison, self._old(before)
        by_file = _tally((identity.by_file, finding) for finding, identity in old)
        by_content = _tally((identity.by_content, finding) for finding, identity in old)
        identities = _identities(comparison.after, after, comparison.old_path)
        used: Counter[Hashable] = Counter()
        unmatched = []
        for number, (finding, identity) in enumerate(zip(after.findings, identities, strict=True)):
            key = identity.by_file, finding.severity
            used[key] += 1
            if used[key] <= by_file[key]:
                by_content[identity.by_content, finding.severity] -= 1
            elif used[key] > self._in_renamed[after.context.host.name][key]:
                unmatched.append((number, (identity.by_content, finding.severity)))
        new = [False] * len(identities)
        for number, key in unmatched:  # Text that moved to another file is still old.
            by_content[key] -= 1
            new[number] = by_content[key] < 0
            if after.findings[number].rule in _TOTALS:  # A longer path may push it over the limit.
                new[number] &= not comparison.only_names_grew(before.context, after.context)
        return new

    def _old(self, part: Part) -> list[tuple[Finding, _Identity]]:
        reading = self._comparison.before
        pairs = zip(part.findings, _identities(reading, part, lambda path: path), strict=True)
        return [pair for pair in pairs if not reading.is_needed_elsewhere(pair[0])]


def _identities(reading: Reading, part: Part, old_path: Callable[[str], str]) -> list[_Identity]:
    context = part.context
    of_one_file = {loss.kind for loss in context.losses}  # Their subjects are keys, not text.
    names = {(item.path, item.name): "" for item in context.left_out}
    names |= {
        (skill.origin.path, skill.name): skill.description for skill in context.catalog.skills
    }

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
        by_file = rule, path, subject
        return _Identity(
            by_file, (rule, subject) if subject and rule not in of_one_file else by_file
        )

    return [identity(finding) for finding in part.findings]


def _tally(keyed: Iterable[tuple[Hashable, Finding]]) -> Counter[Hashable]:
    """Count each finding at its own severity and at every milder one."""
    return Counter(
        (key, severity)
        for key, finding in keyed
        for severity in SEVERITIES[SEVERITIES.index(finding.severity) :]
    )
