"""Sub-agents. Each is one line beside the system prompt."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from context_doctor.core.model import Agent, Agents, Loss, Phrase, PromptPart, Value, Withheld
from context_doctor.core.tokens import count
from context_doctor.core.tree import Tree
from context_doctor.hosts.claude.folders import Folder, documents
from context_doctor.hosts.claude.ignored import ignored_fields
from context_doctor.hosts.claude.markdown import Document
from context_doctor.hosts.claude.settings import Settings

_FIELDS = {"allowed-tools": "tools", "disallowedTools": "disallowedTools", "tools": "tools"}
_MEMORY_TOOLS = ("Write", "Edit", "Read")
_NOT_AN_AGENT = r"(?i)readme|claude\.|agents\.|index\.|_"


class Found(Value, frozen=True):
    agents: Agents
    parts: tuple[PromptPart, ...]  # One for each folder.
    gone_tokens: int  # Of the built-in sub-agents that are replaced or denied.
    losses: tuple[Loss, ...]


class _Folder(NamedTuple):
    lines: dict[str, str]  # By name.
    paths: dict[str, str]
    rejected: list[Withheld]
    losses: list[Loss]


class AgentFinder:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._read = tree, cache(self._read_folder)
        self._count = cache(count)

    def find(self, folders: Sequence[Folder], settings: Settings, own: Mapping[str, int]) -> Found:
        """Find the sub-agents. For one name, a project's beats the user's, and both beat `own`."""
        parts, taken, losses = [], dict[str, str](), list[Loss]()
        sent, withheld = list[Agent](), list[Withheld]()

        def offers(name: str, path: str | None, *rules: str) -> bool:
            if name in taken:
                withheld.append(Withheld("agent", name, "shadowed", _replaced(taken[name]), path))
            elif settings.denies(*rules):
                denial = settings.denial("agent", name, *rules)
                withheld.append(replace(denial, path=path, line=None))
            return name not in taken and not settings.denies(*rules)

        for folder in sorted(folders, key=lambda folder: folder.source != "project"):
            lines, paths, rejected, own_losses = self._read(folder)
            names = [name for name in lines if offers(name, paths[name], "Agent", f"Agent({name})")]
            sent += (Agent(n, paths[n], self._count(lines[n], settings.vocabulary)) for n in names)
            if text := "".join(lines[name] for name in names):
                path = os.path.join(folder.path, "agents")
                parts.append(PromptPart(path, self._count(text, settings.vocabulary)))
            taken = {**paths, **taken}
            withheld += rejected
            losses += own_losses
        kept = [Agent(n, None, own[n]) for n in own if offers(n, None, f"Agent({n})")]
        gone = sum(own.values()) - sum(agent.tokens for agent in kept)
        return Found(Agents((*sent, *kept), tuple(withheld)), tuple(parts), gone, tuple(losses))

    def _read_folder(self, folder: Folder) -> _Folder:
        found = _Folder({}, {}, [], [])

        def reject(name: str, path: str, cause: Phrase, *, is_loss: bool = True) -> None:
            loss = _rejected(path, cause)
            found.rejected.append(Withheld("agent", name, "invalid", loss.text, path, line=1))
            found.losses.extend([loss] if is_loss else [])

        for relative, path, agent in documents(self._tree, folder.places("agents")):
            name, description = agent.text("name"), agent.text("description")
            *groups, stem = relative.removesuffix(".md").split(os.sep)
            if folder.source == "plugin":
                name = folder.prefix + ":".join([*groups, name or stem])
                description = description or f"Agent from {folder.prefix[:-1]} plugin"
            elif cause := _why_rejected(agent):
                is_meant = bool(agent.yaml) or not (groups or re.match(_NOT_AN_AGENT, relative))
                reject(name or stem, path, cause, is_loss=is_meant)
                continue
            else:
                found.losses.extend(ignored_fields(path, agent, _FIELDS))
                if name in found.paths:
                    reject(name, found.paths[name], _same_name(relative))
            text = description.replace("\\n", "\n")
            found.lines[name] = f"- {name}: {text} (Tools: {_tools(agent)})\n"
            found.paths[name] = path
        return found


def _replaced(winner: str) -> Phrase:
    return Phrase(
        f"{winner} has the same name and comes first. Rename one of them.",
        f"{winner} 与它同名且优先。请给其中一个改名。",
    )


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
    """Split a list of tools at commas and spaces, except inside parentheses."""
    return iter(re.findall(r"[^\s,(]+(?:\([^()]*\))?", ", ".join(agent.items(key))))
