"""Entries for what a host leaves out, and for what cannot be seen from disk."""

import os
from collections.abc import Container, Iterable, Iterator

from context_doctor.core.model import LeftOut, Loss, Phrase, State, Unknown
from context_doctor.core.tree import Tree, entries, kind_of
from context_doctor.hosts import HOSTS, host_home
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import MAX_BYTES

# Each name that some host reads, and the one of an agent that is not a host here.
_INSTRUCTION_NAMES = dict.fromkeys(
    [*(name for host in HOSTS.values() for name in host.instruction_names), "GEMINI.md"]
)
_SKILL_FOLDERS = sorted({folder for host in HOSTS.values() for folder in host.skill_folders})


def instruction(
    path: str,
    state: State,
    reason: Phrase,
    line: int | None = None,
    lost_tokens: int = 0,
    blame: str | None = None,
) -> LeftOut:
    name = os.path.basename(path)
    return LeftOut(
        "instruction", path, name, state, reason, line=line, lost_tokens=lost_tokens, blame=blame
    )


def ignored_file(host: str, path: str, remedy: Phrase) -> Loss:
    title = HOSTS[host].title
    text = Phrase(f"{title} does not read this. {remedy.en}", f"{title} 不会读取它。{remedy.zh}")
    return Loss("ignored-file", text, path, 1)


def garbled(path: str, data: bytes, skill: str | None = None) -> Iterator[LeftOut]:
    """Report a file that is sent although it is not UTF-8: the model cannot read those parts."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        reason = Phrase(
            "It is not valid UTF-8, so the model gets garbled text. Save it as UTF-8.",
            "文件不是有效的 UTF-8，模型收到的是乱码。请另存为 UTF-8。",
        )
        line = data.count(b"\n", 0, error.start) + 1
        if skill is None:
            yield instruction(path, "invalid", reason, line)
        else:
            yield LeftOut("skill", path, skill, "invalid", reason, line=line)


def letter_case(name: str) -> Phrase:
    return Phrase(
        f"Letter case matters here: only {name} is read. Rename it.",
        f"此处区分大小写：只有 {name} 会被读取。请重命名。",
    )


def misspelt(tree: Tree, directory: str, name: str) -> Iterator[str]:
    """The paths of `name` in a few other letter cases. The directory may be too big to list."""
    if kind_of(tree, os.path.join(directory, name)) is None:
        for spelling in dict.fromkeys([name.lower(), name.capitalize(), name.upper()]):
            if kind_of(tree, path := os.path.join(directory, spelling)):
                yield path


def misspelt_instructions(tree: Tree, directory: str, name: str) -> Iterator[LeftOut]:
    for path in misspelt(tree, directory, name):
        yield instruction(path, "not-read", letter_case(name))


def unread_instructions(
    tree: Tree,
    directory: str,
    host: str,
    *,
    read: Container[str] | None = None,
    also: Iterable[str] = (),
) -> Iterator[LeftOut]:
    """Other hosts' instruction files, this host's global one if it is misplaced here, and `also`.

    `read` holds the names that this host reads, if its config can change them.
    """
    entry = HOSTS[host]
    own = entry.instruction_names if read is None else read
    for name in dict.fromkeys([*_INSTRUCTION_NAMES, *also, f"{entry.home_folder}/AGENTS.md"]):
        if name not in own and kind_of(tree, path := os.path.join(directory, *name.split("/"))):
            yield instruction(path, "not-read", _other_name(host))


def misnamed_instructions(setup: Setup, left_out: Iterable[LeftOut], host: str) -> Iterator[Loss]:
    """The unread files that can only be meant for this host: by letter case, or by their folder."""
    entry = HOSTS[host]
    misspellings = [letter_case(name) for name in entry.instruction_names]
    move = Phrase(
        f"{entry.title} reads no instructions in a project's {entry.home_folder}. "
        "Move the file up one folder.",
        f"{entry.title} 不读取项目 {entry.home_folder} 中的指令。请把文件移到上一级目录。",
    )
    for item in left_out:
        if item.kind == "instruction" and item.state == "not-read" and item.path:
            if item.reason in misspellings:
                yield Loss("ignored-file", item.reason, item.path, 1)
            elif item.reason == _other_name(host) and _is_misplaced(setup, item.path, host):
                yield Loss("ignored-file", move, item.path, 1)


def _is_misplaced(setup: Setup, path: str, host: str) -> bool:
    """Not if it may supplement a file above it, or be the global file, kept among dotfiles."""
    tree, (folder, name) = setup.tree, os.path.split(path)
    if setup.repository_only or os.path.basename(folder) != HOSTS[host].home_folder:
        return False
    is_global = tree.real(path) == tree.real(os.path.join(host_home(host, setup), name))
    return not (is_global or kind_of(tree, os.path.join(os.path.dirname(folder), name)))


def _other_name(host: str) -> Phrase:
    title = HOSTS[host].title
    return Phrase(f"{title} does not read this name.", f"{title} 不读取这个名称。")


def unread_skills(setup: Setup, root: str, host: str, known: Container[str]) -> Iterator[LeftOut]:
    """Other hosts' skill folders in the project and the home, if they hold a skill not `known`."""
    entry = HOSTS[host]
    others = [folder for folder in _SKILL_FOLDERS if folder not in entry.skill_folders]
    for base in dict.fromkeys([root] if setup.repository_only else [root, setup.home]):
        for folder in others:
            path = os.path.join(base, folder, "skills")
            if missed := skill_count(setup.tree, path, known):
                reason = Phrase(
                    f"{entry.title} does not read this folder, so it misses {missed:,} of the "
                    "skills in it.",
                    f"{entry.title} 不读取这个目录，因此缺少其中的 {missed:,} 个技能。",
                )
                yield LeftOut("skill", path, f"{folder}/skills", "not-read", reason)


def skill_count(tree: Tree, folder: str, known: Container[str] = ()) -> int:
    """How many skills a folder holds, not counting those in `known`."""
    names = (name for name in entries(tree, folder) if name not in known)
    return sum(kind_of(tree, os.path.join(folder, name, "SKILL.md")) == "file" for name in names)


def unread_end(path: str) -> Unknown:
    return Unknown(
        Phrase(f"The end of {path}", f"{path} 的末尾"),
        Phrase(
            f"Only its first {MAX_BYTES:,} bytes were counted. Shorten the file.",
            f"只统计了前 {MAX_BYTES:,} 字节。请缩短文件。",
        ),
    )


def hook_output(events: Container[str]) -> Iterator[Unknown]:
    """An `Unknown` for hooks whose output Codex and Claude Code put into the request."""
    if names := ", ".join(name for name in ("SessionStart", "UserPromptSubmit") if name in events):
        yield Unknown(
            Phrase(f"The output of hooks: {names}", f"钩子的输出：{names}"),
            Phrase(
                "An audit runs no hook. After a session, --session latest counts their output.",
                "审计不会运行钩子。有过会话之后，--session latest 可统计它们的输出。",
            ),
        )
