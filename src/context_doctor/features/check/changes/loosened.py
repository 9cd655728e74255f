"""Finds where a change makes the check itself less strict."""

from collections import Counter
from collections.abc import Iterator

from context_doctor.core.model import SEVERITIES
from context_doctor.core.settings import Settings
from context_doctor.features.check.comparison import Comparison
from context_doctor.features.check.result import Loosened, Request
from context_doctor.hosts.shared.mcp.listing import server_name
from context_doctor.repository.hosts import ROOT, team_hosts
from context_doctor.repository.scope import Scope
from context_doctor.rules import ignores
from context_doctor.rules.wording import preview, shown


def loosened(
    old: Settings, new: Settings, comparison: Comparison, requests: list[Request]
) -> Iterator[Loosened]:
    """Each way in which the check became less strict. `old` and `new` are the settings files."""
    yield from _budgets(Scope(old), Scope(new), requests)
    if SEVERITIES.index(new.fail_on) < SEVERITIES.index(old.fail_on):
        yield Loosened("fail-on", before=old.fail_on, after=new.fail_on)
    yield from (Loosened("disable", rule) for rule in sorted(new.disable - old.disable))
    yield from (Loosened("hosts", host) for host in team_hosts(old) if host not in team_hosts(new))
    yield from (Loosened("exclude", p) for p in new.exclude if p not in old.exclude)
    priced = set(map(server_name, new.tools))
    yield from (Loosened("tools", path) for path in old.tools if server_name(path) not in priced)
    yield from _ignore_comments(comparison)


def _budgets(old: Scope, new: Scope, requests: list[Request]) -> Iterator[Loosened]:
    """The raised budgets. Compared by directory, so a new or moved key can count as a raise."""
    raised: dict[tuple[str | None, int, int | None], set[str]] = {}
    for request in sorted(requests, key=lambda request: request.directory):
        directory, was = request.directory, request.renamed_from or request.directory
        before, after = old.budget(was), new.budget(directory)
        if before is not None and (after is None or after > before):
            key = new.budget_key(directory) or old.budget_key(was)
            over = raised.setdefault((key, before, after), set())
            if request.tokens > before:
                over.add(directory)
    for (key, before, after), over in raised.items():
        yield Loosened("budget", key, before=before, after=after, directories_over=len(over))


def _ignore_comments(comparison: Comparison) -> Iterator[Loosened]:
    before, after, mark = comparison.before, comparison.after, ignores.MARK.encode()
    for path in sorted(path for path, data in after.view.opened.items() if mark in data):
        old = Counter(
            kind for kind, _ in _comments(path, before.text_of(comparison.old_path(path)))
        )
        for kind, line in _comments(path, after.text_of(path)):
            old[kind] -= 1
            if old[kind] < 0:
                yield Loosened("ignore", preview(kind[0]), path=shown(path, ROOT), line=line)


def _comments(path: str, text: str) -> Iterator[tuple[tuple[str, bool], int]]:
    """For each ignore comment: (its rule, whether it covers the whole file), and its line."""
    is_markdown = path.endswith(".md")
    for found in (
        ignores.in_instructions(text) if is_markdown else ignores.in_other_file(path, text)
    ):
        yield (found.rule, found.covers.start == 0), found.line
