"""`!!js` values. None is ever run: the few forms that only look something up are recognised."""

import os
import re
import sys
from collections.abc import Mapping
from typing import Any

from context_doctor.core.model import Value

KEY = "__jsExpr"  # The host's own spelling of a `!!js` value as data.
MAX_LENGTH = 250  # It also bounds the depth.

_ENV = "process.env."
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}


class Script(Value, frozen=True):
    """A value that only the running host can know. Its source may hold a credential."""


class _UnrecognisedError(Exception):
    pass


class Scripts:
    """What a `!!js` value can see in a host that the user starts from this shell.

    With `dotenv`, the host also loads a `.env` file, which can set any variable but its own.
    """

    def __init__(
        self, environ: Mapping[str, str], profile: str, dsh_home: str, *, dotenv: bool = False
    ) -> None:
        self._environ = environ
        self._dotenv = dotenv
        self._dsh_home = dsh_home
        self._names = {
            **_CONSTANTS,
            "process.platform": sys.platform,
            "ctx.get('profileContext')": True,
            "ctx.get('profileContext')?.name": profile,
        }

    def resolve(self, value: Any) -> Any:
        """`value`, with each `!!js` in it replaced by its result or by a `Script`."""
        if isinstance(value, list):
            return [self.resolve(item) for item in value]
        if not isinstance(value, dict):
            return value
        if KEY not in value:
            resolved = {key: self.resolve(item) for key, item in value.items()}
            return {key: item for key, item in resolved.items() if item is not None}
        source = str(value[KEY])
        try:
            result = self._read(source) if len(source) <= MAX_LENGTH else Script()
        except _UnrecognisedError:
            return Script()
        return value.get("otherwise") if result is None else result

    def _read(self, source: str) -> Any:
        source = source.strip()
        if source in self._names:
            return self._names[source]
        if _split(source, ":"):  # A conditional binds looser than every operator below.
            raise _UnrecognisedError
        for operator in ("??", "||", "&&", "===", "!==", " + "):
            if sides := _split(source, operator):
                return self._combine(operator, *sides)
        return self._operand(source)

    def _combine(self, operator: str, left_source: str, right: str) -> Any:
        left = self._read(left_source)
        if operator == "??":
            return self._read(right) if left is None else left
        if operator == "||":
            return left or self._read(right)
        if operator == "&&":
            return left and self._read(right)
        if operator == " + ":
            return _string(left) + _string(self._read(right))
        return (left == self._read(right)) == (operator == "===")

    def _operand(self, source: str) -> Any:
        call, _, inside = source.partition("(")
        if source.startswith("!"):
            return not self._read(source[1:])
        if source.startswith(_ENV) and (name := source[len(_ENV) :]).isidentifier():
            if self._dotenv and name not in self._environ and not name.startswith("DSH_"):
                raise _UnrecognisedError
            return self._environ.get(name)
        if source.isdecimal():
            return int(source)
        if _is_string(source):
            if source[0] != "`":
                return source[1:-1]
            return re.sub(r"\$\{([^}]*)\}", lambda m: _string(self._read(m[1])), source[1:-1])
        if source.endswith(")") and call in ("", "Number", "dshHomePath"):
            argument = self._read(inside[:-1])
            if call == "dshHomePath":
                return os.path.join(self._dsh_home, _string(argument))
            return self._operand(str(argument)) if call else argument
        raise _UnrecognisedError


def _split(source: str, operator: str) -> tuple[str, str] | None:
    """The two sides of the first `operator` outside quotes and brackets."""
    if operator not in source:
        return None
    depth, quote = 0, ""
    for index, character in enumerate(source):
        if quote:
            quote = "" if character == quote else quote
        elif character in "'\"`":
            quote = character
        elif character in "()":
            depth += 1 if character == "(" else -1
        elif not depth and source.startswith(operator, index):
            return source[:index], source[index + len(operator) :]
    return None


def _is_string(source: str) -> bool:
    quote = source[:1]
    closed = quote in ("'", '"', "`") and source.find(quote, 1) == len(source) - 1
    return closed and "\\" not in source


def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise _UnrecognisedError
    return value
