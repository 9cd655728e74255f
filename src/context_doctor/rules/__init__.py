"""Pure functions from a Context to findings, one file a family. None knows a host's name."""

from context_doctor.core.model import Context, Finding
from context_doctor.core.rulebook import TITLES
from context_doctor.core.settings import Settings
from context_doctor.core.tree import Tree
from context_doctor.rules.duplicates import (
    DuplicateBlock,
    DuplicateDescription,
    DuplicateTool,
    duplicate_blocks,
    duplicate_descriptions,
    duplicate_tools,
)
from context_doctor.rules.review import Review

__all__ = [
    "TITLES",
    "DuplicateBlock",
    "DuplicateDescription",
    "DuplicateTool",
    "Review",
    "duplicate_blocks",
    "duplicate_descriptions",
    "duplicate_tools",
    "find",
]


def find(context: Context, tree: Tree, settings: Settings) -> list[Finding]:
    """Worst first. For many directories of one tree, keep a `Review`."""
    return Review(tree, settings).find(context)
