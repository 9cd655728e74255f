"""Start MCP servers and ask them for their tools, with the official SDK."""

import json
import logging
import os
import subprocess
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import Any

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.hosts.shared.mcp.listing import Json, Listing, ServerSpec, fault_in

try:
    import anyio
    import httpx2
    from mcp import Client, MCPError, StdioServerParameters, stdio_client
    from mcp.client.sse import sse_client
    from mcp.client.streamable_http import streamable_http_client
    from mcp.types import CONNECTION_CLOSED
    from pydantic import ValidationError
except ImportError:
    raise InputError(
        Phrase(
            "a probe needs the extra mcp: reinstall from a clone, with '.[mcp]' in place of '.'",
            "探测需要可选依赖 mcp：请在克隆的仓库中重新安装，把 '.' 换成 '.[mcp]'",
        )
    ) from None

SECONDS = 30.0
MAX_PAGES = 200
AT_ONCE = 16
_PROBED = Phrase("probed just now", "刚刚探测")
_NEEDS_LOGIN = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)


def probe(specs: Sequence[ServerSpec], seconds: float = SECONDS) -> dict[str, Listing | Phrase]:
    """Each server's listing, or why it gave none."""
    answers: dict[str, Listing | Phrase] = {}

    async def ask(spec: ServerSpec, turn: anyio.CapacityLimiter) -> None:
        asking = _Asking(spec)
        try:
            async with turn:
                with anyio.fail_after(seconds):
                    await asking.run()
        except Exception as error:  # Whatever one server does, the others are still asked.
            asking.answer = asking.answer or _cause(error, asking.status, seconds)
        if asking.answer:
            answers[spec.name] = asking.answer

    async def ask_all() -> None:
        turn = anyio.CapacityLimiter(AT_ONCE)
        async with anyio.create_task_group() as group:
            for spec in specs:
                group.start_soon(ask, spec, turn)

    # The SDK logs URLs and servers' output, and either can hold a credential.
    before = logging.root.manager.disable
    logging.disable()
    try:
        anyio.run(ask_all)
    finally:
        logging.disable(before)
    return {spec.name: answers[spec.name] for spec in specs}


class _HeadersError(Exception):
    """The command that should print a server's headers did not."""


class _Asking:
    """One server's probe. Its answer stands even if closing the connection then fails."""

    def __init__(self, spec: ServerSpec) -> None:
        self._spec = spec
        self.answer: Listing | Phrase | None = None
        self.status: int | None = None  # Of a refused HTTP request: the SDK does not pass it on.

    async def run(self) -> None:
        """Ask for the tools.

        `initialize` comes first, as some older servers exit on `server/discover`.
        """
        try:
            await self._ask("legacy")
        except Exception as error:
            refused = (
                isinstance(first := _first(error), MCPError) and first.code != CONNECTION_CLOSED
            )
            if self.answer or not refused or self.status in _NEEDS_LOGIN:
                raise
            await self._ask("auto")

    async def _ask(self, mode: str) -> None:
        async with self._transport() as transport, Client(transport, mode=mode) as client:
            self.answer = await _list(client, self._spec)

    @asynccontextmanager
    async def _transport(self) -> AsyncIterator[Any]:
        spec = self._spec
        if spec.command is not None:
            server = StdioServerParameters(
                command=spec.command, args=list(spec.args), env=spec.env, cwd=spec.cwd
            )
            with open(os.devnull, "w") as nowhere:
                yield stdio_client(server, errlog=nowhere)
            return
        headers, hooks = spec.headers | await _printed_headers(spec), {"response": [self._note]}
        http = httpx2.AsyncClient(headers=headers, timeout=None, event_hooks=hooks)
        if spec.sse:
            yield sse_client(spec.url or "", httpx_client_factory=lambda *_, **__: http)
            return
        async with http:
            yield streamable_http_client(spec.url or "", http_client=http)

    async def _note(self, response: httpx2.Response) -> None:
        # Over the newer transport, a server is free to refuse anything but a POST.
        if self._spec.sse or response.request.method == "POST":
            self.status = response.status_code if response.is_error else None


async def _printed_headers(spec: ServerSpec) -> dict[str, str]:
    if not spec.headers_command:
        return {}
    try:
        done = await anyio.run_process(
            spec.headers_command, stdin=subprocess.DEVNULL, cwd=spec.cwd, env=spec.env
        )
        return {name: str(value) for name, value in json.loads(done.stdout).items()}
    except (subprocess.CalledProcessError, ValueError, AttributeError):
        raise _HeadersError from None


async def _list(client: Client, spec: ServerSpec) -> Listing | Phrase:
    tools: list[Json] = []
    cursor = None
    for _ in range(MAX_PAGES if client.server_capabilities.tools else 0):
        try:
            page = await client.list_tools(cursor=cursor)
        except ValidationError as error:
            if spec.drops_invalid_list and (field := _invalid_field(error)):
                return Listing((), _PROBED, invalid_field=field)
            raise
        tools += [tool.model_dump(by_alias=True, exclude_unset=True) for tool in page.tools]
        if page.next_cursor is None or not (page.next_cursor or spec.follows_empty_cursor):
            break
        if page.next_cursor == cursor:
            return Phrase("its list repeats a nextCursor", "工具列表重复返回同一个 nextCursor")
        cursor = page.next_cursor
    else:
        if cursor is not None:
            return Phrase(f"its list has over {MAX_PAGES} pages", f"工具列表超过 {MAX_PAGES} 页")
    has_resources = client.server_capabilities.resources is not None
    listing = Listing(tuple(tools), _PROBED, client.instructions or "", has_resources=has_resources)
    return fault_in(tools) or listing


def _invalid_field(error: ValidationError) -> str | None:
    """The field that the SDK rejected. It checks more than a host may, such as schemas' insides."""
    for fault in error.errors():
        match fault["loc"]:
            case ("tools", _, ("annotations" | "icons") as field, *_) | ("tools", _, field):
                if field != "execution":
                    return str(field)
    return None


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _cause(raised: Exception, status: int | None, seconds: float) -> Phrase:
    """Why a probe failed, in our own words: an error's text may quote a URL, a header or output."""
    if status in _NEEDS_LOGIN:
        return Phrase(
            f"it needs a login or other credentials (HTTP {status})",
            f"它需要登录或其他凭据（HTTP {status}）",
        )
    if status:
        return Phrase(f"it answered with HTTP {status}", f"它返回了 HTTP {status}")
    match error := _first(raised):
        case TimeoutError():
            return Phrase(f"no answer within {seconds:g} s", f"{seconds:g} 秒内没有应答")
        case OSError():
            reason = os.strerror(error.errno) if error.errno else type(error).__name__
            return Phrase(f"it could not be started ({reason})", f"无法启动（{reason}）")
        case _HeadersError():
            return Phrase(
                "the command for its headers failed or printed no JSON object",
                "生成请求头的命令运行失败，或未输出 JSON 对象",
            )
        case httpx2.LocalProtocolError() | httpx2.UnsupportedProtocol() | httpx2.InvalidURL():
            return Phrase("its URL or one of its headers is not valid", "其 URL 或某个请求头无效")
        case httpx2.TransportError():
            return Phrase("its address could not be reached", "无法连接其地址")
        case ValueError():
            return Phrase("its answer is not a valid tool list", "返回的不是有效的工具列表")
        case MCPError() if error.code != CONNECTION_CLOSED:
            return Phrase(f"it answered with error {error.code}", f"它返回了错误 {error.code}")
    return Phrase("it exited or closed the connection", "它已退出或关闭了连接")
