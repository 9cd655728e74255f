"""What changed among a host's skills and MCP servers."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from context_doctor.core.model import Context
from context_doctor.features.check.comparison import Comparison
from context_doctor.features.check.reading import Reading
from context_doctor.features.check.result import Action, Change, Gone
from context_doctor.hosts.shared.mcp.listing import server_name
from context_doctor.repository.hosts import ROOT
from context_doctor.rules.wording import shown


class _Item(NamedTuple):
    path: str | None
    line: int | None
    tokens: int
    content: object


_Items = dict[tuple[Literal["skill", "server"], str], _Item]


def changed_items(
    comparison: Comparison, before: Context, after: Context
) -> Iterator[Change | Gone]:
    old, new = _items(comparison.before, before), _items(comparison.after, after)
    host = after.host.name
    old_names = {item.path: key for key, item in old.items() if key not in new and item.path}
    for (kind, name), item in new.items():
        old_key = (kind, name)
        if old_key not in old and item.path:
            old_key = old_names.get(comparison.old_path(item.path), old_key)
        was = old.pop(old_key, None)
        old_name = old_key[1] if old_key[1] != name else None
        tokens = item.tokens - (was.tokens if was else 0)
        if not was or tokens or old_name or was.content != item.content:
            action: Action = "renamed" if old_name else "edited" if was else "added"
            yield Change(
                kind,
                action,
                path=_shown(item),
                tokens={host: tokens},
                name=name,
                line=item.line,
                old_name=old_name,
            )
    for (kind, name), item in old.items():
        exists = bool(item.path and comparison.after.text_of(item.path))
        yield Change(
            kind, "unsent" if exists else "removed", _shown(item), {host: -item.tokens}, name
        )
        if kind == "skill":  # A server may only have lost its tool list.
            yield Gone(kind, "unsent" if exists else "deleted", _shown(item), name, [host])


def _items(reading: Reading, context: Context) -> _Items:
    items: _Items = {}
    for skill in context.catalog.skills:
        path = skill.origin.path
        real = reading.view.real(path) if path and not skill.stock else None
        twin = items.get(("skill", skill.name))  # Codex lists every skill of one name.
        tokens = skill.tokens + (twin.tokens if twin else 0)
        items["skill", skill.name] = _Item(real, skill.line, tokens, skill.sent)
    lists = {server_name(path): path for path in reading.tools.paths}
    for server in context.tools.servers:
        source = lists.get(server.name)
        source = server.path if source is None or source in reading.tools.outside else source
        tools = {(t.name, t.schema_hash) for t in context.tools.items if t.server == server.name}
        items["server", server.name] = _Item(source, None, server.saves_tokens, tools)
    return items


def _shown(item: _Item) -> str | None:
    return item.path and shown(item.path, ROOT)
