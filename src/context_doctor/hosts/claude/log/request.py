"""A session's last request for `--session`, and a recent first request to check a prediction."""

import os
from collections.abc import Sequence

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context, Phrase
from context_doctor.hosts.claude.log.observe import observe
from context_doctor.hosts.claude.log.pieces import Pricer
from context_doctor.hosts.claude.log.records import read
from context_doctor.hosts.claude.log.resident import Resident
from context_doctor.hosts.claude.log.thread import Thread
from context_doctor.hosts.claude.log.today import Today
from context_doctor.hosts.interface import Opening, Setup
from context_doctor.hosts.shared.logs import skipped_part

NO_REQUEST = Phrase(
    "not a Claude Code session log with a request", "不是含有请求的 Claude Code 会话日志"
)
_MAX_LOGS, _HEAD_BYTES = 8, 2 << 20
# Estimates of a text's parts do not add up exactly, and the git status differs between sessions.
_SAME_SHARE = 0.02


def last_request(log: str, cwd: str, setup: Setup) -> Context:
    records, thread = read(log), Thread()
    for record in records:
        if not thread.is_foreign(record):
            thread.feed(record)
    if not (thread.sent and thread.reply):
        raise InputError(NO_REQUEST, log)
    started = thread.first.cwd if thread.first else ""
    today = Today(setup).at(started if os.path.isdir(started) else cwd)
    context, usage = observe(Resident(thread.sent, Pricer()), today), thread.reply.said.usage
    damage = (skipped_part(problem, "Claude Code") for problem in records.problems)
    return replace(
        context,
        host=replace(context.host, version=thread.reply.version),
        unknown=(*context.unknown, *damage),
        billed_tokens=(usage and usage.hit + usage.miss) or None,
    )


def newest_opening(logs: Sequence[str], predicted: Context, since: float) -> Opening | None:
    for log in logs[:_MAX_LOGS]:
        try:
            if os.stat(log).st_mtime <= since:
                return None
            thread = _head(log)
        except (OSError, InputError):
            continue
        first, sent = thread.first, thread.sent
        if not (first and sent and sent.shape) or first.time / 1000 <= since:
            continue
        if first.cwd == predicted.cwd and sent.model == predicted.host.model:
            return Opening(first.time / 1000, _own_part(Resident(sent, Pricer()), predicted))
    return None


def _head(log: str) -> Thread:
    """Replay the log up to its first reply.

    A fork gives no request, as it opens with its parent's.
    """
    records, thread = read(log), Thread()
    for record in records:
        if record.request_session_id or records.offset > _HEAD_BYTES:
            break
        thread.feed(record)
        if thread.sent:
            break
    return thread


def _own_part(resident: Resident, predicted: Context) -> Context:
    """`predicted`, with Claude Code's own text and the hooks' output taken from the log."""
    sent = observe(resident, predicted)
    hooks = tuple(block for block in sent.later if block.kind == "hook")
    own = [tool for tool in sent.tools.items if tool.stock]
    custom = sum(e.tokens for e in resident.listed("agent_listing_delta") if not e.origin)
    agents = (p.tokens for p in predicted.system_parts if (p.path or "").endswith("agents"))
    # A sub-agent may have been edited since, and the prediction counts the servers' heading.
    heading = resident.of_kind("mcp_instructions_delta")
    drift = sum(agents) - custom - sum(p.tokens - sum(e.tokens for e in p.entries) for p in heading)
    stock = sent.stock_tokens + drift
    same_tools = {t.name for t in own} == {t.name for t in predicted.tools.items if t.stock}
    if same_tools and abs(stock - predicted.stock_tokens) <= stock * _SAME_SHARE:
        return replace(predicted, later=hooks)
    served = [tool for tool in predicted.tools.items if not tool.stock]
    tokens = sum(tool.tokens for tool in (*own, *served))
    tokens += sum(server.own_tokens for server in predicted.tools.servers)
    built_in = tuple(skill for skill in sent.catalog.skills if skill.stock)
    gone = sum(skill.tokens for skill in sent.catalog.skills if not skill.stock)
    return replace(
        predicted,
        system_tokens=sent.system_tokens + drift,
        tools=replace(predicted.tools, items=(*own, *served), tokens=tokens),
        catalog=replace(
            sent.catalog, skills=built_in, block_tokens=sent.catalog.block_tokens - gone
        ),
        later=hooks,
        stock_tokens=stock,
    )
