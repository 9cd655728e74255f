"""Changes to the resident context in mid-session, and what the provider billed again."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from context_doctor.core.deferral import LOAD_TOOLS
from context_doctor.core.model import Value
from context_doctor.core.sessions import Kind, Load, Session

Part = Literal["model", "system", "tools", "instructions", "catalog", "agents", "plugins", "hooks"]

_PARTS: dict[Kind, Part] = {
    "tool": "tools",
    "instruction": "instructions",
    "skill": "catalog",
    "agent": "agents",
    "plugin": "plugins",
    "hook": "hooks",
}


class Change(Value, frozen=True):
    part: Part
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    edited: tuple[str, ...] = ()


class CacheBreak(Value, frozen=True):
    session: str
    time: int
    changes: tuple[Change, ...]
    rebilled_tokens: int  # Of the previous request's prompt, what the cache did not serve.
    added_tokens: int  # Growth of the resident context; an update is sent beside the old text.


def cache_breaks(session: Session) -> Iterator[CacheBreak]:
    """A compaction rewrites the prompt anyway, so no break is reported across one.

    Nor is one reported when the host sends again what the compaction removed.
    """
    compacted: set[tuple[str, str]] = set()
    for before, after in pairwise(session.stretches):
        if after.summary:
            compacted |= {(item.key.name, item.version) for item in before.load.items}
        if before.summary or after.summary or after.compacted:
            continue
        changes, compacted = tuple(_changes(before.load, after.load, compacted)), set()
        if changes:
            old = next((r for r in reversed(before.requests) if r.hit + r.miss), None)
            new = next((r for r in after.requests if r.hit + r.miss), None)
            again = min(old.hit + old.miss - new.hit, new.miss) if old and new else 0
            if again <= 0 and _only_loads_tools(changes, after.load):
                continue
            growth = after.load.tokens - before.load.tokens
            yield CacheBreak(session.id, after.requests[0].time, changes, max(again, 0), growth)


def _only_loads_tools(changes: tuple[Change, ...], load: Load) -> bool:
    only_added = all(c.part == "tools" and not c.removed and not c.edited for c in changes)
    return only_added and LOAD_TOOLS in load.items.named("tool")


def _changes(before: Load, after: Load, compacted: set[tuple[str, str]]) -> Iterator[Change]:
    if before.model != after.model:
        yield Change("model", (after.model,), (before.model,))
    if before.system != after.system:
        yield Change("system")
    if before.digest == after.digest:
        return
    for kind, part in _PARTS.items():
        old, new = before.items.named(kind), after.items.named(kind)
        if old != new:
            added = tuple(n for n in new if n not in old and (n, new[n].version) not in compacted)
            removed = tuple(name for name in old if name not in new)
            edited = tuple(n for n in new if n in old and old[n].version != new[n].version)
            if added or removed or edited:
                yield Change(part, added, removed, edited)
