"""What the author wrote for the model, and the host does not send."""

from collections.abc import Iterator

from context_doctor.model import (
    Conflict,
    Context,
    Finding,
    InstructionFile,
    LeftOut,
    Origin,
    Phrase,
)
from context_doctor.rules.wording import shown


def left_out(context: Context) -> Iterator[Finding]:
    lost_skills = sum(i.kind == "skill" and i.state == "dropped" for i in context.left_out)
    blamed = {item.blame for item in context.left_out if item.kind == "skill" and item.blame}
    for item in context.left_out:
        if item.kind == "instruction" and item.state in ("dropped", "truncated"):
            yield _cut(item, context.root)
        elif item.state == "invalid":
            yield _invalid(item, lost_skills if item.path in blamed else 0)


def _cut(item: LeftOut, root: str) -> Finding:
    """The host cuts at its byte budget and does not tell the author."""
    lost = f"{item.lost_tokens:,}"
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
    other = shown(item.blame, root) if item.blame and item.blame != item.path else ""
    text = Phrase(
        f"{what.en} Shorten {other or 'it'}, or move parts into skills.",
        f"{what.zh}请精简{other and ' '}{other or '此文件'}，或把部分内容移入技能。",
    )
    return Finding("instructions-cut", "high", text, item.path, item.line or 1)


def _invalid(item: LeftOut, skills_lost_with_it: int) -> Finding:
    """The host skips such a file in silence, so its author believes that it works."""
    if item.kind == "instruction":
        rule, lead = (
            "unreadable-instructions",
            Phrase("This file is not sent.", "此文件不会被发送。"),
        )
    elif count := skills_lost_with_it:
        rule = "broken-skill"
        lead = Phrase(
            f"Repair or remove this entry: {count:,} other skills are lost with it.",
            f"请修复或删除此条目：另有 {count:,} 个技能因它而丢失。",
        )
    else:
        rule, lead = "broken-skill", Phrase("The host ignores this skill.", "宿主忽略了此技能。")
    text = Phrase(f"{lead.en} {item.reason.en}", lead.zh + item.reason.zh)
    return Finding(rule, "high", text, item.path, item.line or 1)


def unsent_imports(file: InstructionFile, root: str) -> Iterator[Finding]:
    for line, target in ((i.line, shown(i.target, root)) for i in file.unsent_imports):
        text = Phrase(
            f"This host does not expand the import, so {target} is not sent. "
            "Paste its text here, or tell the model when to read it.",
            f"此宿主不会展开这个导入，{target} 不会被发送。"
            "请把内容直接写在这里，或说明何时去读它。",
        )
        yield Finding("unsent-import", "medium", text, file.path, line, subject=target)


def shadowed_skills(conflict: Conflict, root: str, costs: dict[Origin, int]) -> Iterator[Finding]:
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
        saves = costs.get(loser, 0) if conflict.all_sent else 0
        yield Finding("shadowed-skill", "medium", text, loser.path or first.path, 1, saves, name)
