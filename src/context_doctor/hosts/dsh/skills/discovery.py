"""The folders in which DSH looks for skills, and what it finds there."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator

from context_doctor.core.model import LeftOut, Origin, Phrase, Unknown, Value
from context_doctor.core.tree import Tree, project_root
from context_doctor.hosts.dsh import unread
from context_doctor.hosts.dsh.settings import Homes, SkillSettings
from context_doctor.hosts.dsh.skills.catalog import hidden
from context_doctor.hosts.dsh.skills.file import Flaw, read_skill
from context_doctor.hosts.dsh.text import NotText, decode
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import ABSENT, DANGLING, MAX_BYTES, NOT_A_FILE
from context_doctor.hosts.shared.javascript import dictionary_order
from context_doctor.hosts.shared.skills import Candidate, Root


class Found(Value, frozen=True):
    """The result of a search for skills. `candidates` are in order of precedence."""

    candidates: list[Candidate]
    left_out: list[LeftOut]
    unknown: list[Unknown]


def roots(setup: Setup, settings: SkillSettings, homes: Homes, cwd: str) -> Iterator[Root]:
    stock = settings.include_default_roots
    if stock:
        project = project_root(setup.tree, cwd)  # By `.git`, whatever the config says.
        yield Root("project-dsh", os.path.join(project, ".dsh", "skills"))
        yield Root("project-agents", os.path.join(project, ".agents", "skills"))
    if setup.repository_only:
        return
    # The host resolves these against the directory that it starts in.
    yield from (Root("custom", _under(cwd, path)) for path in settings.custom_skill_dirs)
    if stock:
        yield Root(
            "user-dsh", os.path.join(homes.resolve(settings.dsh_home or homes.dsh), "skills")
        )
        agents = homes.resolve(settings.agents_home or homes.agents)
        yield Root("user-agents", os.path.join(agents, "skills"))
    from_environment = setup.environ.get("DSH_BUNDLED_SKILL_DIR") if stock else None
    if bundled := settings.bundled_skill_dir or from_environment:
        yield Root("bundled", _under(cwd, bundled))


def discover(tree: Tree, searched: Iterable[Root]) -> Found:
    found = Found([], [], [])
    failures: list[LeftOut] = []
    for root in searched:
        found.candidates.extend(_in_locale_order(root, list(_search(tree, root, found, failures))))
    found = Found(distinct(tree, found.candidates), _unique(tree, found.left_out), found.unknown)
    if not failures:
        return found
    reason = Phrase(
        "DSH sends no catalog at all while one skill entry cannot be read.",
        "只要有一个技能条目无法读取，DSH 就完全不发送技能目录。",
    )
    lost = (
        LeftOut("skill", skill.origin.path, skill.name, "dropped", reason, blame=failures[0].path)
        for skill in found.candidates
    )
    return Found([], [*_unique(tree, failures), *lost, *found.left_out], [])


def distinct(tree: Tree, candidates: list[Candidate]) -> list[Candidate]:
    """Keep one candidate for each real file: two roots or a link can lead to the same one."""
    uses = Counter(candidate.name for candidate in candidates)
    firsts: dict[object, Candidate] = {}
    for number, candidate in enumerate(candidates):
        contested = uses[candidate.name] > 1 and candidate.origin.path
        firsts.setdefault(tree.real(contested) if contested else number, candidate)
    return list(firsts.values())


def _unique(tree: Tree, items: list[LeftOut]) -> list[LeftOut]:
    firsts: dict[str, LeftOut] = {}
    for item in items:
        folder, name = os.path.split(item.path or "")  # Keep two dangling links apart.
        firsts.setdefault(os.path.join(tree.real(folder), name), item)
    return list(firsts.values())


def _search(tree: Tree, root: Root, found: Found, failures: list[LeftOut]) -> Iterator[Candidate]:
    try:
        names = sorted(tree.entries(root.path))
    except ABSENT:
        return
    except OSError as error:
        failures.append(_failure(root.path, error))
        return
    for name in names:
        if name == ".system" and root.source == "user-dsh":
            continue
        path = f"{root.path}{os.sep}{name}"
        try:
            if file := _locate(tree, path, found):
                yield from _load(tree, Origin(root.source, "filesystem", file[0]), *file, found)
        except OSError as error:
            failures.append(_failure(path, error))


def _locate(tree: Tree, entry: str, found: Found) -> tuple[str, int] | None:
    """The path and size of the skill file that a root's entry stands for."""
    path = f"{entry}{os.sep}SKILL.md"
    try:
        try:
            kind, size = tree.stat(path)
        except ABSENT:
            path, (kind, size) = entry, tree.stat(entry)
            if kind == "directory":
                found.left_out.extend(unread.in_skill_folder(tree, entry))
            if kind == "directory" or not entry.endswith(".md"):
                return None
    except ABSENT:
        found.left_out.append(LeftOut("skill", entry, _name(entry), "not-read", DANGLING))
        return None
    if kind != "file":
        found.left_out.append(LeftOut("skill", path, _name(path), "not-read", NOT_A_FILE))
        return None
    return path, size


def _load(tree: Tree, origin: Origin, path: str, size: int, found: Found) -> Iterator[Candidate]:
    data = tree.read(path, min(size, MAX_BYTES))
    if size > MAX_BYTES:
        data = data[: data.rfind(b"\n") + 1]
        found.unknown.append(_too_big(path))
    try:
        skill = read_skill(decode(data))
    except NotText as error:
        skill = Flaw(error.line, error.reason)
    if not isinstance(skill, Flaw):
        header, body = skill
        hiding = hidden(header.name, path, header.hidden_at) if header.hidden_at else None
        yield Candidate(
            header.name, header.description, origin, line=header.line, body=body, hidden=hiding
        )
    elif not os.path.basename(path).upper().startswith("README") or data.startswith(b"---"):
        found.left_out.append(
            LeftOut("skill", path, _name(path), "invalid", skill.reason, line=skill.line)
        )


def _in_locale_order(root: Root, candidates: list[Candidate]) -> list[Candidate]:
    """The entries in DSH's dictionary order, which decides between skills of one name."""
    uses = Counter(candidate.name for candidate in candidates)

    def key(candidate: Candidate) -> tuple[object, ...]:
        if uses[candidate.name] == 1:
            return ()
        entry = os.path.relpath(candidate.origin.path or "", root.path).partition(os.sep)[0]
        return dictionary_order(entry)

    return sorted(candidates, key=key)


def _under(directory: str, path: str) -> str:
    return os.path.normpath(os.path.join(directory, path))


def _name(path: str) -> str:
    """What to call a skill whose front matter gives no name."""
    folder, file = os.path.split(path)
    return os.path.basename(folder) if file == "SKILL.md" else file.removesuffix(".md")


def _failure(path: str, error: OSError) -> LeftOut:
    reason = Phrase(
        f"It cannot be read ({error.strerror}), which makes DSH drop the whole catalog.",
        f"无法读取（{error.strerror}），这会让 DSH 丢弃整个技能目录。",
    )
    return LeftOut("skill", path, _name(path), "invalid", reason)


def _too_big(path: str) -> Unknown:
    return Unknown(
        Phrase(f"The end of {path}", f"{path} 的末尾"),
        Phrase(
            f"Only the first {MAX_BYTES:,} bytes were read, and DSH ignores the skill if "
            "the rest is not UTF-8. Shorten the file.",
            f"只读取了前 {MAX_BYTES:,} 字节；若其余部分不是 UTF-8，DSH 会忽略该技能。请缩短文件。",
        ),
    )
