"""Codex's own estimate of a conversation, which it uses until a request is billed."""

from context_doctor.core.tokens import byte_size
from context_doctor.hosts.codex.log.calls import input_of
from context_doctor.hosts.codex.log.contents import estimated, output_text
from context_doctor.hosts.codex.log.pieces import pieces_of
from context_doctor.hosts.codex.log.records import Payload, Record

_ENCRYPTION_BYTES = 650


class Estimate:
    """Images are left out, so it can be too low, but not too high."""

    def __init__(self, header: Payload) -> None:
        self._base = (header.base_instructions and header.base_instructions.text) or ""
        self._turns: list[list[Payload]] = [[]]

    def feed(self, record: Record) -> None:
        payload = record.payload
        if record.type == "response_item":
            self._turns[-1].append(payload)
        elif record.type == "compacted":
            self._turns = [list(payload.replacement_history or ())]
        elif payload.type == "task_started":
            self._turns.append([])
        elif payload.type == "thread_rolled_back":
            del self._turns[max(len(self._turns) - payload.num_turns, 1) :]

    def tokens(self) -> int:
        items = [item for turn in self._turns for item in turn]
        has_base = any(piece.kind == "base" for item in items for piece in pieces_of(item))
        sizes = [0 if has_base else byte_size(self._base), *map(_bytes, items)]
        return sum(map(estimated, sizes))


def _bytes(item: Payload) -> int:
    if item.type in ("message", "agent_message"):
        return sum(byte_size(part.text or "") for part in item.content or ())
    if item.type in ("additional_tools", "tool_search_output"):
        return len(item.tools)
    if item.type.endswith("_call"):
        name = item.name + (item.namespace or "functions") if item.name else ""
        return byte_size(name + input_of(item))
    if item.type.endswith("_output"):
        return byte_size((item.call_id or "") + (item.name or "") + output_text(item))
    encoded = len(item.encrypted_content) - len('""')  # Reasoning, or a provider's summary.
    return max(encoded * 3 // 4 - _ENCRYPTION_BYTES, 0)
