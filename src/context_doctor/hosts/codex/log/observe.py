"""Combines what a request carried with today's prediction.

The counts come from the log. The disk adds what a log lacks: paths, origins and off-switches.
"""

import os
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from context_doctor.core.model import (
    Carried,
    Catalog,
    Context,
    InstructionFile,
    Instructions,
    Origin,
    Phrase,
    Skill,
    Unknown,
)
from context_doctor.core.tokens import byte_size
from context_doctor.hosts.codex.host import Codex
from context_doctor.hosts.codex.log.instructions import sent_instructions
from context_doctor.hosts.codex.log.pieces import Kind
from context_doctor.hosts.codex.log.texts import listed_skills, tokens_of
from context_doctor.hosts.codex.log.thread import Sent
from context_doctor.hosts.codex.log.toolset import Toolset
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.stock import BUILT_IN

HOOK_OUTPUT = "hook output"

_SYSTEM_SKILLS = os.path.join("", "skills", ".system", "")
_NO_SCHEMAS = Unknown(
    Phrase("The tools that the session sent", "该会话发送的工具"),
    Phrase(
        "Codex does not log them for this model or version, so today's prediction is used. "
        "Run without --session, and with --probe-mcp, to count MCP tools.",
        "对这个模型或版本，Codex 不记录工具，这里使用当前的预测。"
        "去掉 --session 并加上 --probe-mcp 即可统计 MCP 工具。",
    ),
    rough=True,
)


class Predictions:
    """Today's first request, for a session's directory and model."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.host = lru_cache(8)(lambda model: Codex(setup, model))
        self._predict = lru_cache(32)(lambda cwd, model: self.host(model).predict(cwd))

    def of(self, sent: Sent) -> Context:
        """Today's prediction for a request.

        A directory from another system is replaced by the root.
        """
        usable = os.path.isabs(sent.cwd) and "\0" not in sent.cwd
        return self._predict(os.path.normpath(sent.cwd) if usable else os.sep, sent.model)


def observe(sent: Sent, today: Context, home: str) -> Context:
    def texts(*kinds: Kind) -> list[str]:
        return [piece.text for piece in sent.pieces if piece.kind in kinds]

    toolset = Toolset(sent, today)
    tools = toolset.section()
    chains = [sent_instructions(text, today, home) for text in texts("instructions")]
    catalogs = [_catalog(text, today.catalog) for text in texts("catalog")]
    system = sum(map(tokens_of, texts("base", "system", "deferred"))) - toolset.line_tokens
    # A file's share of the system prompt is known only from today's text.
    parts = today.system_parts if sum(p.tokens for p in today.system_parts) < system else ()
    later = [
        *(Carried("instruction", c.block_tokens, True, _paths(c.files)) for c in chains[:-1]),
        *(Carried("skill", catalog.block_tokens, True) for catalog in catalogs[:-1]),
        *(Carried("system", tokens_of(text), False) for text in texts("model-switch")),
    ]
    if outdated := toolset.outdated_tokens + sum(map(tokens_of, texts("tool-update"))):
        later.append(Carried("system", outdated, True))
    if hooks := sum(map(tokens_of, texts("hook"))):
        later.append(Carried("hook", hooks, False, name=HOOK_OUTPUT))
    catalog = catalogs[-1] if catalogs else Catalog()
    own = sum(skill.tokens for skill in catalog.skills if not skill.stock)
    built_in = catalog.block_tokens - own if any(s.stock for s in catalog.skills) else 0
    stock = system - sum(part.tokens for part in parts) + built_in
    return replace(
        today,
        host=replace(today.host, model=sent.model, source="log"),
        system_tokens=system,
        system_parts=parts,
        instructions=chains[-1] if chains else Instructions(),
        catalog=catalog,
        tools=tools,
        later=tuple(later),
        stock_tokens=stock + sum(tool.tokens for tool in tools.items if tool.stock),
        unknown=() if toolset.logged else (_NO_SCHEMAS,),
    )


def _paths(files: tuple[InstructionFile, ...]) -> tuple[str, ...]:
    return tuple(file.path for file in files)


def _catalog(text: str, today: Catalog) -> Catalog:
    return Catalog(tuple(_skills(text, today)), byte_size(text), tokens_of(text))


def _skills(text: str, today: Catalog) -> Iterator[Skill]:
    """The logged skills, matched with today's by path or, as links differ, by name."""
    by_name = {(skill.name, skill.stock): skill for skill in today.skills}
    by_path = {skill.origin.path: skill for skill in today.skills}
    for name, description, path, tokens, *_ in listed_skills(text):
        stock = _SYSTEM_SKILLS in path
        origin = BUILT_IN if stock else Origin("unknown", "filesystem", path)
        gone = Skill(
            name, origin, description, sent="", tokens=0, description_tokens=0, stock=stock
        )
        skill = by_path.get(path) or by_name.get((name, stock), gone)
        yield replace(
            skill,
            name=name,
            sent="" if stock else description,
            tokens=tokens,
            description_tokens=tokens_of(description),
            clipped=bool(description) and len(description) < len(skill.description),
        )
