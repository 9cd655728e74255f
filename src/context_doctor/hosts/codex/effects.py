"""How settings change Codex's own prompt and tools, from their recorded effects."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from context_doctor.core.json_text import json_text
from context_doctor.hosts.codex.config import Table, value_at
from context_doctor.hosts.codex.models import Choice
from context_doctor.hosts.codex.stock import Effect, stock
from context_doctor.hosts.shared.stock import Size

PROFILES = {
    ":read-only": "read-only",
    ":workspace": "workspace-write",
    ":danger-full-access": "danger-full-access",
}


def sandbox(table: Table, trust: str | None) -> str:
    """The sandbox mode. A project with any trust entry is writable by default."""
    default = "workspace-write" if trust else "read-only"
    return PROFILES.get(table.get("default_permissions", "")) or table.get("sandbox_mode", default)


def approval(table: Table, trust: str | None) -> str:
    policy: Any = table.get("approval_policy", "untrusted" if trust == "untrusted" else "")
    if isinstance(policy, dict):
        return "granular"
    if policy in ("never", "untrusted"):
        return str(policy)
    return "on-request" if table.get("approvals_reviewer", "user") == "user" else "auto-review"


def writable_roots(table: Table, trust: str | None) -> list[str]:
    roots = value_at(table, "sandbox_workspace_write.writable_roots") or ()
    return (
        list(dict.fromkeys(map(str, roots))) if sandbox(table, trust) == "workspace-write" else []
    )


def active_effects(
    table: Table, choice: Choice, trust: str | None, *, own_prompt: bool
) -> Iterator[Effect]:
    for name in (sandbox(table, trust), approval(table, trust)):
        yield stock().effects.get(name, Effect())
    for setting, effect in stock().families[choice.model.family].items():
        key, _, wanted = setting.partition("=")
        value = value_at(table, key) if choice.has_shell or key != "features.shell_tool" else False
        if isinstance(value, bool | str) and json_text(value) == wanted:
            # The text about planning is part of the base prompt.
            yield replace(effect, prompt=0) if own_prompt and "update_plan" in key else effect


def changed_tools(tools: Mapping[str, Size], effects: Iterable[Effect]) -> dict[str, Size]:
    sizes = dict(tools)
    for effect in effects:
        for name, change in effect.tools.items():
            before = sizes.get(name, Size(0, 0))
            sizes[name] = Size(before.bytes + change.bytes, before.tokens + change.tokens)
    return {name: size for name, size in sizes.items() if min(size) > 0}
