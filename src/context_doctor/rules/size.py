"""What is too large, and what the host cuts because it is."""

from collections.abc import Iterator

from context_doctor.model import Context, Finding, Phrase
from context_doctor.rules.wording import shown

INSTRUCTION_TOKENS = 8_000
CATALOG_TOKENS = 3_000


def instructions_cut(context: Context) -> Iterator[Finding]:
    """The host cuts at its byte budget and does not tell the author."""
    for item in context.left_out:
        if item.kind != "instruction" or item.state not in ("dropped", "truncated"):
            continue
        lost = f"{item.lost_tokens:,}"
        what = (
            Phrase(f"This file ({lost} tokens) never", f"整个文件（{lost} token）")
            if item.state == "dropped"
            else Phrase(f"The rest of this file ({lost} tokens) never", f"此后的 {lost} token ")
        )
        blamed = (
            shown(item.blame, context.root)
            if item.blame not in (None, item.path) and item.blame
            else ""
        )
        text = Phrase(
            f"{what.en} reaches the model: the host's budget is used up. "
            f"Shorten {blamed or 'it'}, or move parts into skills.",
            f"{what.zh}超出宿主的预算，模型看不到。请精简{f' {blamed}' if blamed else '此文件'}，"
            "或把部分内容移入技能。",
        )
        yield Finding("instructions-cut", "high", text, item.path, item.line or 1)


def instructions_size(context: Context) -> Iterator[Finding]:
    files = context.instructions.files
    if (tokens := sum(file.tokens for file in files)) > INSTRUCTION_TOKENS:
        largest = max(files, key=lambda file: file.tokens)
        text = Phrase(
            f"Instructions cost {tokens:,} tokens a request, {largest.tokens:,} of them here. "
            f"To get under {INSTRUCTION_TOKENS:,}, move what few tasks need into skills.",
            f"指令在每次请求中占 {tokens:,} token，其中此文件占 {largest.tokens:,}。"
            f"把只有少数任务用到的内容移入技能，可降到 {INSTRUCTION_TOKENS:,} 以内。",
        )
        excess = tokens - INSTRUCTION_TOKENS
        yield Finding("instructions-size", "medium", text, largest.path, 1, excess)
