"""What Codex requires of one SKILL.md."""

import re
from typing import Any

from context_doctor.core.model import Phrase, Value
from context_doctor.hosts.shared import front_matter

_FENCED = r"[^\S\n]*---[^\S\n]*\n(.*?)^[^\S\n]*---[^\S\n]*$"
_MAX_NAME = 64


class Header(Value, frozen=True):
    name: str  # Empty where the folder names the skill.
    description: str
    line: int
    body: str


class Flaw(Value, frozen=True):
    line: int
    reason: Phrase


def read_skill(data: bytes) -> Header | Flaw:
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        reason = Phrase(
            "It is not valid UTF-8, so Codex skips it. Save it as UTF-8.",
            "文件不是有效的 UTF-8，Codex 会跳过它。请另存为 UTF-8。",
        )
        return Flaw(data.count(b"\n", 0, error.start) + 1, reason)
    if not (fenced := re.match(_FENCED, text, re.DOTALL | re.MULTILINE)):
        return Flaw(1, _unfenced(text))
    yaml = fenced[1].replace("\r\n", "\n")
    try:
        fields = _fields(yaml)
    except front_matter.BadYaml as error:
        reason = Phrase(
            f"The front matter is not valid YAML ({error.cause}).",
            f"前置信息不是合法的 YAML（{error.cause}）。",
        )
        return Flaw(error.line, reason)
    name, description = (_text(yaml, key, fields.get(key)) for key in ("name", "description"))
    if fault := _fault(yaml, fields, name, description):
        return Flaw(front_matter.key_line(yaml, fault[0]), fault[1])
    line = front_matter.key_line(yaml, "description")
    return Header(name, description, line, text[fenced.end() :].strip())


def _fields(yaml: str) -> dict[Any, Any]:
    try:
        return front_matter.parse(yaml, last_key_wins=True)
    except front_matter.BadYaml as error:
        try:
            return front_matter.parse(_quoted(yaml), last_key_wins=True)
        except front_matter.BadYaml:
            raise error from None


def _quoted(yaml: str) -> str:
    """Quote each value that holds `: ` or starts like a list, as Codex does when parsing fails."""
    lines, block_indent = yaml.split("\n"), None
    for number, line in enumerate(lines):
        indent = len(line) - len(line.lstrip(" "))
        if block_indent is not None and (indent > block_indent or not line.strip()):
            continue
        key, _, rest = line.partition(":")
        value = re.split(r"\s#", rest)[0].strip() if key.strip() and rest[:1].isspace() else ""
        block_indent = indent if value.startswith(("|", ">")) else None
        if value and value[0] not in "|>'\"" and _is_prose(value):
            lines[number] = "{}: '{}'".format(key, value.replace("'", "''"))
    return "\n".join(lines)


def _is_prose(value: str) -> bool:
    if re.search(r":\s", value):
        return True
    try:
        return value[0] in "[{@`" and not front_matter.parse(f"key: {value}")
    except front_matter.BadYaml:
        return True


def _text(yaml: str, key: str, value: object) -> str:
    """A field as text. Codex keeps a number or a boolean as it was typed."""
    if isinstance(value, bool | int | float):
        typed = re.search(rf"^{key}:\s+(\S+)", yaml, re.MULTILINE)
        return typed[1] if typed else str(value)
    return " ".join(value.split()) if isinstance(value, str) else ""


def _fault(
    yaml: str, fields: dict[Any, Any], name: str, description: str
) -> tuple[str, Phrase] | None:
    for key in ("name", "description", "metadata"):
        if f"\n{yaml}".count(f"\n{key}:") > 1:
            return key, Phrase(f"The key {key} stands twice.", f"键 {key} 出现了两次。")
    for key in ("name", "description"):
        if isinstance(fields.get(key), list | dict):
            return key, Phrase(
                f"YAML does not read the {key} as text. Put it in quotes.",
                f"YAML 没有把 {key} 读作文本，请加上引号。",
            )
    if not isinstance(fields.get("metadata"), dict | None):
        return "metadata", Phrase("metadata must be a mapping.", "metadata 必须是映射。")
    if len(name) > _MAX_NAME:
        return "name", Phrase(
            f"The name is over {_MAX_NAME} characters.", f"name 超过 {_MAX_NAME} 个字符。"
        )
    if not description:
        return "description", Phrase(
            "The front matter has no description. Add one.", "前置信息缺少 description，请补上。"
        )
    return None


def _unfenced(text: str) -> Phrase:
    if text.startswith("\ufeff"):
        return Phrase(
            "It starts with a BOM, which hides the front matter from Codex. Save it without one.",
            "文件以 BOM 开头，Codex 因此找不到前置信息。请保存为不带 BOM 的 UTF-8。",
        )
    if text.startswith("---\r") and "\n" not in text:
        return Phrase(
            "Its lines end in a bare CR. Save it with LF or CRLF line ends.",
            "文件只用 CR 换行，请改用 LF 或 CRLF 保存。",
        )
    return Phrase(
        "Codex finds no front matter. The first line must be ---, with no blank line before it, "
        "and a later --- must close it.",
        "Codex 找不到前置信息。第一行必须是 ---，前面不能有空行，并由后面的一行 --- 结束。",
    )
