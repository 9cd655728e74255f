"""A running agent, as the plugin's `snapshot.ts` describes it."""

import json
import os
from typing import Any

import msgspec

from context_doctor.core.model import Context, Value
from context_doctor.core.tree import Disk
from context_doctor.hosts.dsh.log.checks import Schema, block_source
from context_doctor.hosts.dsh.log.events import PathText, Tokens
from context_doctor.hosts.dsh.observed import Block, Observed, SkillCandidate
from context_doctor.hosts.dsh.overlay import host_for, observe
from context_doctor.hosts.dsh.tools.running import with_server_states
from context_doctor.hosts.interface import Setup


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
    callable: tuple[str, ...] | None = None  # The tools that the host has now.

    def __post_init__(self) -> None:
        """Tools and blocks stay as the host has them, so their shape is checked as a log's is."""
        msgspec.convert(self.tools, tuple[Schema, ...])
        if not all(block_source(json.dumps(block.source).encode()) for block in self.blocks or ()):
            raise ValueError("a block holds neither instructions nor a catalog")


def live_context(snapshot: Snapshot, profile: str | None, cwd: str) -> Context:
    """The session's next request. For another `cwd`, its prediction with the session's tools."""
    observed = Observed(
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
    elsewhere = None if cwd == os.path.realpath(observed.cwd) else cwd
    host = host_for(Setup(Disk(), os.environ), observed)
    context = observe(host, observed, elsewhere)
    if snapshot.callable is None:
        return context
    return with_server_states(context, host.profile, snapshot.callable)
