"""Measures what a repository adds to a request, and says what keeps it above a target."""

from collections.abc import Iterator, Mapping

from context_doctor.core.deferral import WORTH_SAVING
from context_doctor.core.model import Context, InstructionFile, Language, Phrase, is_estimate
from context_doctor.core.secrets.lines import secret_lines
from context_doctor.core.sections import split_sections
from context_doctor.core.tree import is_within
from context_doctor.edits.generated import GENERATED, generated_regions
from context_doctor.edits.moves.content import contents
from context_doctor.edits.moves.signs import is_foreign
from context_doctor.edits.places import IMPORTED, directory_of, is_rule
from context_doctor.features.audit.switches import Switch, switch_groups, switches_of
from context_doctor.features.fix.kinds.move import movable_text
from context_doctor.features.fix.plan import OUT_OF_SCOPE, Plan
from context_doctor.features.fix.result import Blocker, Target
from context_doctor.features.fix.survey import Place, cut_files
from context_doctor.rules.wording import shown

_LEAST_BLOCKER, _MOST_SETTINGS = 100, 3
# Without these the agent cannot work.
_ESSENTIAL = frozenset(
    ("read", "write", "edit", "grep", "glob", "bash", "pwsh", "powershell", "skill", "toolsearch")
)

_RULES = Phrase(
    "What is left is rules, pointers and short sections.", "剩下的是规则、指引行和较短的章节。"
)
_NO_HEADINGS = Phrase("Most of it is under no heading.", "其大部分内容不在任何标题之下。")
_FOREIGN = Phrase(
    "Hard rules can be recognised only in English and Chinese.", "只能识别英文和中文的硬性规则。"
)
_SKILLS = Phrase(
    "No history shows these skills unused. Hide one that you can spare with --hide SKILL.",
    "没有历史记录表明这些技能未被使用。可用 --hide 技能名 隐藏不需要的技能。",
)
_DROPPED = Phrase(
    "The budget drops it, and no further section can move. Shorten its rules by hand.",
    "它因超出预算被丢弃，且已没有可移动的章节。请手动精简其中的规则。",
)
_SERVER = Phrase("Only a setting turns it off.", "只能通过设置关闭它。")


def added_tokens(context: Context) -> int:
    """The request, less the host's own part and the user's own files, skills and servers."""
    root, catalog = context.root, context.catalog
    files = [file for file in context.instructions.files if not is_within(file.path, root)]
    others = [s for s in catalog.skills if not s.stock and not is_within(s.origin.path or "", root)]
    servers = (s for s in context.tools.servers if not is_within(s.path or "", root))
    personal = (
        sum(file.tokens for file in files)
        + sum(skill.tokens for skill in others)
        + sum(server.saves_tokens for server in servers)
    )
    return max(0, context.tokens - context.stock_tokens - personal)


def meets(context: Context, goal: int) -> bool:
    return added_tokens(context) <= goal and not cut_files(context)


def outcome(
    plan: Plan, place: Place, goal: int, held_back: Mapping[str, Phrase], lang: Language
) -> Target:
    before, after, root = plan.start.at(place), plan.survey.at(place), plan.start.root
    reached, still_cut = meets(after, goal), cut_files(after)
    parts = () if reached else _parts(plan, after, held_back)
    blockers = [Blocker(name.say(lang), tokens, why.say(lang)) for name, tokens, why in parts]
    large = [blocker for blocker in blockers if blocker.tokens >= _LEAST_BLOCKER]
    return Target(
        host=place.host,
        tokens=goal,
        before=added_tokens(before),
        after=added_tokens(after),
        reached=reached,
        estimated=is_estimate(after.host.vocabulary),
        restored=[shown(path, root) for path in cut_files(before) if path not in still_cut],
        still_cut=[shown(path, root) for path in still_cut],
        blockers=sorted(large or blockers, key=lambda blocker: -blocker.tokens),
    )


def larger_settings(context: Context, lang: Language) -> tuple[Switch, ...]:
    """Settings that would save more. Loading tools on demand is listed before turning them off."""
    on_demand = list(_on_demand(context, lang))
    off = (
        switch
        for switch in switches_of(switch_groups(context, lang))
        if switch.kind == "server" or (_is_spare_tool(switch) and not context.tools.deferral)
    )
    largest = sorted(off, key=lambda switch: -switch.saves_tokens)
    worthwhile = [s for s in (*on_demand, *largest) if s.saves_tokens >= WORTH_SAVING]
    return tuple(worthwhile[:_MOST_SETTINGS])


def _is_spare_tool(switch: Switch) -> bool:
    return switch.kind == "tool" and _ESSENTIAL.isdisjoint(map(str.lower, switch.names))


def _on_demand(context: Context, lang: Language) -> Iterator[Switch]:
    if plan := context.tools.deferral and context.tools.deferral.move():
        switch, number = plan.switch, len(plan.tools)
        effect = Phrase(
            f"Loads {number:,} tools on demand. Each stays callable.",
            f"把 {number:,} 个工具改为按需加载，它们仍可调用。",
        )
        yield Switch(
            kind="tool",
            names=plan.tools,
            saves_tokens=switch.saves_tokens,
            file=switch.file,
            setting=switch.setting,
            how=switch.how.say(lang),
            effect=effect.say(lang),
            takes_effect=switch.takes_effect,
        )


def _parts(
    plan: Plan, context: Context, held_back: Mapping[str, Phrase]
) -> Iterator[tuple[Phrase, int, Phrase]]:
    root = context.root
    for file in context.instructions.files:
        if is_within(file.path, root):
            name = shown(file.path, root)
            why = held_back.get(file.real_path) or _why_it_stays(plan, file)
            yield Phrase(name, name), file.tokens, why
    for item in context.left_out:
        if (
            item.kind == "instruction"
            and item.state == "dropped"
            and is_within(item.path or "", root)
        ):
            name = shown(path := item.path or "", root)
            yield Phrase(name, name), item.lost_tokens, held_back.get(path) or _DROPPED
    if skills := [s for s in context.catalog.skills if is_within(s.origin.path or "", root)]:
        catalog = Phrase(f"Skill catalog ({len(skills):,})", f"技能目录（{len(skills):,}）")
        yield catalog, sum(skill.tokens for skill in skills), _SKILLS
    for server in context.tools.servers:
        if is_within(server.path or "", root):
            title = Phrase(f"MCP server {server.name}", f"MCP 服务器 {server.name}")
            yield title, server.saves_tokens, _SERVER


def _why_it_stays(plan: Plan, file: InstructionFile) -> Phrase:
    path, text = file.real_path, file.text
    if isinstance(reason := movable_text(plan.survey, path), Phrase):
        return reason
    if not is_within(path, plan.scope):
        return OUT_OF_SCOPE
    if not (directory_of(path) or is_rule(path)):
        return IMPORTED
    generated, opening = sum(map(len, generated_regions(text))), split_sections(text)[0]
    foreign = (p for p in contents(text) if is_foreign("\n".join(b.text for b in p.blocks)))
    sizes = {
        GENERATED: generated,
        _NO_HEADINGS: opening.end,
        _FOREIGN: sum(p.size for p in foreign),
    }
    why = next((why for why, size in sizes.items() if size * 2 > len(text)), None)
    if why or not (secrets := secret_lines(text)):
        return why or _RULES
    line = plan.line_on_disk(path, min(secrets) + 1)
    return Phrase(
        "What is left is rules, short sections, and sections with what seems to be a secret "
        f"(the first is on line {line}).",
        f"剩下的是规则、较短的章节，以及疑似含有密钥的章节（第一处在第 {line} 行）。",
    )
