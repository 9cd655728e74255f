"""The tool section: Claude Code's own tools, those of MCP servers, and tool search."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from context_doctor.core.model import Loss, OffSwitch, Phrase, Tool, Tools, Unknown, Value
from context_doctor.core.setting_syntax import Setting
from context_doctor.core.tokens import count
from context_doctor.hosts.claude import resources
from context_doctor.hosts.claude.features import OwnParts, own_parts
from context_doctor.hosts.claude.mcp_tools import McpPricer
from context_doctor.hosts.claude.servers import Servers
from context_doctor.hosts.claude.settings import FALSE, Settings
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.servers import learn_enabled, tool_section
from context_doctor.hosts.shared.stock import stock_tools

# Where the provider cannot count tokens, Claude Code assumes this many characters for each.
_CHARACTERS_PER_TOKEN = 2.5
_MARGIN = 0.15  # Nearer than this to the threshold of `auto`, our count cannot decide.
HOW_TO_DENY = Phrase(
    "Add the name to this list, or add the key to the file's top level.",
    "把名称加入这个列表，或把这个键加入该文件的顶层。",
)
# Denying one of these also stops the project's instructions or skills from being sent.
_NO_SWITCH = ("Read", "Skill")


class ToolSection(Value, frozen=True):
    tools: Tools
    system_tokens: int  # What tool search adds beside the tools.
    unknown: Sequence[Unknown]
    losses: Sequence[Loss]
    not_modelled: Sequence[str]


def predict_tools(
    setup: Setup, settings: Settings, servers: Servers, user_file: str
) -> ToolSection:
    own, family, pricer = own_parts(settings), settings.family, McpPricer(settings, servers)
    if settings.minimal:
        return ToolSection(
            tool_section(stock_tools(own.tools), (), {}, {}), 0, (), servers.losses, ()
        )
    configured = servers.configured.values()
    listings, unknown = learn_enabled(setup, configured, servers.named)
    priced = {name: pricer.price(name, listing) for name, listing in listings.items()}
    own = replace(own, tools=own.tools | resources.tools_for(listings, settings))
    served = [tool for cost in priced.values() for tool in cost.tools]
    sizes = [(t.bytes, t.tokens) for t in served if t.name in pricer.deferrable]
    sizes += (size for name, size in own.tools.items() if name in family.deferred)
    search, lists_names, certain = _tool_search(settings, sizes)
    listed = family.deferred_heading if lists_names else 0
    if lists_names and not search:
        names = [*pricer.deferrable, *own.tools.keys() & family.deferred]
        listed += count("".join(f"{name}\n" for name in sorted(names)), settings.vocabulary)
    if search:
        priced = {name: pricer.defer(cost) for name, cost in priced.items()}
    items = [
        replace(tool, off=_off_switch(tool.name, settings, own, user_file, search=search))
        for tool in _own_tools(settings, own, search=search)
    ]
    doubts = [*pricer.rewritten.values(), *([] if certain else ["ENABLE_TOOL_SEARCH"])]
    tools = tool_section(items, configured, listings, priced, family.server_heading)
    gone = [settings.denial("tool", name, name) for name in family.tools if name not in own.tools]
    tools = replace(tools, withheld=(*servers.withheld, *pricer.withheld, *gone))
    return ToolSection(
        resources.charged_to_servers(tools, listings, settings),
        listed,
        [*unknown, *resources.unknown(listings, settings)],
        losses=[*servers.losses, *pricer.losses],
        not_modelled=[*servers.not_modelled, *pricer.not_modelled, *doubts],
    )


class _Search(NamedTuple):
    defers: bool
    lists_names: bool  # Under `auto`, the names are listed even when the schemas are sent too.
    certain: bool = True


def _tool_search(settings: Settings, sizes: Sequence[tuple[int, int]]) -> _Search:
    """Whether tool search is on.

    `sizes` are the bytes and tokens of the tools that it could defer.
    """
    value = settings.env.get("ENABLE_TOOL_SEARCH", "").lower()
    blocked = settings.flag("CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS") or settings.denies(
        "ToolSearch"
    )
    auto = re.fullmatch(r"auto(?::(\d{1,9}))?", value)
    percent = int(auto[1] or 10) if auto else 0
    if blocked or value in FALSE or percent >= 100 or not settings.choice.has_tool_search:
        return _Search(defers=False, lists_names=False)
    threshold = settings.window * percent / 100
    by_size = sum(size for size, _ in sizes) / _CHARACTERS_PER_TOKEN
    low, high = sorted([by_size, sum(tokens for _, tokens in sizes)])
    in_doubt = low * (1 - _MARGIN) < threshold < high * (1 + _MARGIN)
    return _Search(defers=by_size >= threshold, lists_names=True, certain=not in_doubt)


def _own_tools(settings: Settings, own: OwnParts, *, search: bool) -> list[Tool]:
    if not search:
        return stock_tools(own.tools)
    lines = settings.family.deferred
    return [
        replace(tool, tokens=line.tokens, bytes=line.bytes, on_demand_tokens=tool.tokens)
        if (line := lines.get(tool.name))
        else tool
        for tool in stock_tools(own.tools | settings.family.search_tools)
    ]


def _off_switch(
    name: str, settings: Settings, own: OwnParts, file: str, *, search: bool
) -> OffSwitch | None:
    """The deny rule for a built-in tool.

    Its saving includes the prompt text and skills that go with the tool, less any substitute.
    """
    family = settings.family

    def tokens(parts: OwnParts) -> int:
        sent = (family.deferred.get(n, size) if search else size for n, size in parts.tools.items())
        skills = (family.skills[skill].line for skill in parts.skills)
        return parts.system + sum(size.tokens for size in (*sent, *skills))

    if name in _NO_SWITCH or name not in own.tools:
        return None
    without = own_parts(settings, also_denied=name)
    kept = {n: size for n, size in own.tools.items() if n in family.resource_tools and n != name}
    if (saving := tokens(own) - tokens(replace(without, tools=without.tools | kept))) <= 0:
        return None
    change = Setting("deny", (name,), table=("permissions",))
    return OffSwitch(file, "json", (change,), HOW_TO_DENY, all_projects=True, saves_tokens=saving)
