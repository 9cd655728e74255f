"""Skills that the instructions tell the model to use, and that do not exist."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache

from context_doctor.core.model import Context, Finding, Phrase
from context_doctor.core.tree import Tree, chain, kind_of
from context_doctor.rules.passages import current_files, sent_blocks

_WORDS = r"[a-z0-9]++(?:-[a-z0-9]++)*+"
_NAME = rf"""(?:`|"|\*\*)[/$]?({_WORDS})(?:`|"|\*\*)"""
_FILE = rf"(?<![\w/~.-])(?:\./)?\.(?:agents|claude|codex|dsh)/skills/({_WORDS})/SKILL\.md"
_ORDER = (
    rf"(?i:\b(?:use|load|invoke|run|follow|read)(?: the)?) (?:{_NAME} skill\b|skill {_NAME})"
    rf"|(?i:\b(?:use|load|invoke|follow|read|see)) [`@\[]?{_FILE}"
    rf"|(?:使用|加载|调用) ?(?:{_NAME} ?(?:技能|skill)|(?:技能|skill) ?{_NAME})"
)
_OPTIONAL = r"(?i)\b(?:available|installed|global|plugin|example|e\.g|not|never)\b|如果|若|例如|不"
_SKILL_HOMES = (".agents", ".claude", ".codex", ".dsh", "")


def missing_skills(tree: Tree, context: Context) -> Iterator[Finding]:
    """Report named skills that exist nowhere. Those that a host leaves out have other rules."""
    for file in current_files(context):
        for name, line in _named_skills(file.text, file.sent).items():
            if not _exists(tree, context, name):
                text = Phrase(
                    f"There is no skill named {name}. Add it, or correct this instruction.",
                    f"没有名为 {name} 的技能。请添加它，或修正这条指令。",
                )
                yield Finding("missing-skill", "low", text, file.path, line, subject=name)


@lru_cache(maxsize=128)
def _named_skills(text: str, sent: str) -> dict[str, int]:
    """The skills that the text tells the model to use, each with its first line."""
    lines: dict[str, int] = {}
    if "skill" in sent or "技能" in sent:
        for block in sent_blocks(text, sent):
            if block.kind != "code" and ("skill" in block.text or "技能" in block.text):
                for line, row in enumerate(block.text.split("\n"), block.line):
                    for order in () if re.search(_OPTIONAL, row) else re.findall(_ORDER, row):
                        lines.setdefault("".join(order), line)
    return lines


def _exists(tree: Tree, context: Context, name: str) -> bool:
    names = (*(s.name for s in context.catalog.skills), *(i.name for i in context.left_out))
    places = (
        os.path.join(directory, home, "skills", entry)
        for directory in chain(context.root, context.cwd)
        for home in _SKILL_HOMES
        for entry in (name, f"{name}.md")
    )
    listed = any(name == known.rpartition(":")[2] for known in names)
    return listed or any(kind_of(tree, path) for path in places)
