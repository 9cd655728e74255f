"""The plugin's `onDemand` setting: its value, what is wrong with it, and how to change it."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import translate
from functools import lru_cache

from msgspec.structs import replace

from context_doctor.core.model import Context, Loss, OffSwitch, Phrase
from context_doctor.core.setting_syntax import Setting
from context_doctor.hosts.dsh import plugin
from context_doctor.hosts.dsh.config import Profile, Row, Script
from context_doctor.hosts.dsh.config.unknowns import scripted
from context_doctor.hosts.dsh.stock import StockTool, costs
from context_doctor.hosts.dsh.tools.switches import own_switch

KEY = "onDemand"

_WRONG = Phrase(
    "onDemand must be a list of tool names and * patterns, such as [workflow, mcp__git__*]. "
    "Until it is, every tool is sent.",
    "onDemand 必须是由工具名和 * 通配模式组成的列表，例如 [workflow, mcp__git__*]。"
    "改正之前会发送全部工具。",
)
_NAMED = 5


@lru_cache(maxsize=8)
def own_row(profile: Profile) -> Row | None:
    return next((row for row in profile.rows if row.plugin == plugin.PACKAGE), None)


def patterns_of(profile: Profile) -> tuple[str, ...]:
    """The setting's patterns. An invalid value gives none, as in the plugin."""
    value = _value(profile)
    return tuple(value) if isinstance(value, list) and _is_right(value) else ()


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    names = set(patterns)
    starred = re.compile("|".join(translate(p) for p in patterns if "*" in p) or "(?!)")
    return lambda name: name in names or starred.match(name) is not None


def switch(profile: Profile, patterns: tuple[str, ...]) -> OffSwitch:
    if profile.line != "0.1.5" or profile.row("settings") is None:
        return own_switch(profile, KEY, patterns)
    how = Phrase(
        f"Merge this into the file, in place of any `{KEY}` that it has.",
        f"把这段合并到该文件中；已有 `{KEY}` 的就替换它。",
    )
    file = os.path.join(profile.homes.dsh, "settings.yaml")  # It overrides the profile's patch.
    setting = Setting(KEY, patterns, table=(plugin.ROW,))
    return OffSwitch(file, "yaml", (setting,), how, all_projects=True)


def with_faults(context: Context, profile: Profile) -> Context:
    """Add a loss for an invalid value of the setting, or an `Unknown` for an unreadable one."""
    row, value = own_row(profile), _value(profile)
    if row is None or value is None:
        return context
    if not _is_scripted(value):
        return replace(context, losses=(*context.losses, *_losses(context, profile, row, value)))
    if context.host.source != "disk":
        return context
    return replace(context, unknown=(*context.unknown, replace(scripted(row, KEY), rough=True)))


def _losses(context: Context, profile: Profile, row: Row, value: object) -> Iterator[Loss]:
    path, line = (row.file.path, row.file.row_line(row.id)) if row.file else (None, None)
    # A server that is turned off keeps its entry, for when it is turned on again.
    elsewhere = tuple(f"mcp__{server.name}__" for server in profile.servers_turned_off)
    if row.file is None or KEY not in row.file.text:
        elsewhere = ("mcp__",)  # Every profile reads this file, and each has its own servers.
        path, line = os.path.join(profile.homes.dsh, "settings.yaml"), None
    if not _is_right(value):
        yield Loss("rejected-config", _WRONG, path, line, subject=KEY)
    elif idle := [p for p in _matching_nothing(profile, context) if not p.startswith(elsewhere)]:
        names = ", ".join(idle[:_NAMED]) + ", …" * (len(idle) > _NAMED)
        text = Phrase(
            f"No tool matches {names} in onDemand. Correct the name or remove it; a server's "
            "tools are named mcp__SERVER__TOOL.",
            f"onDemand 中的 {names} 不匹配任何工具。请改正或删除；服务器的工具名形如 "
            "mcp__SERVER__TOOL。",
        )
        yield Loss("ignored-key", text, path, line, subject=KEY)


def _matching_nothing(profile: Profile, context: Context) -> list[str]:
    """The patterns that match no tool, neither here nor among the built-in tools of any preset."""
    names = {tool.name for tool in context.tools.items}
    has_tools = {tool.server for tool in context.tools.items}
    if context.unknown or any(server.name not in has_tools for server in context.tools.servers):
        return []  # Some tools are not known.
    if any(name.endswith("*") for name in names):
        return []
    names |= {part.name for part in costs(profile.line).parts if isinstance(part, StockTool)}
    names.add("context_audit")
    others = (pattern for pattern in patterns_of(profile) if pattern not in names)
    return [pattern for pattern in others if not any(map(matcher([pattern]), names))]


def _value(profile: Profile) -> object:
    row = own_row(profile)
    return profile.resolve(row).get(KEY) if row else None


def _is_scripted(value: object) -> bool:
    return any(isinstance(item, Script) for item in (value if isinstance(value, list) else [value]))


def _is_right(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(item, str) and re.fullmatch(r"[\w.*-]+", item, re.ASCII) for item in value
    )
