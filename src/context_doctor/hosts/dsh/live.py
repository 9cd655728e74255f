"""A running agent, as the plugin's `snapshot.ts` describes it."""

import json
import os
from typing import Any

import msgspec
from msgspec.structs import replace

from context_doctor.core.model import Context, Value
from context_doctor.core.tree import Disk
from context_doctor.hosts.dsh.log.blocks import Resident, carrying, system_resident, user_block
from context_doctor.hosts.dsh.log.checks import Schema
from context_doctor.hosts.dsh.log.events import Part, PathText, Tokens
from context_doctor.hosts.dsh.observed import Observed, Piece, SkillCandidate
from context_doctor.hosts.dsh.overlay import host_for, observe
from context_doctor.hosts.dsh.settings import OFFICIAL
from context_doctor.hosts.dsh.tools.running import with_server_states
from context_doctor.hosts.interface import Setup


class _Message(Value, frozen=True):
    """A message that the user did not type. A system message comes with its `content`."""

    source: dict[str, Any]
    text: str = ""
    content: tuple[Part, ...] | None = None

    def resident(self) -> Resident | None:
        source = json.dumps(self.source).encode()
        if self.content is None:
            return user_block(self.text, source)
        return system_resident(self.content, source)


class Snapshot(Value, frozen=True):
    log_version: int  # Tells the DSH release, which a plugin cannot otherwise see.
    cwd: PathText
    model: str
    system: tuple[str, ...]
    tools: tuple[dict[str, Any], ...]
    blocks: tuple[_Message, ...] | None = None
    provider: str = OFFICIAL
    sections: tuple[Piece, ...] = ()
    skills: tuple[SkillCandidate, ...] | None = None
    preset: str | None = None
    version: str | None = None
    billed_tokens: Tokens | None = None
    compacted: bool = False
    callable: tuple[str, ...] | None = None  # The tools that the host has now.
    added: tuple[tuple[str, ...], ...] = ()
    waiting: tuple[dict[str, Any], ...] = ()
    on_demand: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """Validate the tools and blocks, which arrive in DSH's own form, as those of a log are."""
        msgspec.convert(self.tools + self.waiting, tuple[Schema, ...])
        self.residents()

    def residents(self) -> list[Resident | None]:
        return [message.resident() for message in self.blocks or ()]


def live_context(snapshot: Snapshot, profile: str | None, cwd: str) -> Context:
    """The session's next request. For another `cwd`, its prediction with the session's tools."""
    observed = Observed(
        source="live",
        line="0.1.5" if snapshot.log_version < 4 else "0.2.1",
        cwd=snapshot.cwd,
        model=snapshot.model,
        system=snapshot.system,
        tools=snapshot.tools,
        blocks=None,
        provider=snapshot.provider,
        sections=snapshot.sections,
        profile=profile,
        preset=snapshot.preset,
        version=snapshot.version,
        skills=snapshot.skills,
        billed_tokens=snapshot.billed_tokens,
        compacted=snapshot.compacted,
        added=snapshot.added,
        waiting=snapshot.waiting,
        on_demand=snapshot.on_demand,
    )
    whole = carrying(observed, snapshot.residents())
    observed = (
        replace(whole, blocks=None) if snapshot.blocks is None or snapshot.compacted else whole
    )
    elsewhere = None if cwd == os.path.realpath(observed.cwd) else cwd
    host = host_for(Setup(Disk(), os.environ), observed)
    context = observe(host, observed, elsewhere)
    if snapshot.callable is None:
        return context
    return with_server_states(context, host.profile, snapshot.callable)
