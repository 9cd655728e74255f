"""A profile's request without MCP servers: the built-in parts, the personas and our own tool."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from context_doctor.core.model import Loss, OffSwitch, Phrase, Tool, Unknown
from context_doctor.hosts.dsh import plugin
from context_doctor.hosts.dsh.config import Profile, Row, Script
from context_doctor.hosts.dsh.config.unknowns import scripted, unrecorded
from context_doctor.hosts.dsh.mounted import mounted_tools
from context_doctor.hosts.dsh.stock import TEXT, Part, Section, StockTool
from context_doctor.hosts.dsh.tools.builtin import Recorded
from context_doctor.hosts.dsh.tools.draft import Draft, Placed, as_declaration, as_schema
from context_doctor.hosts.dsh.tools.switches import off_switch, own_switch
from context_doctor.hosts.dsh.version import is_at_least

USER_PERSONA = "user:"  # The name prefix of sections that the user wrote.

_REST = "<unlisted-tools>"
_IDENTITY = "harness:identity"
_OTHER_MODE = Phrase("A tool mode other than native or ptc", "native 和 ptc 之外的工具模式")
_PERSONA_ORDERS = {"prefix": 0, "suffix": 10_200}
# Turning these off takes away more than their tools: the skill catalog, and plan mode.
_NOT_ADVISED = ("tool-skill", "plan-mode")


class Prompt:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._recorded = Recorded(profile)
        self._builtin = self._recorded.builtin()
        self._builtin.parts.update((tool.name, tool) for tool in mounted_tools(profile))
        self.unknown = list(self._builtin.unknown)
        # From 0.2.3 on, only a preset sets the mode.
        rows = ("agent-tool-presentation", "tools")[
            : 1 if is_at_least(profile.version, (0, 2, 3)) else 2
        ]
        modes = (self._setting(row, "mode") for row in rows)
        mode = next(filter(None, modes), "native")
        self.code = mode == "ptc"
        if mode not in ("native", "ptc"):  # Such as `both`, which only 0.1.5 has.
            self.unknown.append(unrecorded(_OTHER_MODE))
        self.complete = bool(self._setting("persona", "complete"))  # The persona is all there is.
        self._identity = self._setting("system-prompt", "includeHarnessIdentity") is not False
        self._personas = list(self._read_personas())
        sections = (*self._builtin.parts.values(), *self._personas)
        self.names_cwd = any(isinstance(s, Section) and "{{cwd}}" in s.outline for s in sections)

    def draft(self, cwd: str, parts: Iterable[Part] | None = None) -> Draft:
        """A request of the personas and `parts`, by default the profile's built-in ones."""
        parts = self._builtin.parts.values() if parts is None else parts
        sent = [part for part in parts if self.code or not part.code_only]
        sections = [] if self.complete else [part for part in sent if isinstance(part, Section)]
        variables = {"model": self.profile.model, "provider": self.profile.provider, "cwd": cwd}
        sections = [
            _filled(section, variables)
            for section in (*sections, *self._personas)
            if self._identity or section.name != _IDENTITY
        ]
        tools = [self._placed(part) for part in sent if isinstance(part, StockTool)]
        return self.ordered(Draft(self.profile.model, sections, tools))

    def ordered(self, draft: Draft) -> Draft:
        """Sort sections and tools, and drop the declarations that a complete persona hides."""
        ranks = self._ranks
        rest = ranks.get(_REST, 0)
        tools = [p for p in draft.tools if p.closing is not None or not self.complete]
        return replace(
            draft,
            sections=sorted(draft.sections, key=lambda section: (section.order, section.name)),
            tools=sorted(tools, key=lambda p: (ranks.get(p.tool.name, rest), p.tool.name)),
        )

    @property
    def suffixes(self) -> list[str]:
        """The start of each prompt suffix that the user set, up to its first variable."""
        ends = (s for s in self._personas if s.name == f"{USER_PERSONA}suffix")
        return list(filter(None, (s.outline.partition("{{")[0] for s in ends)))

    def losses(self) -> Iterator[Loss]:
        """A loss for each undefined variable in a persona, which makes every request fail."""
        row = self.profile.row("persona") or self.profile.row("system-prompt")
        known = {"model", "provider", *(["cwd"] if self.profile.line == "0.1.5" else [])}
        texts = "".join(s.outline for s in self._personas if s.name.startswith(USER_PERSONA))
        if row and "{{" in texts and not self.profile.other_plugins:
            for name in sorted(set(re.findall(r"\{\{\w{1,40}\}\}", texts))):
                if name.strip("{}") not in known:
                    text = Phrase(
                        f"DSH has no variable {name}, so it sends no request. Remove it.",
                        f"DSH 没有变量 {name}，因此无法发送请求。请删除它。",
                    )
                    yield row.loss("rejected-config", text, name)

    def unknown_order(self, draft: Draft) -> Iterator[Unknown]:
        """Report a `toolOrder` without its rest entry or with an absent tool. DSH fails then."""
        names = {_REST, *(placed.tool.name for placed in draft.tools)}
        if self._ranks and not (_REST in self._ranks and self._ranks.keys() <= names):
            why = Phrase(
                f"DSH sends no request unless it has {_REST} and names only tools that exist.",
                f"它必须包含 {_REST}，且只列出存在的工具，否则 DSH 不会发送请求。",
            )
            yield unrecorded(Phrase("system-prompt.toolOrder", "system-prompt.toolOrder"), why)

    def parts(self, *, with_server: bool) -> list[Part]:
        added = self._builtin.with_server if with_server else {}
        return [*self._builtin.parts.values(), *(added.values() if self._resources else ())]

    @cached_property
    def _ranks(self) -> dict[str, int]:
        listed = (self.profile.config("system-prompt") or {}).get("toolOrder")
        return {str(name): n for n, name in enumerate(listed if isinstance(listed, list) else ())}

    @cached_property
    def _resources(self) -> bool:
        return self.profile.row("mcp-resources") is not None

    @cached_property
    def switches(self) -> dict[str, OffSwitch]:
        """Each tool's off-switch, by name. The tools of one row share a switch and its saving."""
        owners, whole = self._builtin.owners, self.draft("").tokens
        by_row: dict[int, OffSwitch | None] = {}
        found = {}
        for name, part in self._builtin.parts.items():
            row = owners.get(name)
            if row and isinstance(part, StockTool) and not part.code_only:
                if id(row) not in by_row:
                    by_row[id(row)] = self._switch(row, whole)
                if switch := by_row[id(row)]:
                    found[name] = switch
        for own in self.own_tool:
            draft = self.draft("")
            saves = self.ordered(replace(draft, tools=[*draft.tools, own])).tokens - whole
            found[own.tool.name] = replace(
                own_switch(self.profile, "tool", False), saves_tokens=saves
            )
        return found

    @cached_property
    def own_tool(self) -> tuple[Placed, ...]:
        row = next((row for row in self.profile.rows if row.plugin == plugin.PACKAGE), None)
        if row is None or self.profile.resolve(row).get("tool") is False:
            return ()
        with open(os.path.join(os.path.dirname(plugin.__file__), "plugin_tool.json"), "rb") as file:
            tool = msgspec.json.decode(file.read())
        return (self.place(tool, {"type": "object"}),)

    def place(self, schema: dict[str, Any], output: Any) -> Placed:
        """Price an added tool as it is sent: as a schema, or in code mode as a declaration."""
        if not self.code:
            return as_schema(schema, self.profile.model)
        from context_doctor.hosts.dsh.code_mode import declare

        return as_declaration(schema["name"], declare(**schema, output=output))

    def _switch(self, row: Row, whole: int) -> OffSwitch | None:
        rest = self._recorded.builtin(off=row)
        if row.kind in _NOT_ADVISED or len(rest.unknown) > len(self._builtin.unknown):
            return None
        saves = whole - self.draft("", [*rest.parts.values(), *mounted_tools(self.profile)]).tokens
        return replace(off_switch(self.profile, row), saves_tokens=saves)

    def _placed(self, part: StockTool) -> Placed:
        return _stock_tool(part, declared=self.code and not part.code_only)

    def _setting(self, name: str, key: str) -> Any:
        row = self.profile.row(name)
        if row is None:
            return None
        config = self.profile.resolve(row)
        value = config.get(key, config.get("config"))
        if isinstance(value, Script):
            if (unknown := scripted(row, key)) not in self.unknown:
                self.unknown.append(unknown)
            return None
        return value

    def _read_personas(self) -> Iterator[Section]:
        """The persona sections. A preset's persona replaces both of the profile's."""
        own = self.profile.row("persona") is not None
        for end, order in _PERSONA_ORDERS.items():
            row, key = ("persona", end) if own else ("system-prompt", f"persona{end.title()}")
            text = self._setting(row, key)
            if self.complete and end == "suffix":
                continue
            if isinstance(text, dict) and TEXT in text and isinstance(text.get("tokens"), int):
                yield Section(end, order, str(text.get("outline")), text["tokens"])
            elif text:
                yield Section(USER_PERSONA + end, order, str(text))


prompt_of = lru_cache(maxsize=8)(Prompt)


@lru_cache(maxsize=512)
def _stock_tool(part: StockTool, *, declared: bool) -> Placed:
    sizes = (part.declared_tokens, part.declared_bytes) if declared else (part.tokens, part.bytes)
    tool = Tool(part.name, *sizes, part.schema_hash, stock=True)
    return Placed(tool, None if declared else lambda: part.closing)


def _filled(section: Section, variables: dict[str, str]) -> Section:
    if "{{" not in section.outline:
        return section
    text = re.sub(r"\{\{(\w+)\}\}", lambda m: variables.get(m[1], m[0]), section.outline)
    return replace(section, outline=text)
