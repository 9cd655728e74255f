"""What a request really carried, read from a session log or from a running agent."""

from typing import Any, Literal

from context_doctor.core.model import Phrase, Value
from context_doctor.hosts.dsh.settings import OFFICIAL, Line


class Piece(Value, frozen=True):
    """A named section of the system prompt or of the runtime context."""

    name: str
    text: str


class Block(Value, frozen=True):
    """A message that nobody typed. Instructions and catalogs keep the host's own `source`."""

    text: str
    source: dict[str, Any]
    pieces: tuple[Piece, ...] = ()


class SkillCandidate(Value, frozen=True):
    """A skill that a live host found. If names repeat, the first in the list wins."""

    name: str
    description: str
    source: str
    provider: str
    path: str | None = None
    model_invocable: bool = True


class Observed(Value, frozen=True):
    source: Literal["log", "live"]
    line: Line
    cwd: str
    model: str
    system: tuple[str, ...]  # Every system prompt that the request carries, oldest first.
    tools: tuple[dict[str, Any], ...]  # `name`, `description` and `parameters`, as sent.
    blocks: tuple[Block, ...] | None  # Oldest first; None before the first message.
    provider: str = OFFICIAL
    sections: tuple[Piece, ...] = ()  # Of the newest system prompt, where the host names them.
    profile: str | None = None
    preset: str | None = None
    version: str | None = None
    skills: tuple[SkillCandidate, ...] | None = None
    billed_tokens: int | None = None
    compacted: bool = False  # `blocks` is None because a compaction has just removed them.
    added: tuple[tuple[str, ...], ...] = ()  # Tools that joined in mid-session, by step.
    waiting: tuple[dict[str, Any], ...] | None = None  # Live: the tools not loaded yet.
    on_demand: tuple[str, ...] | None = None  # Live: the setting for new sessions.
    problems: tuple[Phrase, ...] = ()  # Why part of a log could not be read.
