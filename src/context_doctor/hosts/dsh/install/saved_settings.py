"""Take the plugin's saved settings out of a YAML file, and leave every other byte as it is."""

import re
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.core.tree import Disk, read_input
from context_doctor.hosts.dsh.install.profile import FILE_LIMIT
from context_doctor.hosts.dsh.plugin import PACKAGE, ROW

_OUR_KEYS = {"thresholdRatio", "defaultCwd", "cacheTtlMs", "tool", "onDemand"}
_GAP = r"(?:\s|#.*\n)*"


def without_ours(file: Path, *, installed: bool) -> str | None:
    """The text of a patch (a list of rows) or of settings.yaml (a map); None if none is ours.

    Unless the plugin was `installed`, its id may be another's, and an entry must show whose it is.
    """
    if not file.is_file() or ROW.encode() not in file.read_bytes():
        return None
    text = original = read_input(Disk(), str(file), FILE_LIMIT)
    # Parsing again after each removal also proves that the rest is still valid.
    while (root := _parse(file, text)) and (entry := _our_entry(root, installed)):
        text = _cut(text, root, *entry)
    if text == original:
        return None
    return "\ufeff" * file.read_bytes().startswith(b"\xef\xbb\xbf") + text


def _parse(file: Path, text: str) -> Node | None:
    try:
        root: Node | None = YAML(typ="safe", pure=True).compose(text)
    except (YAMLError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        raise InputError(
            Phrase(
                f"cannot take out the {ROW} entry (YAML error near line {line}); delete it by hand",
                f"无法移除 {ROW} 条目（第 {line} 行附近有 YAML 错误）；请手动删除",
            ),
            str(file),
        ) from None
    return root


def _our_entry(root: Node, installed: bool) -> tuple[Node, Node] | None:
    """The first and the last node of one entry."""
    if isinstance(root, MappingNode):
        for key, value in root.value:
            if key.value == ROW and (installed or _is_our_config(value)):
                return key, value
    if isinstance(root, SequenceNode):
        return next(((row, row) for row in root.value if _is_our_row(row, installed)), None)
    return None


def _is_our_row(row: Node, installed: bool) -> bool:
    fields = _fields(row)
    if "id" not in fields or fields["id"].value != ROW or "insert" in fields:
        return False
    if "name" in fields:
        return bool(fields["name"].value == PACKAGE)
    return installed or _is_our_config(fields.get("config"))


def _is_our_config(config: Node | None) -> bool:
    keys = _fields(config).keys()
    return bool(keys) and keys <= _OUR_KEYS


def _fields(node: Node | None) -> dict[str, Node]:
    pairs = node.value if isinstance(node, MappingNode) else ()
    return {key.value: value for key, value in pairs if isinstance(key, ScalarNode)}


def _cut(text: str, root: Node, first: Node, last: Node) -> str:
    start, end = first.start_mark.index, max(_end(text, first), _end(text, last))
    if getattr(root, "flow_style", False):
        after, commas = re.subn(rf"\A({_GAP}),", r"\1", text[end:])
        return (text[:start] if commas else re.sub(r",\s*\Z", "", text[:start])) + after
    is_list = isinstance(root, SequenceNode)
    opening = r"(?<![^\r\n])" + (r"(?= *-\s)" if is_list else "")  # A row opens with its dash.
    start = max(line.start() for line in re.finditer(opening, text) if line.start() <= start)
    rest_of_line, newline = re.findall(r"\A([^\r\n]*)(\r?\n|\r|)", text[end:])[0]
    # The host refuses a patch that holds only comments.
    empty = f"[]{newline}" if is_list and len(root.value) == 1 else ""
    return text[:start] + empty + text[end + len(rest_of_line + newline) :]


def _end(text: str, node: Node) -> int:
    """Where a node's own text ends.

    The parser's end mark would include the next entry's comments.
    """
    if isinstance(node, MappingNode | SequenceNode) and not node.flow_style:
        children = node.value[-1] if isinstance(node, MappingNode) else node.value[-1:]
        return max(_end(text, child) for child in children)
    if node.start_mark.index == node.end_mark.index:  # An empty value is marked at what follows.
        return 0
    return len(text[: node.end_mark.index].rstrip())
