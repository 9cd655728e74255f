"""What fills the conversation, as sections of the guard's Document."""

import os
from collections.abc import Iterator, Sequence

from context_doctor.core.conversation import Conversation, PartKind, Results
from context_doctor.core.model import Language, Phrase
from context_doctor.features.wording import Words
from context_doctor.output.document import Bar, Cell, Column, Section, Table
from context_doctor.output.terminal import short_path

_ROWS, _TURNS = 5, 8
_NAMES: dict[PartKind, Phrase] = {
    "user": Phrase("Your messages", "你的消息"),
    "reply": Phrase("Replies", "回复"),
    "reasoning": Phrase("Reasoning", "推理"),
    "tool-call": Phrase("Tool calls", "工具调用"),
    "tool-result": Phrase("Tool results", "工具结果"),
    "skill": Phrase("Loaded skills", "已加载的技能"),
    "summary": Phrase("Summaries", "摘要"),
    "note": Phrase("The host's notes", "宿主的提示"),
    "remainder": Phrase("Billed, not in the log", "已计费，但日志中没有"),
}


def conversation_sections(conversation: Conversation, lang: Language) -> Iterator[Section]:
    say = Words(lang).say
    tokens = Column(say("Tokens", "Token"), right=True)

    def chart(title: str, sizes: Sequence[tuple[str, int]]) -> Section:
        most = max(size for _, size in sizes) or 1
        rows: list[list[Cell]] = [[name, f"{size:,}", Bar(size / most)] for name, size in sizes]
        return Section(title, [Table([Column(), tokens, Column()], rows)])

    def listing(title: str, results: Sequence[Results]) -> Section:
        columns = [tokens, Column(say("Calls", "次数"), right=True), Column(say("Tool", "工具"))]
        columns.append(Column(say("File or command", "文件或命令"), shorten=True))
        rows = [[f"{r.tokens:,}", f"{r.count:,}×", r.tool, _place(r)] for r in results[:_ROWS]]
        return Section(title, [Table(columns, rows)])

    if conversation.groups:
        groups = [(_NAMES[group.kind].say(lang), group.tokens) for group in conversation.groups]
        yield chart(say("What fills the conversation", "对话的构成"), groups)
    if conversation.heaviest:
        yield listing(say("Heaviest results", "最大的工具结果"), conversation.heaviest)
    if conversation.repeated_reads:
        yield listing(say("Read more than once", "重复读取的文件"), conversation.repeated_reads)
    if len(conversation.growth) > 1:
        recent = list(enumerate(conversation.growth, 1))[-_TURNS:]
        turns = [(say(f"Turn {n}", f"第 {n} 轮"), size) for n, size in recent]
        yield chart(say("Growth by turn", "每轮增量"), turns)


def _place(results: Results) -> str:
    target = results.target
    return short_path(target, os.getcwd()) if os.path.isabs(target) else target
