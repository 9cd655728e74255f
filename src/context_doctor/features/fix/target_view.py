"""The moves of a fix, how far it got towards its target, and what settings would save."""

from context_doctor.features.fix.result import Fix, Target
from context_doctor.features.wording import Words
from context_doctor.hosts import HOSTS
from context_doctor.output.document import Block, Code, Column, Items, Section, Table, Text


def moves_section(fix: Fix, words: Words) -> Section:
    say = words.say
    kinds = {"reference": "参考资料", "mixed": "混合", "rules": "规则"}
    columns = [
        Column(say("Saves", "节省"), right=True),
        Column(say("Mostly", "主要内容")),
        Column(say("Section", "章节")),
    ]
    rows = [(f"{m.saved_tokens:,}", say(m.kind, kinds[m.kind]), m.section) for m in fix.moves]
    warning = say(
        "Headings and hard rules stay. The moved text is read only when the model follows the "
        "pointer to it.",
        "标题和硬性规则保留在原处。移走的内容只有在模型按指引去读时才会被读到。",
    )
    choose = say(
        "To take only some, name each with --move 'FILE#HEADING' in place of --target.",
        "如果只想移动其中一部分，请去掉 --target，并用 --move '文件#标题' 逐个指定。",
    )
    blocks: list[Block] = [Table(columns, rows, header=True), warning]
    blocks += [choose] * bool(fix.target and len(rows) > 1)
    return Section(say("Moves", "移动"), blocks if rows else [])


def target_sections(fix: Fix, words: Words) -> list[Section]:
    if not (target := fix.target):
        return []
    say, mark = words.say, "~" * target.estimated
    blockers = [
        say(
            f"{blocker.name}, {mark}{blocker.tokens:,} tokens. {blocker.reason}",
            f"{blocker.name}，{mark}{blocker.tokens:,} token。{blocker.reason}",
        )
        for blocker in target.blockers
    ]
    settings: list[Block] = []
    for switch in fix.settings:
        saves = f"{mark}{switch.saves_tokens:,}"
        settings += [
            say(f"Saves {saves} tokens. {switch.effect}", f"节省 {saves} token。{switch.effect}"),
            Text(f"{switch.file}{say(': ', '：')}{switch.how}", "dim", indent=1),
            Code(switch.setting, indent=1),
        ]
    return [
        Section(
            say("Target reached", "已达到目标")
            if target.reached
            else say("Target not reached", "未达到目标"),
            _progress(target, words),
        ),
        Section(say("What blocks the rest", "其余部分为何不能再减"), [Items(blockers)]),
        Section(
            say("Savings in settings, not in the diff", "可通过设置节省（不在 diff 中）"), settings
        ),
    ]


def _progress(target: Target, words: Words) -> list[Block]:
    say, mark, host = words.say, "~" * target.estimated, HOSTS[target.host].title
    before, after = f"{mark}{target.before:,}", f"{mark}{target.after:,}"
    change = f"{target.after / max(1, target.before) - 1:+.0%}"
    size = f"{before} → {after}"
    if target.after == target.before:
        size, change = before, say("unchanged", "不变")
    elif target.after > target.before:  # A share of almost nothing would say little.
        change = f"+{mark}{target.after - target.before:,}"
    blocks: list[Block] = [
        say(
            f"The repository adds {size} tokens to a request on {host} ({change}). "
            f"The target is {target.tokens:,}.",
            f"仓库给 {host} 的每次请求增加 {size} token（{change}），目标是 {target.tokens:,}。",
        )
    ]
    if restored := say(", ", "、").join(target.restored):
        blocks.append(say(f"Now sent whole again: {restored}.", f"重新完整发送：{restored}。"))
    if cut := say(", ", "、").join(target.still_cut):
        blocks.append(
            say(
                f"{host}'s budget still drops or cuts: {cut}.",
                f"仍被 {host} 的预算丢弃或截断：{cut}。",
            )
        )
    return blocks
