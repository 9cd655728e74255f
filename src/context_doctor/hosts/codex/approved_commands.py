"""The command prefixes that `rules/*.rules` approve. Codex lists them in each request."""

import os
import warnings
from collections.abc import Iterator, Sequence

from context_doctor.core.errors import InputError
from context_doctor.core.json_text import json_text
from context_doctor.core.model import Loss, Phrase, PromptPart, Value
from context_doctor.core.tokens import count
from context_doctor.core.tree import Tree, entries, kind_of, read_input
from context_doctor.hosts.codex.config import stops_codex
from context_doctor.hosts.codex.stock import stock
from context_doctor.hosts.shared.omissions import ignored_file

_MAX_PREFIXES, _MAX_CHARACTERS = 100, 5_000
_MAX_BYTES = 1_048_576  # A syntax tree takes far more memory than its source.
_LINKED = Phrase(
    "It skips a link here. Link the rules folder instead.",
    "这里的链接会被跳过，请改为链接 rules 目录。",
)
_DECISIONS = ("allow", "prompt", "forbidden")
_OTHER_CALLS = ("network_rule", "host_executable")

Prefix = tuple[str, ...]


class Approved(Value, frozen=True):
    parts: list[PromptPart]
    unknown: list[str]
    losses: list[Loss]


def approved_commands(tree: Tree, folders: Sequence[str]) -> Approved:
    found, prefixes = Approved([], [], []), dict[Prefix, str]()
    for folder in (os.path.join(it, "rules") for it in folders):
        for path in (os.path.join(folder, name) for name in sorted(entries(tree, folder))):
            if path.endswith(".rules") and tree.is_link(path):
                found.losses.append(ignored_file("codex", path, _LINKED))
            elif path.endswith(".rules") and kind_of(tree, path) == "file":
                try:
                    prefixes |= dict.fromkeys(_allowed(read_input(tree, path, _MAX_BYTES)), path)
                except SyntaxError as error:
                    text = stops_codex(Phrase("this rule is not valid", "这条规则不合法"))
                    found.losses.append(Loss("rejected-config", text, path, error.lineno or 1))
                except (
                    InputError,
                    ValueError,
                    TypeError,
                    LookupError,
                    RecursionError,
                    MemoryError,
                ):
                    found.unknown.append(f"rules/{os.path.basename(path)}")
    if prefixes:
        listed = sorted(prefixes, key=lambda it: (len(it), len("".join(it).encode()), it))
        lines = (f"- {json_text(it)}" for it in listed[:_MAX_PREFIXES])
        tokens = count("\n".join(lines)[:_MAX_CHARACTERS], "o200k")
        paths = list(prefixes.values())
        largest = max(dict.fromkeys(paths), key=paths.count)
        found.parts.append(PromptPart(largest, tokens + stock().effects["rules"].prompt))
    return found


def _allowed(source: str) -> Iterator[Prefix]:
    """The allowed prefixes in a Starlark file, parsed as Python.

    Nothing is run. Anything but calls with literal arguments raises ValueError.
    """
    import ast

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About escapes in strings.
        statements = ast.parse(source).body
    for statement in statements:
        match statement:
            case ast.Expr(ast.Call(ast.Name("prefix_rule"), args, keywords)):
                rule = dict(zip(("pattern", "decision"), map(ast.literal_eval, args), strict=False))
                rule |= {str(word.arg): ast.literal_eval(word.value) for word in keywords}
                if not rule.get("pattern") or rule.get("decision", "allow") not in _DECISIONS:
                    raise SyntaxError("invalid rule", ("", statement.lineno, 0, ""))
                if rule.get("decision", "allow") == "allow":
                    first, *rest = rule["pattern"]
                    for program in [first] if isinstance(first, str) else first:
                        yield tuple(map(_shown, (program, *rest)))
            case ast.Expr(ast.Call(ast.Name(name))) if name in _OTHER_CALLS:
                pass
            case _:
                raise ValueError


def _shown(word: str | list[str]) -> str:
    if isinstance(word, str):
        return word.encode(errors="replace").decode()
    return _shown(word[0] if len(word) == 1 else f"[{'|'.join(word)}]")
