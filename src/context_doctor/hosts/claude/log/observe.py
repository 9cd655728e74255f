"""The resident context of a logged request, as a Context.

The log gives every text. Today's prediction adds what a log does not hold: where a skill or a
server is defined, and the settings that turn them off.
"""

import os
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from context_doctor.core.model import (
    Carried,
    Catalog,
    Context,
    InstructionFile,
    Instructions,
    Origin,
    Phrase,
    Scope,
    Server,
    Skill,
    Tool,
    Tools,
    Unknown,
)
from context_doctor.core.tokens import byte_size, count
from context_doctor.hosts.claude.log.pieces import Piece, server_of
from context_doctor.hosts.claude.log.resident import Resident
from context_doctor.hosts.claude.log.thread import Attached
from context_doctor.hosts.claude.mcp_tools import identifier
from context_doctor.hosts.shared.stock import BUILT_IN

_LOGGED = Phrase("the session log", "会话日志")
_OLD_LOG = Phrase(
    "This version of Claude Code does not log that. Update it, or run the audit without --session.",
    "此版本的 Claude Code 不记录这部分。请升级，或不带 --session 运行审计。",
)
_SCOPES: dict[str, Scope] = {"Project": "project", "Local": "local"}
_NOT_ON_DISK = Origin("log", "host", None)


def observe(resident: Resident, today: Context) -> Context:
    tools, catalog = tools_of(resident, today), catalog_of(resident, today)
    first = [p for a, p in resident.pieces if a.kind == "instructions" and a.opening]
    joined = [p for a, p in resident.pieces if _is_file(a) and p not in first]
    instructions = Instructions(
        tuple(_files(first, today)), sum(p.bytes for p in first), sum(p.tokens for p in first)
    )
    later = (
        *(
            Carried("instruction", p.tokens, False, tuple(e.name for e in p.entries))
            for p in joined
        ),
        *hook_output(resident.hook_pieces()),
    )
    system = resident.tokens - tools.tokens - catalog.block_tokens - instructions.block_tokens
    system -= sum(block.tokens for block in later)
    parts = today.system_parts if resident.sent.shape else ()
    custom = sum(skill.tokens for skill in catalog.skills if not skill.stock)
    stock = system - sum(part.tokens for part in parts) + catalog.block_tokens - custom
    paths = {file.path for file in instructions.files} | {p for c in later for p in c.paths}
    names = {skill.name for skill in catalog.skills}
    return replace(
        today,
        host=replace(
            today.host,
            model=resident.sent.model,
            vocabulary=resident.family.vocabulary,
            source="log",
        ),
        system_tokens=system,
        system_parts=parts,
        instructions=instructions,
        catalog=catalog,
        tools=tools,
        later=later,
        joined_files=tuple(_files(joined, today)),
        left_out=tuple(
            item
            for item in today.left_out
            if item.state == "truncated"
            or not (item.path in paths or (item.name in names and item.state != "shadowed"))
        ),
        unknown=tuple(Unknown(what, _OLD_LOG) for what in resident.lacks),
        stock_tokens=stock + sum(tool.tokens for tool in tools.items if tool.stock),
    )


def hook_output(pieces: Iterable[Piece]) -> Iterator[Carried]:
    events: dict[str, int] = {}
    for piece in pieces:
        events[piece.hook] = events.get(piece.hook, 0) + piece.tokens
    for event, tokens in events.items():
        yield Carried("hook", tokens, False, name=f"{event} hook".strip())


def server_names(today: Context) -> dict[str, str]:
    """Maps a server's name as spelt in its tools' names to its name in the config."""
    return {identifier(server.name): server.name for server in today.tools.servers}


def tools_of(resident: Resident, today: Context) -> Tools:
    """The request's tools. A deferred tool that was loaded costs both its name and its schema."""
    known, spelt = {tool.name: tool for tool in today.tools.items}, server_names(today)
    items = {tool.name: tool for tool in resident.shape.tools}
    for entry in resident.listed("deferred_tools_delta"):
        name, size = entry.name, byte_size(entry.text)
        schema = known[name].on_demand_tokens if name in known else 0
        tool = items.get(name, Tool(name, 0, 0, f"deferred:{name}", on_demand_tokens=schema))
        items[name] = replace(tool, tokens=tool.tokens + entry.tokens, bytes=tool.bytes + size)
    for name, tool in items.items():
        server, off = server_of(name), known[name].off if name in known else None
        owner = spelt.get(server, server) if server else None
        items[name] = replace(tool, server=owner, stock=server is None, off=off)

    own = {tool.server: 0 for tool in items.values() if tool.server}
    for entry in resident.listed("mcp_instructions_delta"):
        own[spelt.get(identifier(entry.name), identifier(entry.name))] = entry.tokens
    configured = {server.name: server for server in today.tools.servers}
    servers = tuple(
        replace(
            configured.get(name, Server(name, None)),
            listing=_LOGGED,
            saves_tokens=tokens + sum(t.tokens for t in items.values() if t.server == name),
            own_tokens=tokens,
        )
        for name, tokens in own.items()
    )
    total = sum(tool.tokens for tool in items.values()) + sum(own.values())
    return Tools(tuple(items.values()), servers, total)


def catalog_of(resident: Resident, today: Context) -> Catalog:
    known, skills = {skill.name: skill for skill in today.catalog.skills}, list[Skill]()
    for entry in resident.listed("skill_listing"):
        text = " ".join(entry.text.partition(": ")[2].split())
        tokens = entry.tokens, count(text, resident.family.vocabulary)
        now = known.get(entry.name)
        if now and not now.stock:
            edited = now.tokens != entry.tokens
            changes = {"description": text, "sent": text, "clipped": False} if edited else {}
            skills.append(replace(now, tokens=tokens[0], description_tokens=tokens[1], **changes))
        elif now or entry.name in resident.family.skills:
            skills.append(Skill(entry.name, BUILT_IN, "", "", *tokens, stock=True))
        else:
            skills.append(Skill(entry.name, _NOT_ON_DISK, text, text, *tokens))
    pieces = resident.of_kind("skill_listing")
    return Catalog(tuple(skills), sum(p.bytes for p in pieces), sum(p.tokens for p in pieces))


def _is_file(attached: Attached) -> bool:
    return attached.kind in ("instructions", "nested_memory")


def _files(pieces: Sequence[Piece], today: Context) -> Iterator[InstructionFile]:
    """The logged instruction files. An unchanged one gets its text from disk, for line numbers."""
    known = {file.path: file for file in today.instructions.files}
    for entry in (entry for piece in pieces for entry in piece.entries):
        path, text, size = entry.name, entry.text, byte_size(entry.text)
        if (now := known.get(path)) and now.sent == text.strip():
            yield replace(now, tokens=entry.tokens)
        else:
            real = os.path.realpath(path) if "\0" not in path else path
            scope = _SCOPES.get(entry.origin, "global")
            yield InstructionFile(
                path,
                real,
                scope,
                text=text,
                sent=text,
                bytes=size,
                sent_bytes=size,
                tokens=entry.tokens,
            )
