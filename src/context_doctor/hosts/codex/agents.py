"""Sub-agent roles. Codex describes each one in the tool that starts a sub-agent."""

import os
from collections.abc import Iterator

from context_doctor.core.errors import InputError
from context_doctor.core.formats import parse_toml
from context_doctor.core.model import Loss, Phrase, Value
from context_doctor.core.tree import Tree, entries, kind_of, read_input
from context_doctor.hosts.codex.config import Layer, Table
from context_doctor.hosts.codex.layers import Layered
from context_doctor.hosts.codex.validation import constraints, without_rejected
from context_doctor.hosts.shared.files import MAX_BYTES

_OWN_KEYS = ("name", "description", "nickname_candidates")
_MAX_DEPTH = 8


class Roles(Value, frozen=True):
    text: str
    losses: list[Loss]
    files: list[str]


def read_roles(tree: Tree, layered: Layered) -> Roles:
    roles: dict[str, Table] = {}
    losses, files = [], []
    declared = {k: v for k, v in (layered.config.agents or {}).items() if isinstance(v, dict)}
    named = {str(role.get("config_file")) for role in declared.values()}
    for name, role in declared.items():
        try:
            own = _read(tree, str(role["config_file"])) if "config_file" in role else {}
            roles[str(own.get("name", name))] = _complete(role | own, "description")
        except InputError as error:
            losses.append(layered.loss("rejected-agent", ("agents", name), _skipped(error)))
    for folder in layered.folders:
        for path in _files(tree, os.path.join(folder, "agents")):
            files.append(path)
            try:
                if path not in named:
                    role = _read(tree, path)
                    _complete(role, "name", "description", "developer_instructions")
                    roles[role["name"]] = role
            except InputError as error:
                losses.append(Loss("rejected-agent", _skipped(error), path, 1))
    return Roles("".join(_described(*item) for item in sorted(roles.items())), losses, files)


def _files(tree: Tree, folder: str, depth: int = 0) -> Iterator[str]:
    for path in (os.path.join(folder, name) for name in sorted(entries(tree, folder))):
        if kind_of(tree, path) != "directory":
            yield from [path] if path.endswith(".toml") else ()
        elif depth < _MAX_DEPTH and not tree.is_link(path):
            yield from _files(tree, path, depth + 1)


def _read(tree: Tree, path: str) -> Table:
    """Read a role's TOML file. Unlike in `config.toml`, an unknown key is an error."""
    role = parse_toml(read_input(tree, path, MAX_BYTES), path)
    wrong = [key for key in role if key not in _OWN_KEYS and key not in constraints()]
    wrong += (loss.subject for loss in without_rejected(Layer(path, "", role)).losses)
    if keys := ", ".join(wrong):
        raise InputError(Phrase(f"it does not accept {keys}", f"不接受 {keys}"), path)
    return role


def _complete(role: Table, *required: str) -> Table:
    filled = {key for key, value in role.items() if isinstance(value, str) and value.strip()}
    if missing := ", ".join(key for key in required if key not in filled):
        raise InputError(Phrase(f"it lacks {missing}", f"缺少 {missing}"))
    return role


def _skipped(error: InputError) -> Phrase:
    en, zh = error.cause
    return Phrase(f"Codex skips this role: {en}.", f"Codex 会跳过这个角色：{zh}。")


def _described(name: str, role: Table) -> str:
    """A role's description. Codex's own wording is replaced by filler of the same size."""
    fixed = [role[key] for key in ("model", "model_reasoning_effort") if key in role]
    words = " word" * (6 + 8 * len(fixed))
    note = f"\n-{words} {' '.join(f'`{value}`' for value in fixed)}" if fixed else ""
    return f"{name}: {{\n{role['description'].strip()}{note}\n}}\n"
