"""Tools that joined a running session. DSH 0.2.1 sends them where they joined, not at the top."""

from collections.abc import Sequence

from msgspec.structs import replace

from context_doctor.hosts.dsh.framing import Schema, tool_line
from context_doctor.hosts.dsh.settings import Line
from context_doctor.hosts.dsh.tokens import count_recent
from context_doctor.hosts.dsh.tools.draft import Draft

Batches = tuple[tuple[str, ...], ...]  # Names, grouped by the step that added them.

_HEADING = "\n\n### Updated Tool Schemas\n\n"
_MARKER_TOKENS = 1


def keeps_cache(line: Line, model: str) -> bool:
    """Whether the model can gain tools without a rewrite of the tool list (DSH's `toolUpdate`)."""
    return line != "0.1.5" and model == "deepseek-flash"


def batch_tokens(schemas: Sequence[Schema], batches: Batches, model: str) -> int:
    """The tokens of the messages that bring the added tools."""
    lines = {schema["name"]: tool_line(schema, model) for schema in schemas}
    texts = ("".join(lines.get(name, "") for name in batch) for batch in batches)
    return sum(_MARKER_TOKENS + count_recent(_HEADING + text[:-1]) for text in texts if text)


def added_tokens(sent: Draft, schemas: Sequence[Schema], batches: Batches) -> int:
    """What the request costs beyond `sent`, which has all of its tools in one list."""
    later = batch_tokens(schemas, batches, sent.model)
    added = {name for batch in batches for name in batch}
    first = replace(sent, tools=[p for p in sent.tools if p.tool.name not in added])
    return first.tokens + later - sent.tokens
