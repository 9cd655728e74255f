"""Waits for a turn's last reply. Claude Code starts `Stop` hooks before it has logged that."""

import os
import time

from context_doctor.core.errors import InputError
from context_doctor.hosts.claude.log.records import Record, read, text_of

_TAIL_BYTES = 1 << 20
_LIMIT_SECONDS = 1.0  # The reply usually comes within 0.1 s.
_POLL_SECONDS = 0.02


def wait_for_reply(log: str, *, prompt_id: str, text: str) -> None:
    """Return once the log ends with this reply to this prompt, or at the time limit."""
    deadline = time.monotonic() + _LIMIT_SECONDS
    while _is_behind(_tail(log), prompt_id, text) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)


def _tail(log: str) -> list[Record]:
    try:
        records = read(log, max(os.path.getsize(log) - _TAIL_BYTES, 0))
        return [record for record in records if record.is_claudes and not record.is_sidechain]
    except (InputError, OSError, ValueError):
        return []


def _is_behind(tail: list[Record], prompt_id: str, text: str) -> bool:
    if not tail:  # Another client's log, or one not yet begun. Only Claude Code names the prompt.
        return bool(prompt_id)
    messages = [record for record in tail if record.type in ("user", "assistant")]
    if not messages or messages[-1].type != "assistant":
        return True
    # The turn before may have ended with the same words.
    prompts = {record.prompt_id for record in messages if record.prompt_id}
    if prompt_id and prompts and prompt_id not in prompts:
        return True
    # Each block of a reply has its own line.
    block, text = text_of(messages[-1].said.content).strip(), text.strip()
    return bool(text) and not (block and text.endswith(block))
