"""Turns `--probe-mcp` and `--probe-server` into a `Probe`, for the audit and the comparison."""

from collections.abc import Callable, Iterable

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context, Language, Phrase
from context_doctor.hosts.interface import Probe


def probe_request(
    cwd: str,
    *,
    approved: bool,
    named: str | Iterable[str],
    on_probe: Callable[[str], object] | None,
    lang: Language,
) -> Probe | None:
    names = frozenset([named] if isinstance(named, str) else named)
    if not approved and not names:
        return None
    return Probe(cwd, approved, names, lambda line: on_probe and on_probe(line.say(lang)))


def require_named_servers(probe: Probe | None, contexts: Iterable[Context]) -> None:
    known = {server.name for context in contexts for server in context.tools.servers}
    if probe and (missing := ", ".join(sorted(probe.named - known))):
        choices = ", ".join(sorted(known))
        raise InputError(
            Phrase(
                f"--probe-server: no enabled MCP server is named {missing} "
                f"(enabled here: {choices or 'none'})",
                f"--probe-server：没有名为 {missing} 的已启用 MCP 服务器"
                f"（此处已启用：{choices or '无'}）",
            )
        )
