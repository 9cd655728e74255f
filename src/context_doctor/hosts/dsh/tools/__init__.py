"""The system prompt and the tools of a request: predicted from a profile, or as they were sent."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from context_doctor.core.model import Phrase, PromptPart, Server, Tools, Unknown, Value
from context_doctor.hosts.dsh.config import Profile
from context_doctor.hosts.dsh.config.unknowns import foreign_model
from context_doctor.hosts.dsh.tools.draft import Draft, Placed
from context_doctor.hosts.dsh.tools.on_demand.setting import own_row
from context_doctor.hosts.dsh.tools.prompt import USER_PERSONA, Prompt, prompt_of
from context_doctor.hosts.dsh.tools.servers import Sources, learn_servers, server_rows
from context_doctor.hosts.dsh.tools.switches import off_switch
from context_doctor.hosts.interface import Setup

if TYPE_CHECKING:
    from context_doctor.hosts.dsh.observed import Observed

__all__ = ["Prelude", "Sources", "learn_servers", "observe_tools", "predict_tools"]

_AS_SENT = Phrase("as sent", "实际发送")


class Prelude(Value, frozen=True):
    """What comes before the first message. Declarations in the system prompt count as tools."""

    system_tokens: int
    tools: Tools
    unknown: tuple[Unknown, ...]
    stock_tokens: int  # Without MCP servers, plugins' tools and the user's own persona.
    system_parts: tuple[PromptPart, ...] = ()


def predict_tools(
    profile: Profile, setup: Setup, cwd: str, sources: Sources | None = None
) -> Prelude:
    """To predict many directories, pass the `sources` from one call of `learn_servers`."""
    prompt = prompt_of(profile)
    return _predict(
        prompt, sources or learn_servers(profile, setup), cwd if prompt.names_cwd else ""
    )


@lru_cache(maxsize=8)
def _predict(prompt: Prompt, sources: Sources, cwd: str) -> Prelude:
    offers, unknown = sources.offers, sources.unknown
    draft = prompt.draft(cwd, prompt.parts(with_server=bool(offers)))
    sections = [] if prompt.complete else [s for offer in offers.values() for s in offer.sections]
    tools = [*prompt.own_tool, *(tool for offer in offers.values() for tool in offer.tools)]
    draft = Draft(draft.model, [*draft.sections, *sections], [*draft.tools, *tools], list(offers))
    draft = prompt.ordered(draft)
    origins = {name: offer.origin for name, offer in offers.items()}
    unknown = (*prompt.unknown, *prompt.unknown_order(draft), *unknown)
    request = None
    if own_row(prompt.profile):
        from context_doctor.hosts.dsh.tools.on_demand.request import predicted_request

        request = predicted_request(prompt, draft)
        draft = request.sent
    prelude = _prelude(prompt, draft, origins, unknown, _stock_only(draft).tokens)
    if request:
        return replace(prelude, tools=request.complete(prelude.tools))
    return replace(prelude, tools=replace(prelude.tools, needs_plugin=not prompt.code))


def observe_tools(
    profile: Profile, observed: "Observed", offered: Callable[[], Sequence[Placed]] = tuple
) -> Prelude:
    """The newest system prompt and the tools, exactly. The profile supplies the off-switches.

    `offered` gives the servers' tools, for the sizes of those that a log only names.
    """
    from context_doctor.hosts.dsh.plugin_text import prompt_sections
    from context_doctor.hosts.dsh.tools.on_demand.request import observed_request
    from context_doctor.hosts.dsh.tools.sent import dissect

    prompt, system = prompt_of(profile), observed.system[-1] if observed.system else ""
    configured = server_rows(profile)
    draft = dissect(
        observed.line,
        observed.model,
        system,
        observed.tools,
        configured=configured,
        suffixes=prompt.suffixes,
    )
    request = observed_request(prompt, draft, observed, offered)
    draft, predicted = request.sent, prompt.draft(observed.cwd)
    theirs = [s for s in predicted.sections if s.name.startswith(USER_PERSONA)]
    bare, expected = _stock_only(draft), _stock_only(predicted)
    persona = (predicted.tokens - expected.tokens) * all(s.outline in system for s in theirs)
    parts = list(prompt_sections(observed))
    # The host may not name a plugin's section. Then it is what the stock prompt does not explain.
    unnamed = bare.price()[0] - expected.price()[0] - persona - sum(part.tokens for part in parts)
    senders = (piece.name for block in observed.blocks or () for piece in block.pieces)
    plugins = ", ".join(profile.other_plugins or dict.fromkeys(senders))
    if plugins and unnamed > 0 and not (observed.sections and observed.source == "log"):
        parts.append(PromptPart(None, unnamed, plugins))
    stock = bare.tokens - persona - sum(part.tokens for part in parts)
    origins = dict.fromkeys(draft.servers, _AS_SENT)
    unknown = foreign_model(observed.provider, observed.model)
    prelude = _prelude(prompt, draft, origins, unknown, stock)
    return replace(prelude, tools=request.complete(prelude.tools), system_parts=tuple(parts))


def _stock_only(draft: Draft) -> Draft:
    draft = draft.without_servers(draft.servers)
    return replace(
        draft,
        sections=[s for s in draft.sections if not s.name.startswith(USER_PERSONA)],
        tools=[placed for placed in draft.tools if placed.tool.stock],
    )


def _prelude(
    prompt: Prompt,
    draft: Draft,
    origins: Mapping[str, Phrase | None],
    unknown: tuple[Unknown, ...],
    stock_tokens: int,
) -> Prelude:
    system, tools = draft.price()
    rows = server_rows(prompt.profile)
    servers = {}
    for name in sorted(draft.servers):
        server = Server(name, origins[name], system + tools - draft.without_servers({name}).tokens)
        if row := rows.get(name):
            off = replace(off_switch(prompt.profile, row), saves_tokens=server.saves_tokens)
            path, line = (row.file.path, row.file.row_line(row.id)) if row.file else (None, None)
            server = replace(server, path=path, line=line, off=off)
        servers[name] = server
    items = tuple(
        replace(
            tool, off=servers[tool.server].off if tool.server else prompt.switches.get(tool.name)
        )
        for tool, *_ in draft.tools
    )
    section = Tools(
        items, tuple(servers.values()), tools, withheld=prompt.profile.servers_turned_off
    )
    return Prelude(system, section, unknown, stock_tokens)
