"""What a new session sends under a value of `onDemand`, and which value to advise."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from context_doctor.core.deferral import LOAD_TOOLS, Plan
from context_doctor.core.model import OffSwitch, Tool, Tools
from context_doctor.hosts.dsh.code_mode import TRANSPORT
from context_doctor.hosts.dsh.tools.draft import Draft, Placed, as_schema
from context_doctor.hosts.dsh.tools.on_demand.index import Entry, definition, loader
from context_doctor.hosts.dsh.tools.on_demand.setting import matcher, switch
from context_doctor.hosts.dsh.tools.prompt import Prompt

EVERYDAY = ("ask_user_question", "bash", "edit", "glob", "grep", "pwsh", "read", "skill", "write")


def applies_to(draft: Draft) -> bool:
    """Whether tools can load on demand: not in code mode, nor if `load_tools` is already taken."""
    return not any(placed.tool.name in (TRANSPORT, LOAD_TOOLS) for placed in draft.tools)


def first_request(whole: Draft, patterns: Sequence[str]) -> Draft:
    waiting = _waiting(whole, patterns)
    if not waiting:
        return whole
    index = loader(Entry(name, placed.description) for name, placed in waiting.items())
    sent = [placed for placed in whole.tools if placed.tool.name not in waiting]
    return replace(whole, tools=[*sent, as_schema(index, whole.model)])


def _waiting(whole: Draft, patterns: Sequence[str]) -> dict[str, Placed]:
    matches, always = matcher(patterns), definition().always_sent
    names = ((placed.tool.name, placed) for placed in whole.tools)
    return {name: placed for name, placed in names if matches(name) and name not in always}


class Deferral:
    """Prices values of the setting. `whole` has every tool; one of unknown size has 0 tokens."""

    def __init__(self, prompt: Prompt, whole: Draft, patterns: Sequence[str]) -> None:
        self._prompt, self._whole, self.patterns = prompt, whole, tuple(patterns)
        self.line = prompt.profile.line

    @cached_property
    def _covered(self) -> dict[str, Placed]:
        return _waiting(self._whole, self.patterns)

    def covers(self, tool: str) -> bool:
        return tool in self._covered

    def tokens(self, patterns: Sequence[str]) -> int:
        """The tokens of a new session's system prompt and tools, with these patterns on demand."""
        return first_request(self._whole, patterns).tokens

    def move(self, keep: Collection[str] = ()) -> Plan | None:
        kept = {*EVERYDAY, *keep, *definition().always_sent}
        sent = [p.tool for p in self._whole.tools if not self.covers(p.tool.name)]
        moved = [tool for tool in sent if tool.name not in kept]
        if not all(tool.tokens for tool in sent):
            return None  # The saving cannot be measured.
        staying = [tool.name for tool in sent if tool.name in kept]
        patterns = (*self.patterns, *_patterns_for(moved, staying))
        saves = self.tokens(self.patterns) - self.tokens(patterns)
        return self._plan((tool.name for tool in moved), patterns, saves) if saves > 0 else None

    def bring_back(self, tools: Collection[str]) -> Plan | None:
        back = sorted(filter(self.covers, tools))
        broad = [pattern for pattern in self.patterns if any(map(matcher([pattern]), back))]
        rest = [p.tool for name, p in _waiting(self._whole, broad).items() if name not in back]
        if not back or any(tool.name.endswith("*") for tool in rest):
            return None
        patterns = [pattern for pattern in self.patterns if pattern not in broad]
        return self._plan(back, tuple(dict.fromkeys([*patterns, *_patterns_for(rest, back)])), 0)

    def _plan(self, tools: Iterable[str], patterns: tuple[str, ...], saves: int) -> Plan:
        change = switch(self._prompt.profile, patterns)
        return Plan(tuple(tools), patterns, replace(change, saves_tokens=saves))

    def with_waiting(self, tools: Tools) -> Tools:
        """Adds the tools that a request left out, and gives each saving as it is in a new session.

        Turning off a tool that is on demand saves only its entry in the index.
        """
        whole, sent = self._whole, {tool.name for tool in tools.items}
        patterns = [*self.patterns, *(p.tool.name for p in whole.tools if not p.tool.tokens)]
        if not patterns and LOAD_TOOLS not in sent:
            return tools
        total = self.tokens(patterns)

        def drop(rest: Draft) -> int:
            return total - first_request(rest, patterns).tokens

        servers = {}
        for server in tools.servers:
            saves = drop(whole.without_servers({server.name}))
            off = server.off and replace(server.off, saves_tokens=saves)
            servers[server.name] = replace(server, saves_tokens=saves, off=off)
        switches: dict[OffSwitch | None, OffSwitch] = {}
        offs = self._prompt.switches
        for old in set(offs.values()):
            rest = replace(whole, tools=[p for p in whole.tools if offs.get(p.tool.name) != old])
            guidance = old.saves_tokens - (whole.tokens - rest.tokens)
            switches[old] = replace(old, saves_tokens=guidance + drop(rest))
        waiting = (
            replace(p.tool, tokens=0, bytes=0, on_demand_tokens=p.tool.tokens)
            for p in whole.tools
            if p.tool.name not in sent
        )
        items = tuple(
            replace(t, off=servers[t.server].off if t.server else switches.get(offs.get(t.name)))
            for t in (*tools.items, *waiting)
        )
        return replace(tools, items=items, servers=tuple(servers.values()))


def _patterns_for(tools: Iterable[Tool], excluded: Sequence[str]) -> Iterator[str]:
    """Patterns for the tools: one for a whole server, unless it would match an `excluded` tool."""
    seen = set()
    for tool in tools:
        prefix = f"mcp__{tool.server}__"
        if tool.server is None or any(name.startswith(prefix) for name in excluded):
            yield tool.name
        elif prefix not in seen:
            seen.add(prefix)
            yield f"{prefix}*"
