"""The plugin's engine: one JSON object a line each way, answered in order.

    -> {"id": 1, "version": "0.2.0", "method": "audit", "params": {...}}
    <- {"id": 1, "result": ...}
    <- {"id": 1, "error": {"kind": "input" | "version" | "internal", "message": "..."}}

A method is a module of this package with a `Params` type and `run(params)`.
"""

import traceback
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import IO, Any

import msgspec

from context_doctor import __version__
from context_doctor.core.errors import InputError
from context_doctor.core.formats import replace_lone_surrogates
from context_doctor.core.model import Language, Phrase, Value
from context_doctor.output.json import encode

METHODS = ("audit", "guard", "history", "usage")
MAX_LINE_BYTES = 32 * 1024 * 1024


class _Request(Value, frozen=True):
    id: int
    version: str
    method: str
    params: dict[str, Any]


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Answer every line until the input ends. No line can stop the engine."""
    for line in _lines(requests):
        replies.write(_answer(line) + b"\n")
        replies.flush()


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield each non-blank line. An overlong one is cut just past the limit, to be refused."""
    while line := stream.readline(MAX_LINE_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(1024 * 1024)
        if not line.isspace():
            yield line


def _answer(line: bytes) -> bytes:
    number = None
    lang: Language = "en"
    try:
        request = _parse(line)
        number, lang = request.id, "zh" if request.params.get("lang") == "zh" else "en"
        if request.version != __version__:
            return _error(number, "version", __version__)
        return b'{"id":%d,"result":%b}' % (number, encode(_run(request)))
    except InputError as error:
        return _error(number, "input", error.say(lang))
    except msgspec.ValidationError as error:
        return _error(number, "input", str(error))
    except Exception as error:  # A bug in one request must not stop the engine.
        with suppress(OSError):  # Python 3.15 lists a package's folder, which may be gone.
            traceback.print_exc()
        return _error(number, "internal", type(error).__name__)


def _parse(line: bytes) -> _Request:
    if len(line) > MAX_LINE_BYTES:
        raise InputError(
            Phrase(
                f"a request is over the limit of {MAX_LINE_BYTES:,} bytes",
                f"请求超过 {MAX_LINE_BYTES:,} 字节的上限",
            )
        )
    try:
        return msgspec.json.decode(replace_lone_surrogates(line.decode()), type=_Request)
    except (ValueError, RecursionError) as error:
        raise InputError(Phrase(f"not a request: {error}", f"不是有效的请求：{error}")) from error


def _run(request: _Request) -> object:
    if request.method not in METHODS:
        names = ", ".join(METHODS)
        raise InputError(
            Phrase(f"unknown method: choose from {names}", f"未知的方法：可选 {names}")
        )
    method = import_module(f"{__package__}.{request.method}")
    return method.run(msgspec.convert(request.params, method.Params))


def _error(number: int | None, kind: str, message: str) -> bytes:
    return encode({"id": number, "error": {"kind": kind, "message": message}})
