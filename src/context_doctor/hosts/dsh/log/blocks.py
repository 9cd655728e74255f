"""Which messages are resident context: instructions, catalogs, and what plugins add.

DSH's own notes of directory, policy and time are not, nor are its reports on the conversation.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from context_doctor.core.model import Value
from context_doctor.hosts.dsh.log.checks import block_source
from context_doctor.hosts.dsh.log.events import Part, decode
from context_doctor.hosts.dsh.observed import Block, Observed, Piece

Resident = str | Block  # A whole system prompt, or a block.

PLUGIN_CONTEXT = "plugin-context"  # Sent again whenever it changes; the old copy stays.
PLUGIN_MESSAGE = "plugin-message"
SYSTEM_SECTIONS = "system-sections"  # After 0.2.1, a later one holds only the changed sections.

_OWN_SCOPE = "@deepseek-ai/dsh-"
_OWN_MESSAGES = frozenset(
    """user user-question-reply user-approval agent-message compact compact-basic compact-checkpoint
    dsh-compaction-basic coordinator cordis-host-runner goal model-selection plan-mode ptc-mode
    repeat-tool-reminder runtime-context schedule session-reference skill-invocation subagent-report
    subagent-settled system-prompt team-message time-context tmux-context tool tool-cordis tool-goal
    tool-jobs tool-registry tools-code-mode tools-ptc webhook working-directory""".split()  # noqa: SIM905
)
_OWN_NOTES = (
    *("working-directory:", "sandbox:policy", "approval:policy", "subagent:delegation"),
    *("team:identity", "harness:source", "app:web-surface", "tool:subagent"),
)


class _Section(Value, frozen=True):
    name: str = ""
    text: str = ""
    content_index: int | None = None


class _Source(Value, frozen=True):
    kind: str = "user"
    plugin: str = ""  # 0.1.5 has the one kind `plugin`, and names it here.
    sections: tuple[_Section, ...] = ()
    reset: bool = False


def user_block(text: str, source: bytes) -> Block | None:
    """The resident block in a user message, if any. Raises `MalformedError` for a bad `source`."""
    if own := block_source(source):
        return Block(text, own)
    sender, pieces = _sender(source)
    if pieces:
        return Block("\n\n".join(piece.text for piece in pieces), {"kind": PLUGIN_CONTEXT}, pieces)
    if text and sender not in _OWN_MESSAGES:
        return Block(text, {"kind": PLUGIN_MESSAGE}, (Piece(sender, text),))
    return None


@lru_cache(maxsize=32)
def _sender(data: bytes) -> tuple[str, tuple[Piece, ...]]:
    """Who sent a message, and if it is the runtime context, the plugins' sections in it."""
    source = decode(data, _Source)
    sender = (source.plugin or source.kind).removeprefix(_OWN_SCOPE)
    sections = source.sections if sender in ("runtime-context", "system-prompt") else ()
    return sender, tuple(
        Piece(s.name, s.text) for s in sections if not s.name.startswith(_OWN_NOTES)
    )


def system_resident(content: Sequence[Part], source: bytes) -> Resident | None:
    """A system message as resident context. None for an empty one, which is not sent."""
    texts, named = [part.text for part in content], decode(source, _Source)
    if not named.sections or not any(texts):
        return "".join(texts) or None
    by_index = dict[int | None, str](enumerate(texts))
    pieces = tuple(Piece(s.name, by_index.get(s.content_index, "")) for s in named.sections)
    text = "\n\n".join(filter(None, texts))
    return Block(text, {"kind": SYSTEM_SECTIONS, "reset": named.reset}, pieces)


def carrying(observed: Observed, residents: Iterable[Resident | None]) -> Observed:
    """The request with these messages appended, oldest first."""
    system, blocks, sections = list(observed.system), [], observed.sections
    for item in filter(None, residents):
        if isinstance(item, str):
            system.append(item)
        elif item.source["kind"] == SYSTEM_SECTIONS and (item.source["reset"] or not system):
            system.append(item.text)
            sections = item.pieces
        else:
            blocks.append(item)
    return replace(observed, system=tuple(system), blocks=tuple(blocks), sections=sections)
