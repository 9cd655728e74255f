"""Finds what the user's word means: a file, or everything that has this name."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import get_args

from context_doctor.core.errors import InputError
from context_doctor.core.homes import expand_home
from context_doctor.core.model import Context, Phrase, Value
from context_doctor.core.tree import kind_of
from context_doctor.features.explain.entries import Entry, entries
from context_doctor.features.explain.project import Project
from context_doctor.features.explain.result import Kind
from context_doctor.hosts import HOSTS

_NEAREST, _MOST_COMPARED = 5, 500
_LONGEST = 4_096
_FOLDER_KINDS: dict[str, Kind] = {"skills": "skill", "commands": "skill", "agents": "agent"}
_IN_FOLDER = r"/\.\w+/(?:(skills)/[^/]+|(commands|agents)/.+)\.md$"


class Subject(Value, frozen=True):
    kind: Kind
    name: str
    path: str | None
    is_file: bool  # The user means this file; else whatever has the name on each host.


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A name in one spelling, since hosts differ: `Bash` or `bash`, `a-b` or `a_b`."""
    return name.lower().replace("-", "_")


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".mdc", ".mdx", ".markdown"))


def find_subjects(project: Project, word: str) -> list[Subject]:
    if len(word) > _LONGEST or "\0" in word or not word.strip():
        raise InputError(Phrase("give a file or a name", "请给出文件或名称"))
    is_home = word.startswith(("~/", "~\\"))
    path = expand_home(word if is_home else os.path.join(project.cwd, word), project.home)
    if kind_of(project.tree, skill := os.path.join(path, "SKILL.md")):
        path = skill
    if os.path.lexists(path) and not os.path.isdir(path):
        return _of_file(project, _as_hosts_spell(project, path))
    name = key(word.strip().lstrip("/$@"))  # As typed in a host's prompt.
    names: set[str] = set()
    for known in _known(project):
        found: dict[tuple[str, str | None], Subject] = {}
        for subject in known:
            names.add(subject.name)
            if name in _spellings(subject):
                identity = subject.path if subject.is_file else key(subject.name)
                found.setdefault((subject.kind, identity), subject)
        if found:
            return list(found.values())
    if tool := next(_of_known_server(project, word), None):
        return [tool]
    raise _unknown(project, word, names, is_directory=os.path.isdir(path))


def _as_hosts_spell(project: Project, path: str) -> str:
    """The path as hosts report it: links are resolved in the working directory, not below it."""
    head, mark, rest = path.partition(f"{os.sep}.")
    if not mark:
        head, rest = os.path.split(path)
    return os.path.join(project.real(head or os.sep), mark[1:] + rest)


def _of_file(project: Project, path: str) -> list[Subject]:
    contexts, real = project.contexts(project.hosts), project.real(path)
    if real in (file.real_path for c in contexts for file in c.instructions.files):
        return [Subject("instruction", os.path.basename(path), path, is_file=True)]

    def listed(kind: Kind) -> list[Entry]:
        known = (entry for context in contexts for entry in entries(context, kind))
        return [entry for entry in known if entry.path in (path, real)]

    if path.endswith((".json", ".toml", ".yml", ".yaml")) and not listed("server"):
        contexts = project.contexts(HOSTS)
    if servers := dict.fromkeys(entry.name for entry in listed("server")):
        return [Subject("server", name, path, is_file=False) for name in servers]
    kinds: tuple[Kind, ...] = ("skill", "agent")
    for kind in kinds:
        if own := listed(kind):
            return [Subject(kind, own[0].name, path, is_file=True)]
    return [_by_place(path)]


def _by_place(path: str) -> Subject:
    """What kind of item a file is, judging by its path alone."""
    folder, name = os.path.split(path)
    if name.lower() == "skill.md":
        return Subject("skill", os.path.basename(folder), path, is_file=True)
    if place := re.search(_IN_FOLDER, path.replace(os.sep, "/")):
        return Subject(_FOLDER_KINDS[place[1] or place[2]], name[:-3], path, is_file=True)
    return Subject("instruction", name, path, is_file=True)


def _known(project: Project) -> Iterator[Iterable[Subject]]:
    """All known subjects in batches, nearest first, so that most names need one prediction."""
    yield _named_in(project.contexts(project.hosts))
    yield _named_in(project.contexts(project.hosts, everywhere=True))
    yield _named_in(project.contexts(HOSTS))
    stock = (name for host in project.hosts for name in project.stock_tools(host))
    yield (Subject("tool", name, None, is_file=False) for name in stock)
    texts = filter(is_markdown, project.paths)
    paths = (os.path.normpath(os.path.join(project.root, name)) for name in texts)
    yield map(_by_place, filter(os.path.lexists, paths))


def _named_in(contexts: Iterable[Context]) -> Iterator[Subject]:
    for context in contexts:
        for kind in get_args(Kind):
            for entry in entries(context, kind):
                if kind != "instruction":
                    yield Subject(kind, entry.name, entry.path, is_file=False)
                elif entry.path and not os.path.isdir(entry.path):
                    yield Subject(kind, entry.name, entry.path, is_file=True)


def _spellings(subject: Subject) -> list[str]:
    """The names that match a subject: its own, the same without a prefix, and its file's."""
    name = key(subject.name)
    if subject.kind == "tool":
        return [name, name.split("__", 2)[-1]]
    if subject.kind == "instruction":
        return [name, os.path.splitext(name)[0]]
    names = [name, name.rpartition(":")[2]]
    if subject.kind != "server" and subject.path:
        folder, file = os.path.split(key(subject.path))
        names.append(os.path.basename(folder) if file == "skill.md" else file.removesuffix(".md"))
    return names


def _of_known_server(project: Project, tool: str) -> Iterator[Subject]:
    """The tool as a subject if its server is known, though that server's tools were not listed."""
    for subject in _named_in(project.contexts(project.hosts)):
        if subject.kind == "server" and key(tool).startswith(f"mcp__{key(subject.name)}__"):
            yield Subject("tool", tool, None, is_file=False)


def _alike(project: Project, path: str) -> list[str]:
    """Files to suggest: those of this name, else of this type.

    Comparing all paths would be slow.
    """
    name = os.path.basename(path).lower()
    named = [p for p in project.paths if p.rpartition("/")[2].lower() == name]
    typed = (p for p in project.paths if p.lower().endswith(os.path.splitext(name)[1]))
    return sorted(named or typed, key=len)[:_MOST_COMPARED]


def _unknown(project: Project, word: str, names: set[str], *, is_directory: bool) -> InputError:
    from difflib import get_close_matches

    if is_directory:
        return InputError(
            Phrase(
                "a directory: name a file in it, or run context-doctor on it",
                "这是目录：请指定其中的文件，或对它运行 context-doctor",
            ),
            word,
        )
    if re.search(r".[/\\]|\.(md|mdc|json|toml|ya?ml)$", word):
        here = (
            os.path.relpath(os.path.join(project.root, p), project.cwd)
            for p in _alike(project, word)
        )
        files = ", ".join(get_close_matches(word, list(here), n=_NEAREST, cutoff=0.3))
        cause = Phrase(f"no such file; nearest: {files}", f"没有这个文件；最接近的：{files}")
        return InputError(cause if files else Phrase("no such file", "没有这个文件"), word)
    wanted = key(os.path.basename(word))
    by_key = {key(name): name for name in sorted(names)}
    by_key |= {k.split("__", 2)[-1]: n for k, n in by_key.items() if k.startswith("mcp__")}
    near = get_close_matches(wanted, by_key, n=_NEAREST, cutoff=0.7)
    near += [name for name in by_key if wanted in name]
    near = near or get_close_matches(wanted, by_key, n=_NEAREST, cutoff=0)
    nearest = ", ".join([*dict.fromkeys(by_key[name] for name in near)][:_NEAREST])
    en = (
        f"no file, skill, sub-agent, tool or server is named {word!r}; nearest: {nearest or 'none'}"
    )
    zh = f"没有名为 {word!r} 的文件、技能、子代理、工具或服务器；最接近的：{nearest or '无'}"
    contexts = project.contexts(project.hosts)
    if unasked := {s.name for c in contexts for s in c.tools.servers if s.listing is None}:
        servers = ", ".join(sorted(unasked))
        en += f". The tools of {servers} are not known: add --probe-mcp"
        zh += f"。{servers} 的工具未知：请加上 --probe-mcp"
    losses = (loss for context in contexts for loss in context.losses)
    if broken := next((loss.path for loss in losses if loss.kind == "rejected-config"), None):
        en += f". A host rejects {broken}: explain that file"
        zh += f"。宿主拒绝了 {broken}：请对该文件运行 explain"
    return InputError(Phrase(en, zh))
