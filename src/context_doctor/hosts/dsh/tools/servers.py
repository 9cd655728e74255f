"""The MCP servers of a profile, and what each one adds to the request."""

import re
import time
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Loss, Phrase, Unknown, Value
from context_doctor.core.tokens import byte_size
from context_doctor.hosts.dsh.config import Profile, Row, Script
from context_doctor.hosts.dsh.config.profile import MCP_CLIENT, bad_row, convert_config
from context_doctor.hosts.dsh.config.unknowns import scripted
from context_doctor.hosts.dsh.stock import Section
from context_doctor.hosts.dsh.tools.draft import SERVER_HEADING, Placed, server_section
from context_doctor.hosts.dsh.tools.on_demand.setting import matcher, patterns_of
from context_doctor.hosts.dsh.tools.prompt import Prompt, prompt_of
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.javascript import SPACE
from context_doctor.hosts.shared.mcp import Listing, ServerSpec, learn, server_name, unlisted

MAX_SERVERS = 256

_NAME = "[A-Za-z0-9_-]{1,32}"
_MAX_INSTRUCTION_BYTES = 32_768
_WITHHELD = "(?i)KEY|PASSWORD|SECRET|TOKEN|^DSH_"  # The variables that the host gives no server.


class Offer(Value, frozen=True):
    """The tools and instructions that one server adds. `origin` is None if they are not known."""

    origin: Phrase | None = None
    tools: tuple[Placed, ...] = ()
    sections: tuple[Section, ...] = ()
    refused: bool = False  # `origin` says why.


class Sources(Value, frozen=True, eq=False):  # Hashed by identity, so it can key a cache.
    offers: dict[str, Offer]
    unknown: tuple[Unknown, ...]
    losses: tuple[Loss, ...] = ()


class _Connection(Value, frozen=True):
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}  # noqa: RUF012 (msgspec copies the default)
    cwd: str = ""
    url: str | None = None
    headers: dict[str, str] = {}  # noqa: RUF012


@lru_cache(maxsize=8)
def server_rows(profile: Profile) -> dict[str, Row]:
    """The MCP servers' rows, by name. DSH refuses a second row of the same name."""
    rows: dict[str, Row] = {}
    for row in profile.rows:
        if row.kind == MCP_CLIENT and isinstance(name := _name_of(profile, row), str):
            rows.setdefault(name, row)
            if len(rows) > MAX_SERVERS:
                raise bad_row(
                    row,
                    f"over the limit of {MAX_SERVERS} MCP servers",
                    f"MCP 服务器超过 {MAX_SERVERS} 个的上限",
                )
    return rows


def learn_servers(profile: Profile, setup: Setup) -> Sources:
    """Each server's tools: from `--tools`, else `--probe-mcp`, else the newest log with them."""
    rows, unknown, losses = server_rows(profile), [], []
    for row in (row for row in profile.rows if row.kind == MCP_CLIENT):
        if not isinstance(name := _name_of(profile, row), str):
            unknown.append(scripted(row, "serverName"))
        elif rows[name] is not row:
            losses.append(_duplicate(row, name))
    if not rows and not setup.tools_files:
        return Sources({}, tuple(unknown))
    for path in setup.tools_files:
        if not re.fullmatch(_NAME, server_name(path)):
            cause = Phrase(
                f"its stem names the server, so it must match {_NAME}",
                f"文件名会用作服务器名，因此必须匹配 {_NAME}",
            )
            raise InputError(cause, path)
    specs = []
    wanted = [name for name in rows if setup.probe and setup.probe.wants(name)]
    for name in wanted:
        if (to := _connection(profile, rows[name])) is None:
            continue
        env = {k: v for k, v in setup.environ.items() if not re.search(_WITHHELD, k)} | to.env
        specs.append(
            ServerSpec(
                name,
                to.command,
                to.args,
                env=env,
                cwd=to.cwd or None,
                url=to.url,
                headers=to.headers,
            )
        )
    off = {server.name for server in profile.servers_turned_off} - rows.keys()
    listings, failures = learn(setup, specs, off)
    prompt = prompt_of(profile)
    offers = {name: _listed(prompt, name, rows.get(name), it) for name, it in listings.items()}
    unasked = rows.keys() - offers.keys() - {spec.name for spec in specs}
    if unasked:
        offers |= _logged(prompt, unasked)
    for name in sorted(unasked - offers.keys()):
        cause = Phrase("a !!js value in its row cannot be read", "无法读取其配置行中的 !!js 值")
        unknown.append(unlisted(name, cause if name in wanted else None))
    for name, offer in offers.items():
        if offer.refused and (why := offer.origin):
            text = Phrase(f"MCP server {name}: {why.en}.", f"MCP 服务器 {name}：{why.zh}。")
            loss = Loss("dropped-server", text, subject=name)
            losses.append(rows[name].loss(loss.kind, text, name) if name in rows else loss)
    return Sources(dict.fromkeys(rows, Offer()) | offers, (*unknown, *failures), tuple(losses))


def _name_of(profile: Profile, row: Row) -> Any:
    config = profile.resolve(row)
    return config.get("serverName", config.get("config"))


def _duplicate(row: Row, name: str) -> Loss:
    text = Phrase(
        f"An earlier row has the serverName {name}, so DSH refuses this one. Rename or remove it.",
        f"前面的配置行已使用 serverName {name}，DSH 会拒绝此行。请改名或删除。",
    )
    return row.loss("dropped-server", text)


def _connection(profile: Profile, row: Row) -> _Connection | None:
    """How to reach the server. None if a part is JavaScript, which we cannot evaluate."""
    config = profile.resolve(row)
    stdio = config.get("transport") == "stdio"
    keys = ("command", "args", "env", "cwd") if stdio else ("url", "headers")
    used = {key: config[key] for key in keys if key in config}
    if keys[0] not in used or _has_script(used):
        return None
    return convert_config(row, used, _Connection)


def _has_script(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_script, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Script)


def _listed(prompt: Prompt, name: str, row: Row | None, listing: Listing) -> Offer:
    from context_doctor.hosts.dsh.tools.wire import invalid_key, result_schema, wire_schema

    profile, sections = prompt.profile, []
    if (instructions := listing.instructions.rstrip(SPACE)) and profile.line != "0.1.5":
        text = f"{SERVER_HEADING}{name}\n\n{instructions}"
        limit = row and profile.resolve(row).get("maxInstructionBytes")
        if byte_size(text) > (limit if isinstance(limit, int) else _MAX_INSTRUCTION_BYTES):
            return _refused("its instructions pass maxInstructionBytes", "说明文字过长")
        sections.append(server_section(name, text))
    for tool in listing.tools:
        if key := invalid_key(tool):
            return _refused(f"{key} of {tool['name']} is invalid", f"{tool['name']} 的 {key} 无效")
    placed = (
        prompt.place(wire_schema(name, tool), prompt.code and result_schema(tool))
        for tool in listing.tools
    )
    tools = tuple(item._replace(tool=replace(item.tool, server=name)) for item in placed)
    return Offer(listing.origin, tools, tuple(sections))


def _refused(en: str, zh: str) -> Offer:
    why = Phrase(f"DSH sends none of its tools: {en}", f"DSH 不会发送它的任何工具：{zh}")
    return Offer(why, refused=True)


def _logged(prompt: Prompt, wanted: set[str]) -> dict[str, Offer]:
    """The servers' tools from recent logs of the same mode, native or code.

    A log has only the names of tools that were on demand. Older logs may have their sizes.
    """
    from context_doctor.hosts.dsh.tools.logged import recent_requests
    from context_doctor.hosts.dsh.tools.on_demand.index import listed_in
    from context_doctor.hosts.dsh.tools.on_demand.listed import sized, unsized, with_waiting
    from context_doctor.hosts.dsh.tools.sent import dissect

    profile, offers = prompt.profile, dict[str, Offer]()
    lacking = set(wanted)
    for logged in recent_requests(profile.log_folder, profile.line):
        names = " ".join(str(tool.get("name")) for tool in logged.header.tools) + logged.system
        listed = listed_in(logged.header.tools)
        if not listed and not any(f"mcp__{name}__" in names for name in lacking):
            continue
        draft = dissect(
            profile.line,
            profile.model,
            logged.system,
            logged.header.tools,
            configured=server_rows(profile),
            suffixes=prompt.suffixes,
        )
        draft = with_waiting(draft, unsized(listed), profile.line, server_rows(profile))
        day = time.strftime("%Y-%m-%d", time.localtime(logged.time / 1000))
        origin = Phrase(f"from a session of {day}", f"来自 {day} 的会话")
        for name in sorted(lacking):
            tools = tuple(item for item in draft.tools if item.tool.server == name)
            sections = tuple(s for s in draft.sections if s.name == f"mcp:{name}")
            if tools and (tools[0].closing is None) == prompt.code:
                newest = offers.get(name) or Offer(origin, tools, sections)
                offers[name] = replace(newest, tools=tuple(sized(newest.tools, tools)))
                if all(item.tool.tokens for item in offers[name].tools):
                    lacking.remove(name)
        if not lacking:
            break
    on_demand = matcher(patterns_of(profile))
    return {
        name: offer
        for name, offer in offers.items()
        if all(item.tool.tokens or on_demand(item.tool.name) for item in offer.tools)
    }
