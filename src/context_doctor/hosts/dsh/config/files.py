"""Read the host's YAML and JSON files as plain data, within limits."""

import re
from typing import Any, TypeVar

from context_doctor.core.errors import InputError
from context_doctor.core.formats import parse_json
from context_doctor.core.model import Phrase
from context_doctor.core.tree import Tree, read_bytes
from context_doctor.hosts.dsh.config import script
from context_doctor.hosts.shared.files import checked

MAX_BYTES = 1_048_576
MAX_DEPTH = 64
MAX_ALIASED_VALUES = 10_000

# The fast parser ignores a tag and reads 1_000 as a number. The host does neither.
_TAG_OR_UNDERSCORE = r"(?:^|[\s\[{,])(?:![!\w<]|[-+]?\d[\d.]*_)"

T = TypeVar("T")


class RejectedError(InputError):
    """A file that DSH rejects too. Any other `InputError` comes from a limit of our own."""


def exists(tree: Tree, path: str) -> bool:
    """Whether the path exists. An inaccessible file counts, so that reading it reports why."""
    try:
        tree.stat(path)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return False
    except OSError:
        pass
    return True


def read_json(tree: Tree, path: str, shape: type[T]) -> T:
    text = _text(tree, path)
    if text.startswith("\ufeff"):
        cause = Phrase("it starts with a BOM; save it without", "文件以 BOM 开头；请去掉后保存")
        raise RejectedError(cause, path)
    try:
        return checked(path, parse_json(text, path), shape)
    except InputError as error:
        raise RejectedError(error.cause, path) from None


def _text(tree: Tree, path: str) -> str:
    """Decode a file as Node does, replacing bytes that are not UTF-8."""
    data = read_bytes(tree, path, MAX_BYTES)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise RejectedError(
            Phrase("it is UTF-16; save it as UTF-8", "文件是 UTF-16；请另存为 UTF-8"), path
        )
    return data.decode(errors="replace")


class YamlFile:
    """A parsed file. `data` holds each `!!js` value unevaluated, as `{script.KEY: source}`."""

    def __init__(self, tree: Tree, path: str) -> None:
        self.path = path
        self.text = _text(tree, path).removeprefix("\ufeff")
        self.data = parse_yaml(self.text, path)
        self._lines: dict[str, int] | None = None

    def row_line(self, row_id: str) -> int | None:
        """The first line that names a row."""
        if self._lines is None:
            self._lines = {}
            for number, line in enumerate(self.text.split("\n"), 1):
                if "id" in line and not line.lstrip().startswith("#"):
                    for name in re.findall(r"""\bid["']?:\s*["']?([^\s,}"']+)""", line):
                        self._lines.setdefault(name, number)
        return self._lines.get(row_id)


def parse_yaml(text: str, path: str) -> Any:
    content = [line for line in map(str.strip, text.split("\n")) if line[:1] not in ("", "#")]
    if content == ["[]"]:  # A new profile's patch: skip importing the parser.
        return []
    data = _bounded(_parse_untagged(text, path), path)
    tagged = any(
        re.search(_TAG_OR_UNDERSCORE, line) for line in content if "!" in line or "_" in line
    )
    return _bounded(_parse_tagged(text, path), path) if tagged else data


def _parse_untagged(text: str, path: str) -> Any:
    """Validate with the fast parser. It rejects `!!js` but ignores `!js`, so swap them."""
    from context_doctor.hosts.shared.yaml_reader import BadYaml, load

    # Each value that an alias repeats can be as long as the file.
    repeats = min(MAX_ALIASED_VALUES, 64 * MAX_BYTES // (len(text) + 1))
    try:
        return load(text.replace("!!js", "!js"), aliased_values=repeats, uses_per_anchor=repeats)
    except BadYaml as error:
        en, zh = _invalid_yaml(error.line)
        kind = InputError if re.search("(?i)alias|deep|recursion", error.cause) else RejectedError
        raise kind(Phrase(f"{en}: {error.cause}", f"{zh}：{error.cause}"), path) from None


def _parse_tagged(text: str, path: str) -> Any:
    from ruamel.yaml import YAML
    from ruamel.yaml.constructor import SafeConstructor
    from ruamel.yaml.error import YAMLError

    class Constructor(SafeConstructor):
        def flatten_mapping(self, node: object) -> None:
            """Turn off YAML's merge key: DSH treats `<<` as an ordinary key."""

    tag = "tag:yaml.org,2002:"
    Constructor.add_constructor(f"{tag}js", lambda _, node: {script.KEY: str(node.value)})
    for text_to_the_host in ("timestamp", "merge", "value"):
        Constructor.add_constructor(tag + text_to_the_host, lambda _, node: node.value)
    for kind in ("int", "float"):
        read = SafeConstructor.yaml_constructors[tag + kind]
        Constructor.add_constructor(
            tag + kind,
            lambda it, node, read=read: node.value if "_" in node.value else read(it, node),
        )
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = Constructor
    try:
        return yaml.load(text)
    except (YAMLError, ValueError, AssertionError) as error:  # Its message quotes the file.
        mark = getattr(error, "problem_mark", None)
        en, zh = _invalid_yaml(mark.line + 1 if mark else 0)
        if "constructor for the tag" in str(error):
            en, zh = f"{en}: the only extra tag is !!js", f"{zh}：额外的标签只支持 !!js"
        raise RejectedError(Phrase(en, zh), path) from None


def _invalid_yaml(line: int) -> Phrase:
    en, zh = (f" at line {line}", f"（第 {line} 行）") if line else ("", "")
    return Phrase(f"not valid YAML{en}", f"不是合法的 YAML{zh}")


def _bounded(data: Any, path: str) -> Any:
    level: list[Any] = [[data]]
    for _ in range(MAX_DEPTH + 1):
        nodes = ([*node, *node.values()] if isinstance(node, dict) else node for node in level)
        children = [child for node in nodes for child in node]
        if any(type(child) is int and child.bit_length() > 1024 for child in children):
            raise InputError(Phrase("a number is too long", "数字过长"), path)
        if not (level := [child for child in children if isinstance(child, dict | list)]):
            return data
    cause = Phrase(f"nested more than {MAX_DEPTH} levels deep", f"嵌套超过 {MAX_DEPTH} 层")
    raise InputError(cause, path)
