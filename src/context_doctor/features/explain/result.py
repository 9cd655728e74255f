"""The explanation. These types are its JSON, version 1."""

from typing import Literal

from context_doctor.core.model import State, Value, Vocabulary
from context_doctor.edits.moves.content import Kind as SectionKind

Kind = Literal["instruction", "skill", "agent", "tool", "server"]
Outcome = Literal["sent", "unknown"] | State
# Of a directory: itself and those below it, itself alone, or only those below it.
Reach = Literal["tree", "itself", "below"]


class Area(Value, frozen=True):
    """What a host does with the item in a directory and below it, unless a deeper area applies."""

    path: str
    reach: Reach
    state: Outcome
    reason: str | None
    remedy: str | None
    tokens: int
    line: int | None


class Delivery(Value, frozen=True):
    """What one host does with the item, in a session that starts in the working directory."""

    host: str
    state: Outcome
    reason: str | None
    remedy: str | None
    tokens: int
    on_demand_tokens: int
    vocabulary: Vocabulary
    path: str | None  # The file that this host uses, which may be a link or another copy.
    line: int | None  # Of the cause; in a truncated instruction file, of the cut.
    notes: tuple[str, ...] = ()
    directories: tuple[Area, ...] = ()


class SectionRow(Value, frozen=True):
    heading: str  # Empty for the text before the first heading.
    line: int
    tokens: int  # Of its own text, without its subsections.
    level: int
    kind: SectionKind


class Contents(Value, frozen=True):
    """How an instruction file's sections were priced, and the largest that can be moved."""

    vocabulary: Vocabulary
    moves: tuple[str, ...] = ()  # Arguments of `fix --move`, from the project's root.
    saves_tokens: int = 0
    command: str | None = None


class Item(Value, frozen=True):
    kind: Kind
    name: str
    path: str | None
    hosts: tuple[Delivery, ...]
    sections: tuple[SectionRow, ...] = ()
    contents: Contents | None = None


class Explanation(Value, frozen=True):
    tool: Literal["context_explain"]
    version: Literal[1]
    cwd: str
    root: str
    items: tuple[Item, ...]
