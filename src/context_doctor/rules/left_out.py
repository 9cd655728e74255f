"""What the author wrote for the model, and the host does not send."""

import os
import re
from collections.abc import Iterator

from context_doctor.core.model import (
    Catalog,
    Conflict,
    Context,
    Finding,
    InstructionFile,
    LeftOut,
    Origin,
    Phrase,
)
from context_doctor.core.tree import is_within
from context_doctor.rules.passages import current_files
from context_doctor.rules.wording import figure, shown

# Such a line points at a file for the model to read in time, which is what the advice would be.
_SAYS_WHEN = r"(?i)(?<!\S)(?:when|whenever|if|before)\s|时[，,请先再]|如果"


def left_out(context: Context) -> Iterator[Finding]:
    lost_skills = sum(i.kind == "skill" and i.state == "dropped" for i in context.left_out)
    blamed = {item.blame for item in context.left_out if item.kind == "skill" and item.blame}
    for item in context.left_out:
        if item.kind == "instruction" and item.state in ("dropped", "truncated"):
            yield _cut(item, context)
        elif item.state == "dropped" and not item.blame:
            yield _dropped_skill(item)
        elif item.state == "invalid":
            yield _invalid(item, context.catalog, lost_skills if item.path in blamed else 0)
    if importers := [file for file in current_files(context) if file.unsent_imports]:
        cut = {item.path for item in context.left_out if item.state == "dropped"}
        for file in importers:
            yield from _unsent_imports(file, context.root, cut)
    if context.conflicts:
        costs = {skill.origin: skill.tokens for skill in context.catalog.skills}
        for conflict in context.conflicts:
            yield from _shadowed_skills(conflict, context.root, costs)


def _cut(item: LeftOut, context: Context) -> Finding:
    """The host cuts at its byte budget and does not tell the author."""
    lost = figure(item.lost_tokens, context.host.vocabulary)
    if not item.lost_tokens:
        what = item.reason
    elif item.state == "dropped":
        what = Phrase(
            f"The host's budget drops this whole file ({lost} tokens).",
            f"整个文件（{lost} token）因超出宿主的预算而被丢弃。",
        )
    else:
        what = Phrase(
            f"The host's budget cuts the file here, and the model never sees {lost} tokens.",
            f"文件在此处被宿主的预算截断，其后的 {lost} token 模型看不到。",
        )
    target = Phrase("it", "此文件")
    if item.blame and item.blame != item.path:
        other = shown(item.blame, context.root)
        files = context.instructions.files
        if any(file.path == item.blame and file.tokens < item.lost_tokens for file in files):
            target = Phrase(f"it and {other}", f"此文件和 {other}")
        else:
            target = Phrase(other, f" {other}")
    text = Phrase(
        f"{what.en} Shorten {target.en}, or move parts into skills.",
        f"{what.zh}请精简{target.zh}，或把部分内容移入技能。",
    )
    return Finding("instructions-cut", "high", text, item.path, item.line or 1)


def _dropped_skill(item: LeftOut) -> Finding:
    text = Phrase(
        f"The catalog is full, so the model never hears of {item.name}. Remove or hide skills.",
        f"技能目录已满，模型完全看不到 {item.name}。请删除或隐藏部分技能。",
    )
    return Finding("dropped-skill", "high", text, item.path, item.line or 1, subject=item.name)


def _invalid(item: LeftOut, catalog: Catalog, skills_lost_with_it: int) -> Finding:
    """The host skips such a file in silence, so its author believes that it works."""
    if item.kind == "instruction":
        rule, lead = (
            "unreadable-instructions",
            Phrase("The host cannot read this file.", "宿主无法正常读取此文件。"),
        )
    elif count := skills_lost_with_it:
        rule = "broken-skill"
        lead = Phrase(
            f"Repair or remove this entry: {count:,} other skills are lost with it.",
            f"请修复或删除此条目：另有 {count:,} 个技能因它而丢失。",
        )
    elif any(skill.origin.path == item.path for skill in catalog.skills):
        rule, lead = "broken-skill", Phrase("The host misreads this skill.", "宿主误读了此技能。")
    else:
        rule, lead = "broken-skill", Phrase("The host ignores this skill.", "宿主忽略了此技能。")
    text = Phrase(f"{lead.en} {item.reason.en}", lead.zh + item.reason.zh)
    return Finding(rule, "high", text, item.path, item.line or 1)


def _unsent_imports(file: InstructionFile, root: str, cut: set[str | None]) -> Iterator[Finding]:
    lines = file.text.split("\n")
    for line, path in ((i.line, i.target) for i in file.unsent_imports):
        if path in cut or re.search(_SAYS_WHEN, lines[line - 1][:500]):
            continue
        target = shown(path, root)
        text = Phrase(
            f"The host does not expand this import here, so {target} is not sent. "
            "Paste its text here, or tell the model when to read it.",
            f"宿主在此处不会展开这个导入，{target} 不会被发送。"
            "请把内容直接写在这里，或说明何时去读它。",
        )
        yield Finding("unsent-import", "medium", text, file.path, line, subject=target)


def _shadowed_skills(conflict: Conflict, root: str, costs: dict[Origin, int]) -> Iterator[Finding]:
    """Which skill wins a name is the host's choice, and often not the one that people expect."""
    name, first = conflict.name, conflict.winner
    winner = shown(first.path, root) if first.path else first.source
    if conflict.all_sent:
        text = Phrase(
            f"{winner} is also named {name}, and the host lists both. Rename or remove one.",
            f"{winner} 也叫 {name}，宿主会把两个都列出。请重命名或删除其中一个。",
        )
    else:
        text = Phrase(
            f"The model never sees this skill: {winner} takes the name {name}. "
            "Rename or remove one.",
            f"模型看不到此技能：名称 {name} 已被 {winner} 占用。请重命名或删除其中一个。",
        )
    for loser in conflict.shadowed:
        if not conflict.all_sent and _is_override(first, loser, root):
            continue
        saves = costs.get(loser, 0) if conflict.all_sent else 0
        yield Finding("shadowed-skill", "medium", text, loser.path or first.path, 1, saves, name)


def _is_override(winner: Origin, loser: Origin, root: str) -> bool:
    """A subfolder's own skill replaces the project's there on purpose, and nowhere else."""
    if not (winner.path and loser.path and is_within(loser.path, root)):
        return False
    inner, outer = (
        p.removeprefix(root).partition(f"{os.sep}.")[0] for p in (winner.path, loser.path)
    )
    return is_within(winner.path, root) and inner != outer and is_within(root + inner, root + outer)
