"""Lists each finding once, with the hosts that have it, and says whether it is new."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import product, starmap
from typing import NamedTuple

from msgspec.structs import replace

from context_doctor.core.model import SEVERITIES, Finding, Phrase
from context_doctor.core.secrets import mask
from context_doctor.core.settings import Settings
from context_doctor.core.tree import kind_of
from context_doctor.features.check.baseline import Baseline
from context_doctor.features.check.comparison import Comparison
from context_doctor.features.check.losses import Losses, LostText
from context_doctor.features.check.reading import Reading, Start
from context_doctor.hosts import HOSTS
from context_doctor.output.plural import counted
from context_doctor.rules import ignores

_LOST = "instructions-lost"
# A loss in these states already has a finding, under the rule given here.
_RULE_OF = {
    "truncated": "instructions-cut",
    "dropped": "instructions-cut",
    "invalid": "unreadable-instructions",
}


class Distinct(NamedTuple):
    finding: Finding
    directory: str
    hosts: list[str]
    new: bool
    by_host: tuple["Distinct", ...] = ()  # The worst of each host.


_Found = tuple[Start, Finding, bool]


def distinct_findings(
    reading: Reading, comparison: Comparison | None, settings: Settings
) -> list[Distinct]:
    """New ones first, then the worst first. Without a base, all are new."""
    groups: dict[Hashable, list[Distinct]] = defaultdict(list)
    for start, finding, new in _compared(comparison) if comparison else _all(reading):
        if finding.rule in settings.disable or reading.is_needed_elsewhere(finding):
            continue
        if (finding.rule, finding.subject) == ("unused-ignore", _LOST):
            continue  # The rules see one revision, so they cannot tell whether it is used.
        if finding.path and kind_of(reading.view, finding.path):
            # Hosts may reach one file under several names.
            finding = replace(finding, path=reading.view.real(finding.path))
        found = Distinct(finding, start.directory, [start.host], new)
        groups[finding.rule, finding.path, finding.line, finding.subject].append(found)
    return sorted(map(_merged, groups.values()), key=_rank)


def _merged(group: list[Distinct]) -> Distinct:
    hosts = list(dict.fromkeys(found.hosts[0] for found in group))
    by_host = tuple(min((d for d in group if d.hosts == [host]), key=_rank) for host in hosts)
    return min(by_host, key=_rank)._replace(hosts=hosts, by_host=by_host)


def _rank(found: Distinct) -> tuple[bool, int, int]:
    return not found.new, SEVERITIES.index(found.finding.severity), -found.finding.saves_tokens


def _all(reading: Reading) -> Iterator[_Found]:
    for part, start in reading.parts().items():
        yield from ((start, finding, True) for finding in part.findings)


def _compared(comparison: Comparison) -> Iterator[_Found]:
    baseline, losses, listed = Baseline(comparison), Losses(comparison), set()
    reading = comparison.after
    directories = sorted({start.directory for start in comparison.pairs})
    for start in starmap(Start, product(reading.hosts, directories)):
        if not kind_of(reading.view, start.directory):
            continue
        lost = {(_rule_of(loss), loss.path): loss for loss in losses.at(start)}
        for (rule, _), loss in lost.items():
            if rule == _LOST and (found := _lost(reading, start.host, loss)):
                yield start, found, True
        if start not in reading.starts:
            continue
        before, after = comparison.pairs[start]
        for old, part in zip(before.parts, after.parts, strict=True):
            if (old, part) in listed:
                continue
            listed.add((old, part))
            for finding, new in zip(part.findings, baseline.are_new(old, part), strict=True):
                if not new and (worse := lost.get((finding.rule, finding.path or ""))):
                    yield start, _worsened(finding, worse), True
                else:
                    yield start, finding, new


def _rule_of(loss: LostText) -> str:
    return _RULE_OF.get(loss.left_out.state, _LOST) if loss.left_out else _LOST


def _worsened(finding: Finding, loss: LostText) -> Finding:
    number, first = len(loss.lines), loss.lines[0]
    text = Phrase(
        f"This change loses {counted(number, 'more line', 'more lines')}, from line {first}. "
        + finding.text.en,
        f"此改动又丢失了 {number:,} 行（从第 {first} 行起）。{finding.text.zh}",
    )
    return replace(finding, text=text)


def _lost(reading: Reading, host: str, loss: LostText) -> Finding | None:
    """The finding for text that a host lost. None if ignore comments cover all of it."""
    comments = ignores.in_instructions(reading.text_of(loss.path))
    covered = [comment.covers for comment in comments if comment.rule == _LOST]
    lines = [line for line in loss.lines if not any(line in span for span in covered)]
    if covered and not lines:
        return None
    what = Phrase("this skill", "此技能")
    if lines:
        what = Phrase(f"{counted(len(lines), 'line', 'lines')} here", f"此处的 {len(lines):,} 行")
    if loss.left_out:
        why = loss.left_out.reason
    else:
        keeper = HOSTS[loss.kept_by or host].title
        why = Phrase(
            f"{keeper} still does. Keep the text where both hosts read it, or remove it for both.",
            f"而 {keeper} 仍会收到。请放在两个宿主都会读取的位置，或一并删除。",
        )
    title = HOSTS[host].title
    text = Phrase(
        mask(f"After this change, {title} does not get {what.en}. {why.en}"),
        mask(f"此改动之后，{title} 收不到{what.zh}。{why.zh}"),
    )
    return Finding(_LOST, "high", text, loss.path, min(lines, default=1), subject=host)
