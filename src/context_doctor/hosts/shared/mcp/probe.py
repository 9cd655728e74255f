"""Start MCP servers and ask them for their tools, with the official SDK."""

import logging
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.hosts.shared.mcp.listing import Json, Listing, ServerSpec, fault_in

try:
    import anyio
    import httpx2
    from mcp import Client, StdioServerParameters, stdio_client
    from mcp.client.streamable_http import streamable_http_client
except ImportError:
    raise InputError(
        "--probe-mcp needs the extra mcp: install again from a clone, with '.[mcp]' in place of '.'"
    ) from None

SECONDS = 30.0
MAX_PAGES = 200
AT_ONCE = 16


def probe(specs: Sequence[ServerSpec], seconds: float = SECONDS) -> dict[str, Listing | Phrase]:
    """Each server's listing, or why it gave none."""
    answers: dict[str, Listing | Phrase] = {}

    async def ask(spec: ServerSpec, turn: anyio.CapacityLimiter) -> None:
        try:
            async with turn:
                with anyio.fail_after(seconds):
                    async with _connect(spec) as client:
                        answers[spec.name] = await _list(client)
        except Exception as error:  # Whatever one server does, the others are still asked.
            answers.setdefault(spec.name, _cause(error, seconds))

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


@asynccontextmanager
async def _connect(spec: ServerSpec) -> AsyncIterator[Client]:
    if spec.command is None:
        async with (
            httpx2.AsyncClient(headers=spec.headers, timeout=None) as http,
            Client(streamable_http_client(spec.url or "", http_client=http)) as client,
        ):
            yield client
        return
    server = StdioServerParameters(
        command=spec.command, args=list(spec.args), env=spec.env, cwd=spec.cwd
    )
    with open(os.devnull, "w") as nowhere:
        async with Client(stdio_client(server, errlog=nowhere)) as client:
            yield client


async def _list(client: Client) -> Listing | Phrase:
    tools: list[Json] = []
    cursor = None
    for _ in range(MAX_PAGES if client.server_capabilities.tools else 0):
        page = await client.list_tools(cursor=cursor)
        tools += [tool.model_dump(by_alias=True, exclude_unset=True) for tool in page.tools]
        if not (cursor := page.next_cursor):
            break
    else:
        if cursor:
            return Phrase(f"its list has over {MAX_PAGES} pages", f"工具列表超过 {MAX_PAGES} 页")
    origin = Phrase("probed just now", "刚刚探测")
    return fault_in(tools) or Listing(tuple(tools), origin, client.instructions or "")


def _cause(error: Any, seconds: float) -> Phrase:
    """Words of our own: an error's text can quote a URL, a header or the server's output."""
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return Phrase(f"no answer within {seconds:g} s", f"{seconds:g} 秒内没有应答")
    if isinstance(error, OSError):
        reason = os.strerror(error.errno) if error.errno else type(error).__name__
        return Phrase(f"it could not be started ({reason})", f"无法启动（{reason}）")
    if isinstance(error, httpx2.TransportError):
        return Phrase("its address could not be reached", "无法连接其地址")
    if isinstance(error, ValueError):
        return Phrase("its answer is not a valid tool list", "返回的不是有效的工具列表")
    return Phrase("it closed the connection or refused the request", "它关闭了连接或拒绝了请求")
