"""The settings that decide which instruction files and skills DSH reads."""

import os
from typing import Annotated, Literal

from msgspec import Meta

from context_doctor.core.homes import expand_home
from context_doctor.core.model import Value

# A release line: the DSH versions that behave like one recorded release.
Line = Literal["0.2.1", "0.1.5"]
OFFICIAL = "deepseek-official"  # The provider id of DeepSeek's own API.
LOG_ROW = "session-persistence-jsonl"


def log_folder(dsh_home: str) -> str:
    """Where sessions are logged, unless `LOG_ROW` sets another `root`."""
    return os.path.join(dsh_home, "sessions")


class Homes(Value, frozen=True):
    user: str
    dsh: str
    agents: str

    def resolve(self, configured: str) -> str:
        """The absolute form of a configured folder, with `~` expanded."""
        return expand_home(configured, self.user)


class InstructionSettings(Value, frozen=True):
    """The config of row `agent-instructions`, under the host's own keys."""

    max_bytes: int = 65_536
    max_source_bytes: int = 1_048_576
    project_root_markers: tuple[str, ...] = (".git",)
    instruction_file_candidates: tuple[str, ...] = ("AGENTS.md", "CLAUDE.md")
    local_instruction_file_candidates: tuple[str, ...] = ("AGENTS.local.md", "CLAUDE.local.md")
    dsh_home: str | None = None
    agents_home: str | None = None


class SkillSettings(Value, frozen=True):
    """The config of rows `skill-filesystem` and `tool-skill`, under the host's own keys."""

    include_default_roots: bool = True
    custom_skill_dirs: tuple[str, ...] = ()
    bundled_skill_dir: str | None = None
    dsh_home: str | None = None
    agents_home: str | None = None
    catalog_description_max_length: Annotated[int, Meta(ge=3)] = 500
