"""An argument parser whose help and errors are in English or Chinese."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from context_doctor.output import console

# argparse's own texts, by the ids that it gives to gettext.
_CHINESE = {
    "positional arguments": "位置参数",
    "options": "选项",
    "show this help message and exit": "显示帮助并退出",
    "%(prog)s: error: %(message)s\n": "%(prog)s: 错误：%(message)s\n",
    "argument %(argument_name)s: %(message)s": "参数 %(argument_name)s：%(message)s",
    "unrecognized arguments: %s": "无法识别的参数：%s",
    "the following arguments are required: %s": "缺少必需的参数：%s",
    "not allowed with argument %s": "不能与 %s 同时使用",
    "ignored explicit argument %r": "不接受值，但给了 %r",
    "expected one argument": "需要一个值",
    "expected %s arguments": "需要 %s 个值",
    "ambiguous option: %(option)s could match %(matches)s": "%(option)s 有歧义，可能是 %(matches)s",
    "invalid %(type)s value: %(value)r": "%(value)r 不是合法的 %(type)s 值",
    "invalid choice: %(value)r (choose from %(choices)s)": "%(value)r 无效（可选 %(choices)s）",
}


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, lang: str = "en") -> None:
        formatter = _WideFormatter if lang == "zh" else argparse.RawDescriptionHelpFormatter
        super().__init__(prog, formatter_class=lambda prog: formatter(prog, width=_width()))
        self._lang = lang

    def say(self, en: str, zh: str) -> str:
        """Like `Phrase.say`. Importing `Phrase` here would delay the tokenizer's start."""
        return zh if self._lang == "zh" else en


def _width() -> int:
    return console.columns() - 2


class _WideFormatter(argparse.RawDescriptionHelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        """A Chinese character takes two columns, and argparse counts one."""
        from context_doctor.output.terminal import Screen

        return Screen(width).wrap(text)

    def format_help(self) -> str:
        """argparse lays the usage out after "usage: ", and its Chinese is as wide."""
        return super().format_help().replace("usage: ", "用法： ", 1)


@contextmanager
def argparse_in(lang: str) -> Iterator[None]:
    """Translate argparse's own texts. It has no setting for that, so replace its gettext calls.

    Also for English, where each call would search the disk for a catalog.
    """
    names = vars(argparse)
    original = {name: names[name] for name in ("_", "ngettext")}
    texts = _CHINESE if lang == "zh" else {}
    names["_"] = lambda text: texts.get(text, text)
    names["ngettext"] = lambda one, many, count: texts.get(many, one if count == 1 else many)
    try:
        yield
    finally:
        names.update(original)
