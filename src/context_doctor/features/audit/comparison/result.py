"""The hosts side by side. These types are the JSON of `--host all`, version 1."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple

from context_doctor.core.model import Context, Language, LeftOut, Phrase, State, Value
from context_doctor.core.tree import upward
from context_doctor.features.audit.result import Report

Kind = Literal["instruction", "skill"]


class Delivery(Value, frozen=True):
    state: Literal["sent", "differs"] | State
    reason: str | None = None


class Uneven(Value, frozen=True):
    """An instruction file or a skill that is not sent, or not the same, on every host."""

    kind: Kind
    name: str
    path: str
    hosts: dict[str, Delivery]


class Comparison(Value, frozen=True):
    tool: Literal["context_compare"]
    version: Literal[1]
    cwd: str
    reports: dict[str, Report]
    uneven: list[Uneven]


class _Item(NamedTuple):
    kind: Kind
    name: str
    path: str
    real_path: str
    marks: tuple[str, ...]  # A file's text, or a skill's name and folder. Copies share one.
    body: str = ""  # Of a skill.


class _Host:
    def __init__(self, context: Context, real: Callable[[str], str]) -> None:
        self.items = list(_items(context, real))
        self._sent = {key: item for item in self.items for key in _keys(item)}
        self._left_out: dict[tuple[str, str], LeftOut] = {
            (item.kind, real(item.path)): item for item in context.left_out[::-1] if item.path
        }
        # The host's own copy of a skill lies in another folder, so it is found by its name.
        self._left_out |= {
            ("name", item.name): item for item in context.left_out[::-1] if item.kind == "skill"
        }

    def delivery(self, item: _Item, lang: Language) -> Delivery:
        own = next(filter(None, map(self._sent.get, _keys(item))), None)
        if own is None:  # A whole folder may be what the host leaves out.
            file, *folders = ((item.kind, path) for path in upward(item.real_path))
            names = [("name", mark) for mark in item.marks if item.kind == "skill"]
            causes = map(self._left_out.get, [file, *names, *folders])
            cause = next(filter(None, causes), None)
            return Delivery(cause.state, cause.reason.say(lang)) if cause else Delivery("not-read")
        if own.body != item.body and own.real_path != item.real_path and own.name == item.name:
            other = Phrase(
                f"It gets another skill of this name: {own.path}",
                f"收到的是另一个同名技能：{own.path}",
            )
            return Delivery("differs", other.say(lang))
        cause = self._left_out.get((item.kind, own.real_path))
        if cause and cause.state == "truncated":
            return Delivery(cause.state, cause.reason.say(lang))
        return Delivery("sent")


def find_uneven(
    contexts: Mapping[str, Context], real: Callable[[str], str], lang: Language
) -> list[Uneven]:
    """Instruction files first. `real` resolves links, so that two names of a file are one item."""
    hosts = {name: _Host(context, real) for name, context in contexts.items()}
    seen: set[tuple[str, str]] = set()
    uneven = []
    for item in (item for host in hosts.values() for item in host.items):
        if seen.isdisjoint(_keys(item)):
            deliveries = {name: host.delivery(item, lang) for name, host in hosts.items()}
            if any(delivery.state != "sent" for delivery in deliveries.values()):
                uneven.append(Uneven(item.kind, item.name, item.path, deliveries))
        seen.update(_keys(item))
    return sorted(uneven, key=lambda item: item.kind)


def _items(context: Context, real: Callable[[str], str]) -> Iterator[_Item]:
    for file in context.instructions.files:
        # Skip a file that holds only imports: the imported files are compared instead.
        if (text := file.text.strip()) and not re.fullmatch(r"(?:@\S++\s*+)++", text):
            yield _Item(
                "instruction", os.path.basename(file.path), file.path, file.real_path, (text,)
            )
    for skill in context.catalog.skills:
        if not skill.stock and (path := skill.origin.path):
            folder, name = os.path.split(path)
            marks = (skill.name, os.path.basename(folder)) if name == "SKILL.md" else (skill.name,)
            yield _Item(
                "skill",
                skill.name,
                path,
                real_path=real(path),
                marks=marks,
                body=" ".join(skill.body.split()),
            )


def _keys(item: _Item) -> tuple[tuple[str, str], ...]:
    return ("path", item.real_path), *((item.kind, mark) for mark in item.marks)
