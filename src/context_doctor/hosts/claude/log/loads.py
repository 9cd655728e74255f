"""A request's resident context as history's items, each with the setting that turns it off."""

import os
from collections.abc import Iterator

from msgspec.structs import replace

from context_doctor.core.model import Context, OffSwitch, Phrase, Tool
from context_doctor.core.sessions import Item, Items, Key, Load
from context_doctor.core.setting_syntax import Setting
from context_doctor.hosts.claude.log.observe import catalog_of, hook_output, tools_of
from context_doctor.hosts.claude.log.resident import Resident
from context_doctor.hosts.claude.log.thread import HOOKS
from context_doctor.hosts.claude.tools import HOW_TO_DENY
from context_doctor.hosts.shared.digests import digest_of, version_of

_CACHED = 128
# A coding agent needs these even if it has not used them yet.
_ESSENTIAL = ("Bash", "Edit", "Write", "general-purpose")
_LEAST_SAVING = 25  # A deferred tool costs only its name, which is not worth a setting.
_HOW_TO_HIDE = Phrase(
    "Add the entry to this object, or the key to the file's top level; typing /name still works.",
    "把这一项加入这个对象，或把这个键加入该文件的顶层；输入 /名称 仍可使用。",
)


class Loads:
    def __init__(self, claude_home: str) -> None:
        self._settings = os.path.join(claude_home, "settings.json")
        self._items: dict[bytes, Items] = {}

    def of(self, resident: Resident, today: Context) -> Load:
        """A request's `Load`. Notes and later hook output count in its total, but are not items."""
        model, shape = resident.sent.model, resident.shape
        listing = (
            p.digest for a, p in resident.pieces if p.entries or p.removed or a.kind in HOOKS
        )
        digest = digest_of(today.cwd, model, prefix=b"".join([shape.digest, *listing]))
        if (items := self._items.get(digest)) is None:
            if len(self._items) >= _CACHED:
                self._items.clear()
            items = self._items[digest] = Items(self._list(resident, today))
        return Load(
            digest,
            resident.tokens,
            items,
            model,
            system=shape.system,
            exact=False,
            partial=bool(resident.lacks),
        )

    def _list(self, resident: Resident, today: Context) -> Iterator[Item]:
        tools = tools_of(resident, today)
        deferred = {entry.name for entry in resident.listed("deferred_tools_delta")}
        offered = {server.name for server in tools.servers if server.off}
        for tool in tools.items:
            # Loading a deferred tool leaves the cached prompt as it is.
            version = "" if tool.name in deferred else tool.schema_hash
            item = Item(Key("tool", tool.name), tool.tokens, version, server=tool.server)
            yield self._switched(replace(item, stock=tool.stock), self._tool_switch(tool, offered))
        for server in tools.servers:
            tokens = server.saves_tokens
            yield Item(Key("server", server.name), tokens, off=server.off, saves_tokens=tokens)
        yield from self._skills(resident, today)
        yield from self._agents(resident, today)
        files: dict[Key, Item] = {}
        for piece in resident.of_kind("instructions", "nested_memory"):
            for entry in piece.entries:
                inside = entry.name.removeprefix(os.path.join(today.root, ""))
                old = files.get(key := Key("instruction", inside, entry.name))
                outdated = old.tokens + old.outdated_tokens if old else 0
                files[key] = Item(key, entry.tokens, _version(entry.text), outdated)
        yield from files.values()
        for block in hook_output(resident.of_kind(*HOOKS)):
            yield Item(Key("hook", block.name or ""), block.tokens)

    def _tool_switch(self, tool: Tool, servers: set[str]) -> OffSwitch | None:
        if tool.server in servers and tool.tokens >= _LEAST_SAVING:
            return self._denial(tool.name, tool.tokens)
        return tool.off if tool.off and tool.off.saves_tokens >= _LEAST_SAVING else None

    def _skills(self, resident: Resident, today: Context) -> Iterator[Item]:
        """The skills as items. If the listing is over its budget, hiding one saves nothing."""
        is_full = any(left.kind == "skill" and left.state == "truncated" for left in today.left_out)
        listed = {skill.name: skill for skill in today.catalog.skills}
        lines = {entry.name: entry.text for entry in resident.listed("skill_listing")}
        for skill in catalog_of(resident, today).skills:
            key = Key("skill", skill.name, skill.origin.path)
            item = Item(key, skill.tokens, _version(lines[skill.name]), stock=skill.stock)
            if (now := listed.get(skill.name)) and not is_full:
                change = Setting(skill.name, "user-invocable-only", table=("skillOverrides",))
                override = OffSwitch(self._settings, "json", (change,), _HOW_TO_HIDE, True)
                item = replace(
                    item, off=override if now.stock else now.off, saves_tokens=now.tokens
                )
            yield item

    def _agents(self, resident: Resident, today: Context) -> Iterator[Item]:
        offered = {agent.name: agent for agent in today.agents.items}
        for entry in resident.listed("agent_listing_delta"):
            now = offered.get(entry.name)
            key = Key("agent", entry.name, now.path if now else None)
            item = Item(key, entry.tokens, _version(entry.text), stock=bool(entry.origin))
            off = self._denial(f"Agent({now.name})", now.tokens) if now else None
            yield self._switched(item, off)

    def _denial(self, rule: str, saves: int) -> OffSwitch:
        change = Setting("deny", (rule,), table=("permissions",))
        return OffSwitch(
            self._settings, "json", (change,), HOW_TO_DENY, all_projects=True, saves_tokens=saves
        )

    @staticmethod
    def _switched(item: Item, off: OffSwitch | None) -> Item:
        if off is None or item.key.name in _ESSENTIAL:
            return item
        return replace(item, off=off, saves_tokens=off.saves_tokens)


def _version(text: str) -> str:
    return version_of(text.strip())
