"""What Claude Code adds to a request that cannot be counted from disk."""

from collections.abc import Iterator, Sequence

from context_doctor.core.model import Phrase, Unknown
from context_doctor.hosts.claude.plugins import Plugin
from context_doctor.hosts.claude.settings import Settings
from context_doctor.hosts.shared.omissions import hook_output

_LOOK = Phrase("Claude Code's /context shows it.", "可在 Claude Code 中用 /context 查看。")


def unseen(settings: Settings, plugins: Sequence[Plugin]) -> Iterator[Unknown]:
    yield from hook_output(settings.hooks)
    if settings.output_style != "default":
        why = Phrase("It changes the system prompt.", "它会改变系统提示词。")
        yield _gap("The text of the output style", "输出风格的文本", why)
    if names := ", ".join(plugin.name for plugin in plugins if not plugin.whole):
        why = Phrase(
            "Their hooks are not run, and only their standard folders are read.",
            "未运行它们的钩子，且只读取了标准目录。",
        )
        yield _gap(f"The rest of what plugins add: {names}", f"插件添加的其余内容：{names}", why)
    if names := ", ".join(settings.rewording):
        why = Phrase(
            "The stock prompt and tools were recorded without it.",
            "记录宿主自带的提示词和工具时没有这项设置。",
        )
        yield _gap(f"The effect of {names}", f"{names} 的影响", why, rough=True)


def _gap(en: str, zh: str, why: Phrase, *, rough: bool = False) -> Unknown:
    return Unknown(Phrase(en, zh), Phrase(f"{why.en} {_LOOK.en}", why.zh + _LOOK.zh), rough)
