"""Instructions and catalogs that are too large. The saving is what lies over the limit."""

from collections.abc import Iterator

from context_doctor.core.model import Catalog, Context, Finding, Phrase, Vocabulary
from context_doctor.rules.wording import figure

INSTRUCTION_TOKENS = 8_000
CATALOG_TOKENS = 3_000


def instructions_size(context: Context) -> Iterator[Finding]:
    files, vocabulary = context.instructions.files, context.host.vocabulary
    if (tokens := sum(file.tokens for file in files)) > INSTRUCTION_TOKENS:
        largest = max(files, key=lambda file: file.tokens)
        total, part = figure(tokens, vocabulary), figure(largest.tokens, vocabulary)
        share = Phrase("", "")
        if largest.tokens < tokens:
            share = Phrase(f", {part} of them here", f"，此文件占 {part}")
        text = Phrase(
            f"Instructions cost {total} tokens a request{share.en}. "
            f"To get under {INSTRUCTION_TOKENS:,}, move what few tasks need into skills.",
            f"指令在每次请求中占 {total} token{share.zh}。"
            f"请把只有少数任务用到的内容移入技能，降到 {INSTRUCTION_TOKENS:,} 以内。",
        )
        excess = tokens - INSTRUCTION_TOKENS
        yield Finding("instructions-size", "medium", text, largest.path, 1, excess)


def catalog_size(catalog: Catalog, vocabulary: Vocabulary) -> Iterator[Finding]:
    """The host's own skills are not the user's to answer for."""
    added = [skill for skill in catalog.skills if not skill.stock]
    tokens = catalog.block_tokens - sum(skill.tokens for skill in catalog.skills if skill.stock)
    if added and tokens > CATALOG_TOKENS:
        top = max(added, key=lambda skill: skill.tokens)
        total, part = figure(tokens, vocabulary), figure(top.tokens, vocabulary)
        switch = top.off.setting if top.off and "\n" not in top.off.setting else ""
        how = Phrase(f" ({switch})", f"（{switch}）") if switch else Phrase("", "")
        text = Phrase(
            f"{len(added):,} skills cost {total} tokens a request, this one the most "
            f"({part}). To get under {CATALOG_TOKENS:,}, shorten descriptions and hide "
            f"skills that you seldom use{how.en}.",
            f"{len(added):,} 个技能在每次请求中占 {total} token，此技能最多（{part}）。"
            f"请缩短描述，并隐藏不常用的技能{how.zh}，降到 {CATALOG_TOKENS:,} 以内。",
        )
        excess = tokens - CATALOG_TOKENS
        yield Finding("catalog-size", "medium", text, top.origin.path, top.line, excess)
