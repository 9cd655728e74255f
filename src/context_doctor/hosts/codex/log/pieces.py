"""Classifies each text in a message. Newer logs give its kind; in older ones its first words do."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from context_doctor.hosts.codex.log.records import Payload

Kind = Literal[
    "base",  # The model's base prompt.
    "system",  # Any other text of Codex's own, or from its config.
    "model-switch",  # The next model's base prompt, sent beside the first one's.
    "instructions",
    "catalog",
    "deferred",  # The list of tool namespaces that are loaded on demand.
    "tools",  # Definitions, as JSON.
    "tool-update",  # Says that tools were removed or redefined.
    "hook",
    "user",
    "reply",
    "skill",
    "summary",
    "note",
]

_LABELS: dict[str, Kind] = {
    "model.base_instructions": "base",
    "tools.deferred_namespaces": "deferred",
    "tools.removed_definition": "tool-update",
    "tools.incremental_update": "tool-update",
    "hooks.additional_context": "hook",
    "compaction.summary": "summary",
}
_OPENINGS: dict[str, Kind] = {
    "# AGENTS.md instructions": "instructions",
    "<user_instructions>": "instructions",
    "<skills_instructions>": "catalog",
    "<tools>\n": "deferred",
    "<model_switch>": "model-switch",
    "<environment_context>": "system",
    "<skill>\n<name>": "skill",
    "<turn_aborted>": "note",
    "<subagent_notification>": "note",
    "<user_shell_command>": "user",
    "Another language model started to solve": "summary",
}
_KNOWN_OPENINGS = tuple(_OPENINGS)


class Piece(NamedTuple):
    kind: Kind
    text: str


def pieces_of(message: Payload) -> Iterator[Piece]:
    labels = (message.kinds and message.kinds.content_item_kinds) or []
    for at, part in enumerate(message.content or ()):
        if part.text:
            yield Piece(
                _kind(message, labels[at] if at < len(labels) else "", part.text), part.text
            )


def _kind(message: Payload, label: str, text: str) -> Kind:
    if message.role == "assistant":
        return "reply"
    if message.type == "agent_message":  # From a subagent, or a subagent's task.
        return "note"
    if label.startswith("user."):
        return "user"
    if label in _LABELS:
        return _LABELS[label]
    if text.startswith(_KNOWN_OPENINGS):
        return next(kind for start, kind in _OPENINGS.items() if text.startswith(start))
    return "user" if message.role == "user" and label in ("", "unknown") else "system"
