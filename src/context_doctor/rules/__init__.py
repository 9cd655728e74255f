"""Pure functions from a Context to findings, one file a family. None knows a host's name."""

from context_doctor.model import Context, Finding, worst_first
from context_doctor.rulebook import TITLES
from context_doctor.rules import size
from context_doctor.rules.duplicates import (
    DuplicateBlock,
    DuplicateDescription,
    DuplicateTool,
    duplicate_blocks,
    duplicate_descriptions,
    duplicate_tools,
)
from context_doctor.settings import Settings
from context_doctor.tree import Tree

__all__ = [
    "TITLES",
    "DuplicateBlock",
    "DuplicateDescription",
    "DuplicateTool",
    "duplicate_blocks",
    "duplicate_descriptions",
    "duplicate_tools",
    "find",
]


def find(context: Context, tree: Tree, settings: Settings) -> list[Finding]:
    """Every finding that the project has not turned off, worst first."""
    findings = [*size.instructions_cut(context), *size.instructions_size(context)]
    return worst_first(f for f in findings if f.rule not in settings.disable)
