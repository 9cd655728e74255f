"""Plugins that add text to the conversation again and again."""

from collections.abc import Iterator

from context_doctor.core.model import Context, Finding, Phrase
from context_doctor.rules.wording import figure

COPIES, TOKENS = 3, 1_000


def repeated_plugin_text(context: Context) -> Iterator[Finding]:
    """Report a plugin that keeps adding text. Each addition is sent until the next compaction."""
    sizes: dict[str, list[int]] = {}
    for block in context.later:
        if block.name:
            sizes.setdefault(block.name, []).append(block.tokens)
    for name, copies in sizes.items():
        if len(copies) >= COPIES and sum(copies) >= TOKENS:
            total = figure(sum(copies), context.host.vocabulary)
            text = Phrase(
                f"{name} has added its text {len(copies):,} times, and each request carries all: "
                f"{total} tokens. Have its plugin update less often, or turn that off.",
                f"{name} 已追加 {len(copies):,} 次文本，每次请求都会全部携带，共 {total} token。"
                "请降低该插件的更新频率，或将其关闭。",
            )
            yield Finding("growing-plugin-text", "medium", text, subject=name)
