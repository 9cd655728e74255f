"""The JSON that a client writes to the standard input of a status line or a hook."""

import sys
from typing import TypeVar

from msgspec import DecodeError
from msgspec.json import decode

from context_doctor.core.errors import InputError
from context_doctor.core.formats import replace_lone_surrogates
from context_doctor.core.model import Language, Phrase

_T = TypeVar("_T")

_MAX_BYTES = 32 << 20
_EXPECTED = Phrase("expected the client's JSON on standard input", "标准输入应为客户端的 JSON")


def read_client_input(shape: type[_T]) -> _T:
    """Run from a terminal, it refuses at once instead of waiting for input."""
    data = sys.stdin.buffer.read(_MAX_BYTES + 1) if sys.stdin and not sys.stdin.isatty() else b""
    if len(data) > _MAX_BYTES:
        limit = f"{_MAX_BYTES >> 20} MiB"
        raise InputError(
            Phrase(f"standard input is over the limit of {limit}", f"标准输入超过 {limit} 的上限")
        )
    try:
        return decode(replace_lone_surrogates(data.decode("utf-8-sig", "replace")), type=shape)
    except (DecodeError, RecursionError):
        raise InputError(_EXPECTED) from None


def failure(error: Exception, lang: Language) -> str:
    """Why a gauge has nothing to show. It never quotes the input, which holds a reply's text."""
    if isinstance(error, InputError):
        return error.say(lang)
    return f"{Phrase('internal error', '内部错误').say(lang)}: {type(error).__name__}"
