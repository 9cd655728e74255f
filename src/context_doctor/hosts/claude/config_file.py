"""Reads a JSON config as Claude Code does. A file that it rejects is empty, with a finding."""

import codecs
from typing import Any

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.formats import parse_json
from context_doctor.core.model import Loss, LossKind, Phrase, Value
from context_doctor.core.tree import Tree, kind_of
from context_doctor.hosts.shared.files import MAX_CONFIG_BYTES, line_with

Json = dict[str, Any]

IGNORES_FILE = Phrase("Claude Code ignores this whole file", "Claude Code 会忽略整个文件")


class ConfigFile(Value, frozen=True):
    path: str
    data: Json
    text: str = ""
    losses: tuple[Loss, ...] = ()

    def loss(self, kind: LossKind, key: str, text: Phrase) -> Loss:
        """A loss at the line of `key`; of a dotted key, at the line of its last part."""
        line = line_with(self.text, *(f'"{part}"' for part in (key, *key.split(".")[::-1])))
        return Loss(kind, text, self.path, line or 1, subject=key)

    def rejected(self, cause: Phrase, key: str = "", effect: Phrase = IGNORES_FILE) -> "ConfigFile":
        text = Phrase(f"{effect.en}: {cause.en}. Correct it.", f"{effect.zh}：{cause.zh}。请修正。")
        return replace(self, data={}, losses=(self.loss("rejected-config", key, text),))


def read_config(
    tree: Tree, path: str, *, reads_utf16: bool = False, effect: Phrase = IGNORES_FILE
) -> ConfigFile:
    """Read one config file. `effect` says what Claude Code does if the file is broken."""
    file = ConfigFile(path, {})
    if kind_of(tree, path) is None:
        return file
    try:
        kind, size = tree.stat(path)
        if size > MAX_CONFIG_BYTES:
            en = f"{size:,} bytes is over the limit of {MAX_CONFIG_BYTES:,}"
            raise InputError(Phrase(en, f"{size:,} 字节，超过上限 {MAX_CONFIG_BYTES:,}"), path)
        if kind != "file":
            return file.rejected(Phrase("not a regular file", "不是普通文件"), effect=effect)
        data = tree.read(path, size)
    except OSError as error:
        cause = Phrase(f"it cannot be read ({error.strerror})", f"无法读取（{error.strerror}）")
        return file.rejected(cause, effect=effect)
    if data.startswith(codecs.BOM_UTF16_LE) and reads_utf16:
        text = data.decode("utf-16", "replace")
    elif b"\0" in data[:4]:
        return file.rejected(Phrase("it is not UTF-8", "不是 UTF-8 编码"), effect=effect)
    else:
        text = data.decode("utf-8-sig", "replace")
    try:
        value = parse_json(text, path) if text.strip() else {}
    except InputError as error:
        return file.rejected(error.cause, effect=effect)
    if not isinstance(value, dict):
        return file.rejected(Phrase("not a JSON object", "不是 JSON 对象"), effect=effect)
    return ConfigFile(path, value, text)


def table(value: object, *keys: str) -> Json:
    """The object under `keys`; empty if something else is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """The strings of a list. One string counts as a list of one."""
    return [item for item in (value if isinstance(value, list) else [value]) if type(item) is str]
