"""What a request carries twice, as the report lists it."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from context_doctor.core.model import Context, Skill, Tool, Value
from context_doctor.core.tree import is_within
from context_doctor.rules.passages import Copy, block_key, current_files, identical_copies
from context_doctor.rules.wording import preview

T = TypeVar("T")


class DuplicateBlock(Value, frozen=True):
    sha256: str
    tokens: int  # Of one copy.
    paths: tuple[str, ...]
    preview: str


class DuplicateDescription(Value, frozen=True):
    name: str  # Of the first skill that has it.
    description: str
    count: int


class DuplicateTool(Value, frozen=True):
    schema_hash: str
    names: tuple[str, ...]
    tokens: int  # Of all but the first.


def duplicate_blocks(context: Context) -> list[DuplicateBlock]:
    found = [
        DuplicateBlock(
            sha256=_digest(block_key(copies[0].block)),
            tokens=copies[0].tokens(context.host.vocabulary),
            paths=tuple(dict.fromkeys(copy.file.path for copy in copies)),
            preview=next((preview(c.block.text) for c in copies if _public(c, context.root)), ""),
        )
        for copies in identical_copies(current_files(context))
    ]
    return sorted(found, key=lambda block: -block.tokens)


def duplicate_descriptions(context: Context) -> list[DuplicateDescription]:
    return [
        DuplicateDescription(skills[0].name, preview(skills[0].description), len(skills))
        for skills in same_description(context.catalog.skills)
    ]


def duplicate_tools(context: Context) -> list[DuplicateTool]:
    return [
        DuplicateTool(
            schema_hash=tools[0].schema_hash,
            names=tuple(tool.name for tool in tools),
            tokens=sum(tool.tokens for tool in tools[1:]),
        )
        for tools in same_signature(context.tools.items)
    ]


def same_description(skills: Iterable[Skill]) -> list[list[Skill]]:
    return _repeats((skill for skill in skills if skill.sent), lambda skill: skill.description)


def same_signature(tools: Iterable[Tool]) -> list[list[Tool]]:
    return _repeats((tool for tool in tools if tool.server), lambda tool: tool.schema_hash)


def _repeats(items: Iterable[T], key: Callable[[T], str]) -> list[list[T]]:
    groups: dict[str, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return [group for group in groups.values() if len(group) > 1]


def _digest(text: str) -> str:
    from hashlib import sha256  # Slow to load, and most audits have no duplicate.

    return sha256(text.encode(errors="replace")).hexdigest()


def _public(copy: Copy, root: str) -> bool:
    """Whether the text may be previewed: its file is in the project, and is not a link."""
    file = copy.file
    return file.scope != "global" and file.real_path == file.path and is_within(file.path, root)
