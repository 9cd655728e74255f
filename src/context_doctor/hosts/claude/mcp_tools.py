"""What Claude Code makes of the tools and instructions that an MCP server lists."""

import re

from msgspec.structs import replace

from context_doctor.core.model import Loss, LossKind, Phrase, Withheld
from context_doctor.core.tokens import byte_size, count
from context_doctor.hosts.claude.config_file import Json, table
from context_doctor.hosts.claude.servers import Servers
from context_doctor.hosts.claude.settings import Settings
from context_doctor.hosts.shared.javascript import clip, length
from context_doctor.hosts.shared.mcp import Listing
from context_doctor.hosts.shared.servers import NOT_FOR_THE_MODEL, Priced, price_tool
from context_doctor.hosts.shared.understood import read_understood

_MAX_TEXT, _CUT_MARK = 4_096, "… [truncated]"
_MAX_NAME = 128
_PROPERTY = r"[a-zA-Z0-9_.-]{1,64}"


class McpPricer:
    """Prices each server's listing, and collects what it notices on the way."""

    def __init__(self, settings: Settings, servers: Servers) -> None:
        self._settings, self._servers = settings, servers
        self.deferrable: set[str] = set()  # The tools that tool search would defer.
        self.losses: list[Loss] = []
        self.withheld: list[Withheld] = []
        self.not_modelled: list[str] = []
        self.rewritten: dict[str, str] = {}  # Tool to note, where only its schema is in doubt.

    def price(self, server: str, listing: Listing) -> Priced:
        """Price a server's tools with every schema sent. `defer` adjusts that for tool search."""
        prefix, vocabulary, tools = f"mcp__{identifier(server)}", self._settings.vocabulary, []
        for listed in listing.tools:
            name, meta = f"{prefix}__{identifier(listed['name'])}", table(listed, "_meta")
            visibility = table(meta, "ui").get("visibility")
            if self._settings.denies(prefix, name):
                self.withheld.append(self._settings.denial("tool", name, prefix, name))
                continue
            if type(visibility) is list and "model" not in visibility:
                self.withheld.append(Withheld("tool", name, "hidden", NOT_FOR_THE_MODEL))
                continue
            if not self._is_accepted(server, name, listed["inputSchema"]):
                continue
            what = Phrase(f"the description of {name}", f"{name} 的描述")
            description = self._clipped(server, listed.get("description") or "", what)
            definition = {
                "name": name,
                "description": description,
                "input_schema": listed["inputSchema"],
            }
            tools.append(price_tool(definition, name, server, vocabulary))
            if not (
                server in self._servers.always_loaded or meta.get("anthropic/alwaysLoad") is True
            ):
                self.deferrable.add(name)
            own_keys = (key for key in meta if key.startswith("anthropic/"))
            known = read_understood(__file__)["toolMeta"]
            self.not_modelled += (f"_meta.{key}" for key in own_keys if key not in known)
        what = Phrase(f"the instructions of {server}", f"{server} 的说明")
        text = self._clipped(server, listing.instructions, what).replace("<", "&lt;")
        return Priced(tools, count(f"## {server}\n{text}\n\n", vocabulary) if text else 0)

    def _is_accepted(self, server: str, name: str, schema: Json) -> bool:
        if len(name) > _MAX_NAME:
            cause = Phrase(
                f"its name is over {_MAX_NAME} characters", f"名称超过 {_MAX_NAME} 个字符"
            )
        elif schema.get("type") != "object":
            cause = Phrase('its schema\'s type is not "object"', '其 schema 的 type 不是 "object"')
        elif not all(re.fullmatch(_PROPERTY, key) for key in table(schema, "properties")):
            cause = Phrase("the API would refuse a parameter's name", "API 会拒绝它的某个参数名")
            self.not_modelled.append(f"{name}.inputSchema")  # The request gains a notice about it.
        else:
            if schema.keys() & {"anyOf", "oneOf", "allOf"}:
                self.rewritten[name] = f"{name}.inputSchema"
            return True
        text = Phrase(
            f"Claude Code drops the tool {name}: {cause.en}. Correct the server.",
            f"Claude Code 会丢弃工具 {name}：{cause.zh}。请修正该服务器。",
        )
        self._report("dropped-server", server, name, text)
        return False

    def _clipped(self, server: str, text: str, what: Phrase) -> str:
        if (size := length(text)) <= _MAX_TEXT:
            return text
        message = Phrase(
            f"Claude Code sends only the first {_MAX_TEXT:,} of the {size:,} characters in "
            f"{what.en}. Shorten the text, or put what matters first.",
            f"{what.zh}有 {size:,} 个字符，Claude Code 只发送前 {_MAX_TEXT:,} 个。"
            "请精简，或把要点放在前面。",
        )
        self._report("cut-server-text", server, what.en, message)
        return clip(text, _MAX_TEXT, "") + _CUT_MARK

    def _report(self, kind: LossKind, server: str, subject: str, text: Phrase) -> None:
        entry = self._servers.configured.get(server)  # None for one that only --tools names.
        path, line = (entry.path, entry.line) if entry else (None, None)
        self.losses.append(Loss(kind, text, path, line, subject))

    def defer(self, priced: Priced) -> Priced:
        """Reprice the tools for tool search, under which a deferred tool costs only its name."""
        tools = list(priced.tools)
        for at, tool in enumerate(tools):
            if tool.name in self.deferrable:
                line = f"{tool.name}\n"
                tokens = count(line, self._settings.vocabulary)
                tools[at] = replace(
                    tool, tokens=tokens, bytes=byte_size(line), on_demand_tokens=tool.tokens
                )
                self.rewritten.pop(tool.name, None)
        return priced._replace(tools=tools)


def identifier(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name, flags=re.ASCII)
