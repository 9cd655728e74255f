"""The sentences that the history report carries, and its few lines for a model."""

from context_doctor.core.model import Language, Phrase
from context_doctor.features.history.evidence import Cut
from context_doctor.features.history.result import History, Idle, Rule
from context_doctor.output.escape import plain
from context_doctor.output.plural import counted

_RULES: dict[str, Rule] = {
    "server": "unused-server",
    "skill": "unused-skill",
    "agent": "unused-agent",
}
_BRIEF_NAMES, _NAME_CHARACTERS = 3, 32


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def money(cost: float) -> str:
    return f"{cost:,.2f}" if cost >= 1 else f"{cost:.4f}"


def things(idle: Idle) -> Phrase:
    kinds = [(idle.tools, "tool", "工具"), (idle.skills, "skill", "技能")]
    kinds.append((idle.agents, "sub-agent", "子代理"))
    en = [counted(number, noun) for number, noun, _ in kinds if number]
    zh = [f"{number:,} 个{noun}" for number, _, noun in kinds if number]
    return Phrase(
        " and ".join(en).replace(" and ", ", ", len(en) // 3),
        "和 ".join(zh).replace("和 ", "、", len(zh) // 3),
    )


def gap(record: Phrase, sessions: int) -> Phrase:
    return Phrase(
        f"Not logged in {counted(sessions, 'session')}, so not counted: {record.en}.",
        f"有 {sessions:,} 个会话的日志未记录{record.zh}，因此未计入。",
    )


def _weight(idle: Idle, requests: int, resident: int, *, partial: bool) -> Phrase:
    if partial:  # A share of what is logged would be far too high.
        they = "it" if idle.count == 1 else "they"
        return Phrase(
            f"{they} took at least {idle.carried_tokens:,} tokens in all",
            f"累计至少占用了 {idle.carried_tokens:,} token",
        )
    they = "it is" if idle.count == 1 else "they are"
    part, whole = round(idle.carried_tokens / requests), round(resident / requests)
    return Phrase(
        f"{they} {percent(idle.share)} of every request's resident context "
        f"({part:,} of {whole:,} tokens on average)",
        f"占每次请求常驻上下文的 {percent(idle.share)}（平均 {whole:,} token 中的 {part:,}）",
    )


def headline(unused: Idle, too_new: Idle, requests: int, resident: int, *, partial: bool) -> Phrase:
    if not requests:
        return Phrase("No requests were found in the logs.", "日志中没有找到请求。")
    span = counted(requests, "request")
    if unused.count:
        one, weight = unused.count == 1, _weight(unused, requests, resident, partial=partial)
        these, were = ("This", "was") if one else ("These", "were")
        return Phrase(
            f"{these} {things(unused).en} {were} never used in {span}; {weight.en}.",
            f"这 {things(unused).zh}在 {requests:,} 次请求中从未用过，却{weight.zh}。",
        )
    if too_new.count:
        one, weight = too_new.count == 1, _weight(too_new, requests, resident, partial=partial)
        return Phrase(
            f"So far, {things(too_new).en} {'has' if one else 'have'} had no use in {span}; "
            f"{weight.en}. It is too early to call {'it' if one else 'them'} unused.",
            f"到目前为止，{things(too_new).zh}在 {requests:,} 次请求中还没用过，{weight.zh}。"
            "现在下结论还太早。",
        )
    if not resident:
        return Phrase(
            f"The logs hold {span}, but not their resident context.",
            f"日志中有 {requests:,} 次请求，但没有记录它们的常驻上下文。",
        )
    return Phrase(
        f"Every tool and skill that is still sent was used in {span}.",
        f"仍在发送的工具和技能在这 {requests:,} 次请求中都用到过。",
    )


def rule_of(cut: Cut) -> Rule:
    return _RULES.get(cut.items[0].key.kind, "unused-tools")


def advice(cut: Cut, saves: int, day: str, other_requests: int | None, flawed_logs: int) -> Phrase:
    """The sentence that suggests a cut.

    `other_requests` counts those of other affected projects.
    """
    names = [item.key.name for item in cut.items]
    en_names, zh_names = ", ".join(names), "、".join(names)
    tools = f"Tool {en_names} was" if len(names) == 1 else f"Tools {en_names} were"
    subject = {
        "unused-server": Phrase(f"MCP server {en_names} was", f"MCP 服务器 {zh_names}"),
        "unused-skill": Phrase(f"Skill {en_names} was", f"技能 {zh_names}"),
        "unused-agent": Phrase(f"Sub-agent {en_names} was", f"子代理 {zh_names}"),
        "unused-tools": Phrase(tools, f"工具 {zh_names}"),
    }[rule_of(cut)]
    en = (
        f"{subject.en} never used in {counted(cut.requests, 'request')} of "
        f"{counted(cut.sessions, 'session')} since {day}"
    )
    zh = f"{subject.zh} 自 {day} 起在 {cut.sessions:,} 个会话的 {cut.requests:,} 次请求中从未用过"
    them = "it" if len(names) == 1 else "them"
    if other_requests:
        en += f", nor in the {counted(other_requests, 'request')} of your other projects"
        zh += f"，其他项目的 {other_requests:,} 次请求也没用过"
    elif other_requests == 0:
        en += "; no other project has sent any"
        zh += "，其他项目没有任何请求"
    if flawed_logs:
        en += f" ({counted(flawed_logs, 'log')} could not be read in full)"
        zh += f"（有 {flawed_logs:,} 份日志未能完整读取）"
    return Phrase(
        f"{en}. Turning {them} off saves {saves:,} tokens a request.",
        f"{zh}。关闭后每次请求可省 {saves:,} token。",
    )


def history_brief(history: History, lang: Language) -> str:
    """A few lines to follow the audit's text."""
    if not history.requests:
        return ""
    lines = [Phrase("## History", "## 使用记录").say(lang), history.headline]
    lines += (s.text for s in history.suggestions if s.rule == "on-demand")
    if largest := [s for s in history.suggestions if s.rule.startswith("unused")][:_BRIEF_NAMES]:
        names = ", ".join(
            f"{plain(s.names[0][:_NAME_CHARACTERS])}{'…' * (len(s.names) > 1)} {s.saves_tokens:,}"
            for s in largest
        )
        cut = Phrase(
            f"Largest savings if turned off: {names}. `context-doctor history` gives the settings.",
            f"关闭后最省的：{names}。具体设置见 `context-doctor history`。",
        )
        lines.append(cut.say(lang))
    return "\n".join(lines)
