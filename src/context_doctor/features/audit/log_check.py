"""Check a prediction against a recent session, so that a host's change gives no wrong total."""

import os
import time
from contextlib import suppress

from msgspec.structs import replace

from context_doctor.core.deferral import LOAD_TOOLS
from context_doctor.core.model import Catalog, Context, Phrase, Skill, Unknown
from context_doctor.hosts.interface import Host, SessionLogs

_USED = Phrase(
    "Its figures are used for what the host and its plugins add. "
    "--session latest shows a whole request exactly.",
    "宿主及其插件的部分已改用该会话的数字。--session latest 可精确显示完整的请求。",
)
_NOT_USED = Phrase(
    "The total leaves that out. An audit without --tools or a probe uses the session's figures.",
    "总数不含这一差值。不带 --tools 且不探测时，审计会改用该会话的数字。",
)


def checked_against_log(predicted: Context, host: Host, logs: SessionLogs) -> Context:
    """The prediction, with the host's own part corrected from a recent log if that differs.

    Instructions and skill files stay as predicted: they may have been edited since.
    """
    opening = logs.opening(host, predicted, _last_change(predicted.config_files))
    if opening is None or _own_part(opening.sent) == _own_part(predicted):
        return predicted
    sent = opening.sent
    checked = replace(
        predicted,
        system_tokens=sent.system_tokens,
        system_parts=sent.system_parts,
        tools=sent.tools,
        catalog=_with_bundled_skills(predicted.catalog, sent.catalog),
        later=sent.later,
        plugin_texts=sent.plugin_texts,
        stock_tokens=sent.stock_tokens,
    )
    note = _difference(opening.time, checked.tokens - predicted.tokens)
    return replace(checked, unknown=(note, *predicted.unknown))


def marked_if_log_differs(asked: Context, host: Host, logs: SessionLogs) -> Context:
    """For a prediction with tool lists that no session had. `host` predicts without them."""
    plain = host.predict(asked.cwd)
    checked = checked_against_log(plain, host, logs)
    if checked is plain:
        return asked
    return replace(asked, unknown=(replace(checked.unknown[0], why=_NOT_USED), *asked.unknown))


def _last_change(files: tuple[str, ...]) -> float:
    times = [0.0]
    for path in files:
        with suppress(OSError):
            status = os.stat(path)
            times += status.st_mtime, status.st_ctime  # A restored file keeps its old mtime.
    return max(times)


def _own_part(context: Context) -> object:
    """What the host and its plugins add, apart from MCP servers and the user's files."""
    return (
        context.stock_tokens,
        context.system_parts,
        # The index in `load_tools` lists the servers' tools.
        {t.name: t.tokens for t in context.tools.items if not t.server and t.name != LOAD_TOOLS},
        {skill.name: skill.tokens for skill in _bundled(context.catalog)},
        context.later,
    )


def _bundled(catalog: Catalog) -> list[Skill]:
    return [skill for skill in catalog.skills if skill.origin.path is None]


def _with_bundled_skills(predicted: Catalog, sent: Catalog) -> Catalog:
    skills = {skill.name: skill for skill in _bundled(sent)}
    skills |= {skill.name: skill for skill in predicted.skills if skill.origin.path}
    if not skills:
        return Catalog()
    base = predicted if predicted.skills else sent
    wrapper = base.block_tokens - sum(skill.tokens for skill in base.skills)
    tokens = wrapper + sum(skill.tokens for skill in skills.values())
    ordered = tuple(skills[name] for name in sorted(skills))
    return Catalog(ordered, max(predicted.block_bytes, sent.block_bytes), tokens)


def _difference(when: float, tokens: int) -> Unknown:
    day = time.strftime("%Y-%m-%d", time.localtime(when))
    return Unknown(
        Phrase(
            f"The session of {day} differs from the prediction by {tokens:+,} tokens",
            f"{day} 的会话与预测相差 {tokens:+,} token",
        ),
        _USED,
        rough=True,
    )
