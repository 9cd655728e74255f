"""`check`, as the library, the command line and the GitHub action call it."""

import os
from collections.abc import Iterable

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Language, Phrase, Severity
from context_doctor.core.settings import FILE_NAME
from context_doctor.core.tokens import prepare
from context_doctor.core.tree import Disk, kind_of, project_root, upward
from context_doctor.features.arguments import StrPath, require_choice, tool_files, working_directory
from context_doctor.features.check.result import Verdict
from context_doctor.features.check.revisions import choose_revisions
from context_doctor.hosts import HOSTS, require_host
from context_doctor.repository.git import Git
from context_doctor.repository.hosts import ROOT, team_settings
from context_doctor.repository.view import View


def check_repository(
    path: StrPath = ".",
    *,
    budget: int | None = None,
    base: str | None = None,
    staged: bool = False,
    fail_on: Severity | None = None,
    host: str | None = None,
    tools: StrPath | Iterable[StrPath] = (),
    breakdown: bool = False,
    lang: Language = "en",
) -> Verdict:
    """Judge every directory of the project that holds `path`, from the repository alone.

    `budget`, `fail_on` and `host` (a name, or "all") replace those of `context-doctor.toml`, and
    `tools` adds to its tool lists. With `base`, a git ref, only what is new since then fails.
    `staged` checks the index in place of the working tree.
    `breakdown` splits every figure into files, sections, skills and tools.
    Raises `InputError` if no verdict can be given.
    """
    if budget is not None and budget < 0:
        raise InputError(
            Phrase(
                f"the budget must be 0 or more tokens, not {budget}",
                f"预算必须是 0 或更多 token，不能是 {budget}",
            )
        )
    if fail_on is not None:
        require_choice("severity", fail_on, Severity)
    if host is not None and host != "all":
        require_host(host)
    root = _root(working_directory(path))
    with Git(root) as git:
        revisions = choose_revisions(git, base, staged=staged)
        # These are slow to load, and git lists the files meanwhile.
        from context_doctor.features.check.reading import Reading
        from context_doctor.features.check.tool_lists import tool_lists
        from context_doctor.features.check.verdict import judge

        written = team_settings(View(revisions.files, root), root)
        settings = replace(
            written,
            budget=written.budget if budget is None else budget,
            fail_on=fail_on or written.fail_on,
            hosts=tuple(HOSTS) if host == "all" else (host,) if host else written.hosts,
        )
        for name in settings.hosts or ():
            prepare(HOSTS[name].vocabulary)
        view = View(revisions.files, ROOT, as_checkout=True)
        lists = tool_lists(view, root, settings, tool_files(tools))
        reading = Reading(view, os.path.join(root, ""), settings, lists)
        verdict = judge(reading, revisions, settings, written, lang)
        if breakdown:
            from context_doctor.features.check.breakdown import break_down

            return replace(verdict, breakdown=break_down(reading, verdict.requests, lang))
        return verdict


def _root(directory: str) -> str:
    """The project root: the directory with `.git` or, in an unpacked archive, the settings file."""
    disk = Disk()
    for marker in (".git", FILE_NAME):
        root = project_root(disk, directory, (marker,))
        if kind_of(disk, os.path.join(root, marker)):
            return root
    # Not the names under a folder such as `.claude`: the home has those too.
    names = {name for host in HOSTS.values() for name in host.instruction_names if "/" not in name}
    for folder in list(upward(directory))[1:]:
        if any(kind_of(disk, os.path.join(folder, name)) for name in names):
            cause = Phrase(
                f"the project root is unclear: there is no .git, and {folder} has instructions "
                f"too; check that folder, or put a {FILE_NAME} at the root",
                f"无法确定项目根目录：没有 .git，而 {folder} 中也有指令文件；"
                f"请检查那个目录，或在根目录放一个 {FILE_NAME}",
            )
            raise InputError(cause, directory)
    return directory
