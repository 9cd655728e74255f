"""Tool calls: their names, and the shell commands and skill files in them."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from context_doctor.hosts.codex.log.records import Action, Payload
from context_doctor.hosts.codex.tools import identifier

_SKILL_FILE = re.compile(r"SKILL\.md(?<=[\\/].{8})")  # A search for plain text first is faster.
_FOLDER_CHARACTERS = 255


def tool_name(namespace: str | None, name: str) -> str:
    if namespace in (None, "", "functions"):
        return name
    if namespace.startswith("mcp__"):
        return f"{namespace.removesuffix('__')}__{name.lstrip('_')}"
    return f"{namespace}.{name}"


def called_tool(call: Payload) -> str:
    """The called tool's name.

    For a provider's tool, such as `web_search`, the item's type gives it.
    """
    return tool_name(call.namespace, call.name or call.type.removesuffix("_call"))


def mcp_tool(action: Action) -> str:
    return f"mcp__{identifier(action.server or '')}__{identifier(action.tool or '')}"


def input_of(call: Payload) -> str:
    given = call.arguments or call.input or call.action or ""
    return given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)


def arguments_of(call: Payload) -> dict[str, Any]:
    try:
        arguments = json.loads(input_of(call))
    except (ValueError, RecursionError):  # A script, or a model's mistake.
        return {}
    return arguments if isinstance(arguments, dict) else {}


def action_of(event: Payload) -> Action | None:
    """The command or MCP call that an event reports, in either generation of the format."""
    if event.type == "item_completed" and event.item:
        return event.item if event.item.type in ("CommandExecution", "McpToolCall") else None
    if event.type == "mcp_tool_call_end" and (call := event.invocation):
        return Action(id=event.call_id or "", server=call.server, tool=call.tool)
    if event.type == "exec_command_end":
        steps = event.parsed_cmd
        return Action(
            id=event.call_id or "", command=event.command, cwd=event.cwd, parsed_cmd=steps
        )
    return None


def command_text(command: object) -> str:
    """The command, without the shell invocation around it."""
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    words = list(map(str, command))
    return words[-1] if words[-2:-1] in (["-lc"], ["-c"], ["-Command"]) else " ".join(words)


def files_read(action: Action) -> list[str]:
    cwd = unquote(action.cwd[7:]) if action.cwd and action.cwd[:7] == "file://" else action.cwd
    paths = (step.path for step in action.parsed_cmd or () if step.type == "read" and step.path)
    return [os.path.normpath(os.path.join(cwd or "", path)) for path in paths]


def skill_folders(text: str) -> Iterator[str]:
    """The folders of the skills that a command reads. That is how the model uses a skill."""
    for match in _SKILL_FILE.finditer(text):
        slash = match.start() - 1
        before = text[max(slash - _FOLDER_CHARACTERS, 0) : slash]
        yield before.rstrip("\\").replace("\\", "/").rpartition("/")[2]
