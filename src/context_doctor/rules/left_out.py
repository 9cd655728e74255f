"""What the author wrote for the model, and the host does not send."""

import shlex
from collections.abc import Iterator

from context_doctor.core.model import (
    Catalog,
    Context,
    Finding,
    LeftOut,
    Phrase,
)
from context_doctor.rules.size import MOVE_TO_LINKED_FILE
from context_doctor.rules.wording import figure, shown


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


def _cut(item: LeftOut, context: Context) -> Finding:
    """The finding for a file that the host silently cuts at its byte budget."""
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
    target = Phrase("this file", "此文件")
    if item.blame and item.blame != item.path:
        other = shown(item.blame, context.root)
        files = context.instructions.files
        if any(file.path == item.blame and file.tokens < item.lost_tokens for file in files):
            target = Phrase(f"this file and {other}", f"此文件和 {other} ")
        else:
            target = Phrase(other, f" {other} ")
    where = shlex.quote(shown(context.cwd, context.root))
    command = f"`context-doctor fix {where} --host {context.host.name} --target 0%`"
    text = Phrase(
        f"{what.en} In {target.en}, {MOVE_TO_LINKED_FILE.en}. "
        f"At the project root, {command} proposes such moves.",
        f"{what.zh}请在{target.zh}中，{MOVE_TO_LINKED_FILE.zh}。"
        f"在项目根目录运行 {command} 可得到移动方案。",
    )
    return Finding("instructions-cut", "high", text, item.path, item.line or 1)


def _dropped_skill(item: LeftOut) -> Finding:
    text = Phrase(
        f"The catalog is full, so the model does not see {item.name}. "
        "Shorten descriptions, or hide skills that no instruction file names.",
        f"技能目录已满，模型看不到 {item.name}。请缩短描述，或隐藏指令文件没有提到的技能。",
    )
    return Finding("dropped-skill", "high", text, item.path, item.line or 1, subject=item.name)


def _invalid(item: LeftOut, catalog: Catalog, skills_lost_with_it: int) -> Finding:
    """The finding for an invalid file, which the host skips without a warning."""
    if item.kind == "instruction":
        rule, lead = (
            "unreadable-instructions",
            Phrase("The host cannot read this file.", "宿主无法正常读取此文件。"),
        )
    elif count := skills_lost_with_it:
        rule = "broken-skill"
        lead = Phrase(
            f"Repair this entry: {count:,} other skills are lost with it.",
            f"请修复此条目：另有 {count:,} 个技能因它而丢失。",
        )
    elif any(skill.origin.path == item.path for skill in catalog.skills):
        rule, lead = "broken-skill", Phrase("The host misreads this skill.", "宿主误读了此技能。")
    else:
        rule, lead = "broken-skill", Phrase("The host ignores this skill.", "宿主忽略了此技能。")
    text = Phrase(f"{lead.en} {item.reason.en}", lead.zh + item.reason.zh)
    return Finding(rule, "high", text, item.path, item.line or 1)
