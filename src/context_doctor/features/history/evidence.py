"""Decides which items are unused, and which settings would turn them off."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from context_doctor.core.model import OffSwitch
from context_doctor.core.sessions import Item, Key
from context_doctor.core.setting_syntax import Setting
from context_doctor.core.tree import Tree, read_if_there
from context_doctor.features.history.ledger import Account
from context_doctor.features.history.tally import DAY, Tally

# `new` has no use and too little evidence; `gone` has no use and is no longer sent.
Verdict = Literal["used", "unused", "new", "gone"]

MIN_REQUESTS, MIN_SESSIONS = 50, 3
_SEARCHED_BYTES = 1 << 20


class Judged(NamedTuple):
    account: Account
    uses: int | None  # An instruction file is never called, so nothing is known of its use.
    verdict: Verdict | None


class Cut(NamedTuple):
    """A setting that would turn off unused items, with the weakest evidence among them."""

    off: OffSwitch
    items: tuple[Item, ...]
    requests: int
    sessions: int
    first: int


def judge(tally: Tally, now: int, min_days: int) -> dict[Key, Judged]:
    current = {i.key for loads in tally.current().values() for load in loads for i in load.items}

    def verdict(account: Account, uses: int) -> Verdict:
        if uses:
            return "used"
        if account.item.key not in current:
            return "gone"
        tried = account.requests >= MIN_REQUESTS and account.sessions >= MIN_SESSIONS
        return "unused" if tried and now - account.first >= min_days * DAY else "new"

    judged = {}
    for account in tally.ledger.accounts():
        key = account.item.key
        uses = None if key.kind in ("instruction", "plugin", "hook") else tally.ledger.uses[key]
        judged[key] = Judged(account, uses, None if uses is None else verdict(account, uses))
    return judged


def cuts(tally: Tally, judged: dict[Key, Judged]) -> Iterator[Cut]:
    """The settings that turn off only unused items.

    They are those of each project's newest session: an older one may have had another preset.
    """
    groups: dict[tuple[str, tuple[Setting, ...], Key | None], dict[Key, Item]] = {}
    for item in (item for newest, *_ in tally.current().values() for item in newest.items):
        if item.off and item.saves_tokens and not _server_is_unused(item, judged):
            owner = None if item.key.kind == "tool" else item.key  # Only tools go off together.
            group = groups.setdefault((item.off.file, item.off.changes, owner), {})
            group.setdefault(item.key, item)
    for group in groups.values():
        if all(key in judged and judged[key].verdict == "unused" for key in group):
            accounts, items = [judged[key].account for key in group], tuple(group.values())
            off = items[0].off
            assert off
            yield Cut(
                off,
                items,
                min(account.requests for account in accounts),
                min(account.sessions for account in accounts),
                max(account.first for account in accounts),
            )


def _server_is_unused(tool: Item, judged: dict[Key, Judged]) -> bool:
    """Whether the whole server is unused, so that one setting can turn off all its tools."""
    server = judged.get(Key("server", tool.server)) if tool.server else None
    return server is not None and server.verdict == "unused"


def stands(cut: Cut, tallies: Sequence[Tally], tree: Tree, quiet_since: int) -> bool:
    """Whether the cut is safe: no project that its setting affects has used those items.

    A project's own skill also affects projects that link to its file, or whose copy cannot be
    found. A use after `quiet_since` counts even if the report starts later.
    """

    def reaches(path: str | None) -> bool:
        return cut.off.all_projects or path is None or tree.real(path) == tree.real(cut.off.file)

    return not any(
        any(map(reaches, tally.ledger.used_paths.get(item.key[:2], ())))
        or tally.ledger.used_earlier.get(item.key[:2], 0) > quiet_since
        for tally in tallies
        for item in cut.items
    )


def without_named_skills(found: Sequence[Cut], tallies: Sequence[Tally], tree: Tree) -> list[Cut]:
    """Drop the suggestions to turn off a skill or sub-agent that an instruction file mentions."""

    @cache
    def instructions(all_projects: bool) -> str:
        reached = tallies if all_projects else tallies[:1]
        keys = {account.item.key for tally in reached for account in tally.ledger.accounts()}
        paths = (key.path for key in keys if key.kind == "instruction" and key.path)
        return "\n".join(read_if_there(tree, path, _SEARCHED_BYTES) for path in paths).lower()

    def is_named(cut: Cut) -> bool:
        from context_doctor.rules.size import mentions  # Slow to load: it brings every rule.

        names = (item.key.name for item in cut.items if item.key.kind in ("skill", "agent"))
        return any(mentions(name, instructions(cut.off.all_projects)) for name in names)

    return [cut for cut in found if not is_named(cut)]
