"""The developer's receipt as tables, for the text and Markdown views."""

from collections.abc import Iterator
from typing import NamedTuple

from context_doctor.features.audit.result import Receipt
from context_doctor.features.audit.view import Cost, Outline


class Table(NamedTuple):
    title: str
    rows: list[Cost]


def tables(outline: Outline, receipt: Receipt) -> Iterator[Table]:
    say, skills = outline.say, outline.report.injected.skills
    repeats = {b.sha256: b for file in receipt.agents_files for b in file.duplicate_blocks}
    every = {
        say("Instruction files, in load order", "指令文件（按加载顺序）"): [
            Cost(outline.place(file.path), file.tokens, f"{file.bytes:,} B")
            for file in receipt.agents_files
        ],
        say("Repeated paragraphs", "重复的段落"): [
            Cost(block.preview or block.sha256[:12], block.tokens, f"×{len(block.paths)}")
            for block in repeats.values()
        ],
        say("Skills, in catalog order", "技能（按目录顺序）"): [
            Cost(skill.name, skill.tokens, skill.source) for skill in skills.items
        ],
        say("Skill bodies, on demand", "技能正文（按需加载）"): [
            Cost(body.name, body.tokens) for body in (skills.bodies.items if skills.bodies else ())
        ],
        say("Tools", "工具"): [
            Cost(tool.name, tool.tokens, tool.schema_hash[:12])
            for tool in sorted(receipt.tool_schemas.items, key=lambda tool: -tool.tokens)
        ],
    }
    return (Table(title, rows) for title, rows in every.items() if rows)
