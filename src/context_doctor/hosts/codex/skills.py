"""The folders in which Codex looks for skills, and what it finds there."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from context_doctor.core.model import LeftOut, Origin, Phrase, State
from context_doctor.core.tree import entries, kind_of
from context_doctor.hosts.codex.config import SYSTEM_FOLDER
from context_doctor.hosts.codex.skill_file import Flaw, read_skill
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared import front_matter, omissions
from context_doctor.hosts.shared.files import DANGLING, Loaded, load, real_child
from context_doctor.hosts.shared.skills import Candidate, Root

PLUGIN = "user-plugin"
_MAX_DEPTH, _MAX_FOLDERS = 6, 2_000
MANIFEST_FOLDERS = (".codex-plugin", ".claude-plugin", ".cursor-plugin")
_LINKED = Phrase(
    "Codex skips a SKILL.md that is itself a link. Link its folder instead.",
    "Codex 会跳过本身是链接的 SKILL.md，请改为链接其所在目录。",
)
_NO_SKILL_FILE = Phrase("The folder has no SKILL.md.", "该目录中没有 SKILL.md。")
_BY_POLICY = Phrase(
    "The policy in its agents/openai.yaml keeps it out of the catalog.",
    "其 agents/openai.yaml 中的 policy 使它不出现在技能目录中。",
)
_TOO_MANY = Phrase(
    f"Codex searches only the first {_MAX_FOLDERS:,} folders in here.",
    f"Codex 只搜索其中的前 {_MAX_FOLDERS:,} 个目录。",
)


class CodexCandidate(Candidate, frozen=True, kw_only=True):
    root: Root
    relative: str  # From the root, as the catalog shows it.
    real_path: str


class Found(NamedTuple):
    candidates: list[CodexCandidate]
    left_out: list[LeftOut]


class SkillFinder:
    def __init__(self, setup: Setup, codex_home: str) -> None:
        self._setup, self._tree, self._codex_home = setup, setup.tree, codex_home
        self.system_root = Root("built-in", os.path.join(codex_home, "skills", ".system"))
        self.search, self._namespace = cache(self._search), cache(self._nearest_plugin)
        self._is_folder = cache(lambda path: kind_of(self._tree, path) == "directory")

    def roots(self, directories: Sequence[str], of_plugins: Iterable[str]) -> tuple[Root, ...]:
        """The skill folders that exist, in the order in which Codex numbers them."""
        join, home = os.path.join, self._setup.home
        roots = [Root("project-codex", join(d, ".codex", "skills")) for d in directories[::-1]]
        if not self._setup.repository_only:
            own = [
                Root("user-codex", join(self._codex_home, "skills")),
                Root("user-agents", join(home, ".agents", "skills")),
            ]
            roots = [root for root in roots if root.path != own[0].path] + own
        roots.append(self.system_root)
        if not self._setup.repository_only:
            roots.append(Root("admin", join(SYSTEM_FOLDER, "skills")))
        roots += (Root(PLUGIN, folder) for folder in of_plugins)
        roots += (Root("project-agents", join(d, ".agents", "skills")) for d in directories)
        return tuple(r for r in roots if r is self.system_root or self._is_folder(r.path))

    def _search(self, root: Root) -> Found:
        """Search for skills breadth first, visiting each real folder once."""
        tree, found = self._tree, Found([], [])
        queue = deque([("", start := tree.real(root.path))])
        seen = {start}
        full = False
        while queue:
            prefix, folder = queue.popleft()
            for name in sorted(entries(tree, folder)):
                if name.lower() == "skill.md":
                    self._read(root, f"{prefix}{name}", folder, found)
                elif name[0] == "." or prefix.count("/") == _MAX_DEPTH:
                    continue
                elif kind_of(tree, f"{folder}{os.sep}{name}") == "directory":
                    real = real_child(tree, folder, name)
                    full |= len(seen) == _MAX_FOLDERS
                    if real not in seen and not full:
                        seen.add(real)
                        queue.append((f"{prefix}{name}/", real))
        if full:
            found.left_out.append(LeftOut("skill", root.path, "skills", "not-read", _TOO_MANY))
        elif root.source != PLUGIN:
            found.left_out.extend(self._without_skill(root, found))
        return found

    def _without_skill(self, root: Root, found: Found) -> Iterator[LeftOut]:
        """Dangling links, and folders whose Markdown file has another name."""
        paths = [c.origin.path for c in found.candidates] + [it.path for it in found.left_out]
        used = {str(path)[len(root.path) + 1 :].partition(os.sep)[0] for path in paths}
        for name in sorted(set(entries(self._tree, root.path)) - used):
            path = os.path.join(root.path, name)
            inside = entries(self._tree, path)
            if load(self._tree, path, 0) == DANGLING:
                yield LeftOut("skill", path, name, "invalid", DANGLING)
            elif name[0] not in "._" and "README.md" in inside and "SKILL.md" not in inside:
                yield LeftOut("skill", path, name, "invalid", _NO_SKILL_FILE)

    def _read(self, root: Root, relative: str, folder: str, found: Found) -> None:
        path = os.path.join(root.path, *relative.split("/"))
        name = os.path.basename(folder)

        def skip(state: State, reason: Phrase, line: int = 1) -> None:
            found.left_out.append(LeftOut("skill", path, name, state, reason, line=line))

        if not path.endswith("SKILL.md"):
            return skip("invalid", omissions.letter_case("SKILL.md"))
        if self._tree.is_link(path):
            return skip("not-read", _LINKED)
        loaded = load(self._tree, path)
        if not isinstance(loaded, Loaded):
            return skip("invalid", loaded) if loaded else None
        data = loaded.data  # Of a huge file, whole lines: its front matter is what counts.
        header = read_skill(data if len(data) == loaded.size else data[: data.rfind(b"\n") + 1])
        if isinstance(header, Flaw):
            return skip("invalid", header.reason, header.line)
        name = self._namespace(folder) + (header.name or " ".join(name.split()))
        hidden = LeftOut("skill", path, name, "hidden", _BY_POLICY)
        found.candidates.append(
            CodexCandidate(
                name,
                header.description,
                Origin(root.source, "filesystem", path),
                line=header.line,
                body=header.body,
                hidden=None if self._model_may_use(folder) else hidden,
                root=root,
                relative=relative,
                real_path=os.path.join(folder, "SKILL.md"),
            )
        )
        return None

    def _model_may_use(self, folder: str) -> bool:
        loaded = load(self._tree, os.path.join(folder, "agents", "openai.yaml"))
        if not isinstance(loaded, Loaded) or b"policy" not in loaded.data:
            return True
        try:
            policy = front_matter.parse(loaded.data.decode("utf-8-sig")).get("policy")
            policy = msgspec.convert(policy, _Policy)
        except (front_matter.BadYaml, UnicodeDecodeError, msgspec.ValidationError):
            return True  # Codex ignores metadata that it cannot read.
        for_codex = not policy.products or "codex" in map(str.lower, policy.products)
        return for_codex and policy.allow_implicit_invocation is not False

    def _nearest_plugin(self, folder: str) -> str:
        """The `NAME:` prefix from the nearest plugin manifest at or above a real folder."""
        for manifest in self._manifests(folder):
            return f"{manifest.name.strip() or os.path.basename(folder)}:"
        parent = os.path.dirname(folder)
        at_top = self._setup.repository_only and kind_of(self._tree, os.path.join(folder, ".git"))
        return "" if parent == folder or at_top else self._namespace(parent)

    def _manifests(self, folder: str) -> Iterator["_Manifest"]:
        for name in MANIFEST_FOLDERS:
            if kind_of(self._tree, path := f"{folder}{os.sep}{name}{os.sep}plugin.json"):
                loaded = load(self._tree, path)
                try:
                    if isinstance(loaded, Loaded):
                        yield msgspec.json.decode(loaded.data, type=_Manifest)
                except (ValueError, RecursionError):
                    continue


class _Policy(msgspec.Struct):
    allow_implicit_invocation: bool | None = None
    products: tuple[str, ...] = ()


class _Manifest(msgspec.Struct):
    name: str = ""
