"""The skills and the tool that DSH adds in code, on Windows and in the desktop app. Sizes only."""

import sys
from collections.abc import Iterator

from context_doctor.core.model import Origin, Skill
from context_doctor.hosts.dsh.config import Profile
from context_doctor.hosts.dsh.config.layers import DESKTOP
from context_doctor.hosts.dsh.stock import StockTool

# By name: the bytes and tokens of the catalog line, and the tokens of the description.
Sizes = dict[str, tuple[int, int, int]]

_WINDOWS: Sizes = {"diagnose-windows-sandbox-acl": (336, 71, 59)}
_OFFICE: Sizes = {
    "office-docx": (74, 21, 14),
    "office-export-pdf": (91, 21, 13),
    "office-pptx": (84, 21, 14),
    "office-recalculate": (110, 20, 14),
    "office-render": (99, 19, 13),
    "office-xlsx": (95, 26, 20),
    "office": (141, 31, 27),
}
_DESKTOP_TOOL = StockTool(
    "load_workspace_dependencies",
    tokens=141,
    bytes=641,
    schema_hash="dcc950cd8d247ca19f9da3b3355d3a297f8155e192e5bc2208465b91b56c1a49",
    declared_tokens=240,
    declared_bytes=1069,
)


def mounted_skills(profile: Profile) -> Iterator[tuple[Skill, int]]:
    """The skills that DSH adds in code, each with the bytes of its catalog line."""
    sandbox = profile.config("sandbox-local")
    confined = sandbox is not None and not sandbox.get("runnerCommand")
    sizes = _OFFICE if profile.name == DESKTOP else {}
    if sys.platform.startswith("win") and confined and profile.line != "0.1.5":
        sizes = sizes | _WINDOWS
    origin = Origin("bundled", "dsh", None)
    for name, (size, tokens, described) in sizes.items():
        skill = Skill(name, origin, "", "", tokens, description_tokens=described, stock=True)
        yield skill, size


def mounted_tools(profile: Profile) -> list[StockTool]:
    return [_DESKTOP_TOOL] if profile.name == DESKTOP else []
