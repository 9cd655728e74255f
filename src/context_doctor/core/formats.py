"""Parse JSON and TOML files. An error names the file and the cause, and quotes no value."""

import re
from typing import Any

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase

# An escaped backslash, an escaped surrogate pair, or a lone surrogate.
_SURROGATE = r"\\(?:\\|u(?i:d[89ab]..\\ud[c-f]..|(?P<lone>d[89a-f][0-9a-f]{2})))"
_TOO_COMPLEX = Phrase("nested too deeply, or a number is too long", "嵌套过深，或数字过长")


def replace_lone_surrogates(source: str) -> str:
    """In JSON or YAML source, replace each escaped lone surrogate with U+FFFD.

    JavaScript writes one when it cuts an emoji in half, and UTF-8 cannot encode it.
    """
    return re.sub(_SURROGATE, lambda match: "\ufffd" if match["lone"] else match[0], source)


def parse_json(text: str, path: str) -> Any:
    import json

    try:
        return json.loads(replace_lone_surrogates(text))
    except json.JSONDecodeError as error:
        raise InputError(_syntax_error("JSON", error.lineno), path) from None
    except (RecursionError, ValueError):
        raise InputError(_TOO_COMPLEX, path) from None


def parse_toml(text: str, path: str) -> dict[str, Any]:
    import tomli  # Codex accepts TOML 1.1, which `tomllib` does not.

    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise InputError(_syntax_error("TOML", error.lineno), path) from None
    except (RecursionError, ValueError):
        raise InputError(_TOO_COMPLEX, path) from None


def _syntax_error(language: str, line: int) -> Phrase:
    return Phrase(f"not valid {language} (line {line})", f"不是合法的 {language}（第 {line} 行）")
