"""A running agent, as the plugin's `snapshot.ts` describes it."""

import json
from typing import Any

import msgspec

from context_doctor.core.model import Value
from context_doctor.hosts.dsh.log.checks import Schema, block_source
from context_doctor.hosts.dsh.log.events import PathText, Tokens
from context_doctor.hosts.dsh.observed import Block, Observed, SkillCandidate


class Snapshot(Value, frozen=True):
    log_version: int  # The only mark of the host's line that both lines show a plugin.
    cwd: PathText
    model: str
    system: tuple[str, ...]
    tools: tuple[dict[str, Any], ...]
    blocks: tuple[Block, ...] | None = None
    skills: tuple[SkillCandidate, ...] | None = None
    preset: str | None = None
    version: str | None = None
    billed_tokens: Tokens | None = None
    compacted: bool = False

    def __post_init__(self) -> None:
        """Tools and blocks stay as the host has them, so their shape is checked as a log's is."""
        msgspec.convert(self.tools, tuple[Schema, ...])
        if not all(block_source(json.dumps(block.source).encode()) for block in self.blocks or ()):
            raise ValueError("a block holds neither instructions nor a catalog")


def observe(snapshot: Snapshot, profile: str | None) -> Observed:
    return Observed(
        source="live",
        line="0.1.5" if snapshot.log_version < 4 else "0.2.1",
        cwd=snapshot.cwd,
        model=snapshot.model,
        system=snapshot.system,
        tools=snapshot.tools,
        blocks=snapshot.blocks,
        profile=profile,
        preset=snapshot.preset,
        version=snapshot.version,
        skills=snapshot.skills,
        billed_tokens=snapshot.billed_tokens,
        compacted=snapshot.compacted,
    )
