"""What DSH requires of one skill file."""

import re
from functools import lru_cache
from typing import Any

from context_doctor.core.formats import replace_lone_surrogates
from context_doctor.core.model import Phrase, Value
from context_doctor.hosts.shared import front_matter
from context_doctor.hosts.shared.javascript import SPACE, one_line

_NAME = r"[a-z0-9]+(?:-[a-z0-9]+)*"
_HIDE, _USER = "disable-model-invocation", "user-invocable"
_OUTDATED = {"disableModelInvocation": _HIDE, "modelInvocable": _HIDE, "userInvocable": _USER}
_TRUE, _FALSE = ("1", "true", "yes", "on"), ("0", "false", "no", "off")
_MISTYPED_COLON = r"^(?:[a-z-]+(?:：|:[\xa0\u3000])|(?:name|description):\S)"
_TAG = r"(:[ \t]+!)!(?!str\s)"
# A line in the first column that is no key, comment, marker or last closing bracket.
_UNINDENTED = r"\n(?![ \t\r\n#?:%-]|\.\.\.|[\]}][ \t\r]*[#\n]|.*:[ \t\r\n])."


class Header(Value, frozen=True):
    name: str
    description: str
    line: int  # Of the description.
    hidden_at: int | None  # The line that hides the skill from the model.


class Flaw(Value, frozen=True):
    """Why the host ignores the file."""

    line: int
    reason: Phrase


def read_skill(text: str) -> tuple[Header, str] | Flaw:
    """The skill's header and body."""
    fenced = front_matter.split(text)
    if fenced is None:
        return Flaw(1, _unfenced(text))
    # The engine audits the same skills again and again; only short headers are worth keeping.
    header = (_recent_header if len(fenced.yaml) < 4096 else _header)(fenced.yaml)
    return header if isinstance(header, Flaw) else (header, fenced.body.strip(SPACE))


def _header(yaml: str) -> Header | Flaw:
    try:
        fields = _fields(yaml)
    except front_matter.BadYaml as error:
        return _mistyped(yaml) or Flaw(error.line, _bad_yaml(error.cause))
    if fault := _fault(fields):
        key, reason = fault
        return Flaw(front_matter.key_line(yaml, key), reason)
    hidden_at = front_matter.key_line(yaml, _HIDE) if _flag(fields.get(_HIDE)) else None
    line = front_matter.key_line(yaml, "description")
    return Header(fields["name"], one_line(fields["description"]), line, hidden_at)


_recent_header = lru_cache(maxsize=4096)(_header)


def _fields(yaml: str) -> dict[Any, Any]:
    """The mapping as the host's parser, JavaScript's `yaml`, reads it."""
    if "\r" in yaml:  # For that parser a bare CR, like U+2028, is a space and not a line end.
        yaml = re.sub("\r(?!\n)", "\u2028", yaml)
    yaml = yaml.removeprefix("\ufeff")
    try:
        fields = front_matter.parse(yaml)
    except front_matter.BadYaml:  # It also accepts inapplicable tags and lone surrogates.
        tolerated = replace_lone_surrogates(re.sub(_TAG, r"\1", yaml))
        fields = front_matter.parse(tolerated)
    if not yaml.lstrip().startswith("{") and (stray := re.search(_UNINDENTED, f"\n{yaml}")):
        line = yaml.count("\n", 0, stray.start()) + 2
        raise front_matter.BadYaml(line, "this line continues a value, so it must be indented")
    return fields


def _fault(fields: dict[Any, Any]) -> tuple[str, Phrase] | None:
    for key in ("name", "description"):
        if fields.get(key) in (None, ""):
            return key, Phrase(
                f"The front matter has no {key}. Add one.", f"前置信息缺少 {key}，请补上。"
            )
        if not isinstance(fields[key], str):
            return key, Phrase(
                f"YAML does not read the {key} as text. Put it in quotes.",
                f"YAML 没有把 {key} 读作文本，请加上引号。",
            )
    if not re.fullmatch(_NAME, fields["name"]):
        return "name", Phrase(
            "The name must be lower-case letters and digits, joined by single hyphens.",
            "name 只能由小写字母和数字组成，中间用单个连字符连接。",
        )
    for key, current in _OUTDATED.items():
        if key in fields:
            return key, Phrase(
                f"DSH refuses the outdated key {key}. Use {current}.",
                f"DSH 不接受已废弃的键 {key}，请改用 {current}。",
            )
    for key in (_HIDE, _USER):
        if key in fields and _flag(fields[key]) is None:
            return key, Phrase(f"{key} must be true or false.", f"{key} 必须是 true 或 false。")
    return None


def _flag(value: object) -> bool | None:
    if isinstance(value, str):
        return True if value.lower() in _TRUE else False if value.lower() in _FALSE else None
    return bool(value) if value in (0, 1) else None


def _mistyped(yaml: str) -> Flaw | None:
    """Find a full-width colon or an odd space: hard to see, and the parser blames another line."""
    if not (typo := re.search(_MISTYPED_COLON, yaml, re.MULTILINE)):
        return None
    reason = Phrase(
        "A key needs an ASCII colon and a plain space after it. Type them again.",
        "键的后面必须是半角冒号和一个半角空格，请重新输入。",
    )
    return Flaw(yaml.count("\n", 0, typo.start()) + 2, reason)


def _bad_yaml(cause: str) -> Phrase:
    if cause.startswith("mapping values"):
        return Phrase(
            'A value holds ": ", which is not valid YAML. Put the value in quotes.',
            "值中含有“: ”，不是合法的 YAML。请给该值加上引号。",
        )
    if cause.startswith(("unexpected character", "while parsing a block mapping")):
        return Phrase(
            f"The front matter is not valid YAML ({cause}). Put the value in quotes.",
            f"前置信息不是合法的 YAML（{cause}）。请给该值加上引号。",
        )
    return Phrase(
        f"The front matter is not valid YAML ({cause}).", f"前置信息不是合法的 YAML（{cause}）。"
    )


def _unfenced(text: str) -> Phrase:
    if text.startswith(("---\n", "---\r\n")):
        return Phrase(
            "The front matter never closes: no later line is exactly ---.",
            "前置信息没有结束：后面没有恰好为 --- 的一行。",
        )
    if text.startswith("---\r"):
        return Phrase(
            "Its lines end in a bare CR. Save it with LF or CRLF line ends.",
            "文件只用 CR 换行，请改用 LF 或 CRLF 保存。",
        )
    if text.lstrip(SPACE).startswith("---"):
        return Phrase(
            "The first line must be exactly ---, with no blank line before it or space after it.",
            "第一行必须恰好是 ---，前面不能有空行，后面不能有空格。",
        )
    return Phrase(
        "It has no front matter. Start it with a name and a description between --- lines.",
        "文件没有前置信息。请在开头的两行 --- 之间写上 name 和 description。",
    )
