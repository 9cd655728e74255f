"""Sub-agents. Each is one line beside the system prompt."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from context_doctor.core.model import Loss, Phrase, PromptPart
from context_doctor.core.tokens import count
from context_doctor.core.tree import Tree
from context_doctor.hosts.claude.folders import Folder, documents
from context_doctor.hosts.claude.ignored import ignored_fields
from context_doctor.hosts.claude.markdown import Document
from context_doctor.hosts.claude.settings import Settings

_FIELDS = {"allowed-tools": "tools", "disallowedTools": "disallowedTools", "tools": "tools"}
_MEMORY_TOOLS = ("Write", "Edit", "Read")
_NOT_AN_AGENT = r"(?i)readme|claude\.|agents\.|index\.|_"


class Agents(NamedTuple):
    parts: tuple[PromptPart, ...] = ()  # One for each folder.
    names: frozenset[str] = frozenset()
    losses: tuple[Loss, ...] = ()


class AgentFinder:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._read = tree, cache(self._read_folder)

    def find(self, folders: Sequence[Folder], settings: Settings) -> Agents:
        """A project's sub-agent replaces the user's of the same name."""
        parts, taken, losses = [], set[str](), list[Loss]()
        for folder in sorted(folders, key=lambda folder: folder.source != "project"):
            lines, rejected = self._read(folder)
            sent = (
                n for n in lines if n not in taken and not settings.denies("Agent", f"Agent({n})")
            )
            if text := "".join(lines[name] for name in sent):
                path = os.path.join(folder.path, "agents")
                parts.append(PromptPart(path, count(text, settings.vocabulary)))
            taken.update(lines)
            losses += rejected
        return Agents(tuple(parts), frozenset(taken), tuple(losses))

    def _read_folder(self, folder: Folder) -> tuple[dict[str, str], list[Loss]]:
        lines, paths, losses = dict[str, str](), dict[str, str](), list[Loss]()
        for relative, path, agent in documents(self._tree, folder.places("agents")):
            name, description = agent.text("name"), agent.text("description")
            if folder.source == "plugin":
                *groups, stem = relative.removesuffix(".md").split(os.sep)
                name = folder.prefix + ":".join([*groups, name or stem])
                description = description or f"Agent from {folder.prefix[:-1]} plugin"
            elif cause := _why_rejected(agent):
                if agent.yaml or not (os.sep in relative or re.match(_NOT_AN_AGENT, relative)):
                    losses.append(_rejected(path, cause))
                continue
            else:
                losses += ignored_fields(path, agent, _FIELDS)
                if name in paths:
                    losses.append(_rejected(paths[name], _same_name(relative)))
            text = description.replace("\\n", "\n")
            lines[name], paths[name] = f"- {name}: {text} (Tools: {_tools(agent)})\n", path
        return lines, losses


def _why_rejected(agent: Document) -> Phrase | None:
    name = agent.fields.get("name")
    if not agent.yaml:
        return Phrase("it has no front matter", "它没有前置信息")
    if agent.broken:
        return Phrase("its front matter is not valid YAML", "它的前置信息不是合法的 YAML")
    for key in ("name", "description"):
        if not (isinstance(agent.fields.get(key), str) and agent.text(key)):
            return Phrase(f"its front matter has no {key}", f"它的前置信息缺少 {key}")
    if re.search("^-|:", str(name)):
        return Phrase("its name starts with - or holds a colon", "它的名称以 - 开头或含有冒号")
    return None


def _same_name(other: str) -> Phrase:
    return Phrase(f"{other} has the same name", f"{other} 与它同名")


def _rejected(path: str, cause: Phrase) -> Loss:
    text = Phrase(
        f"Claude Code does not load this sub-agent: {cause.en}. Correct it.",
        f"Claude Code 不会加载这个子代理：{cause.zh}。请修正。",
    )
    return Loss("rejected-agent", text, path, 1)


def _tools(agent: Document) -> str:
    allowed, denied = (list(_tool_names(agent, key)) for key in ("tools", "disallowedTools"))
    if allowed and "*" not in allowed:
        allowed += _MEMORY_TOOLS if agent.text("memory") else ()
        return ", ".join(tool for tool in dict.fromkeys(allowed) if tool not in denied)
    return f"All tools except {', '.join(denied)}" if denied else "All tools"


def _tool_names(agent: Document, key: str) -> Iterator[str]:
    """Commas and spaces separate names, except inside parentheses."""
    return iter(re.findall(r"[^\s,(]+(?:\([^()]*\))?", ", ".join(agent.items(key))))
