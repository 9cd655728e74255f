"""Proposes the edits that lose no meaning, proves them on every host, and prices them."""

import os
from collections.abc import Iterable

from context_doctor.core.model import Language
from context_doctor.core.settings import Settings
from context_doctor.core.tree import Disk, is_within, project_root
from context_doctor.features.arguments import StrPath, working_directory
from context_doctor.features.fix.kinds import KINDS
from context_doctor.features.fix.plan import Plan
from context_doctor.features.fix.project import Project
from context_doctor.features.fix.request import parse_request
from context_doctor.features.fix.result import Fix
from context_doctor.features.fix.survey import Place, Survey
from context_doctor.hosts import require_host
from context_doctor.hosts.interface import Setup
from context_doctor.repository.git import Git
from context_doctor.repository.hosts import repository_only, team_hosts, team_settings
from context_doctor.repository.scope import Scope
from context_doctor.repository.sources import ignored_paths, working_files
from context_doctor.repository.view import View


def propose_fix(
    path: StrPath = ".",
    *,
    target: str | int | None = None,
    move: str | Iterable[str] = (),
    hide: str | Iterable[str] = (),
    host: str | None = None,
    apply_in: StrPath | None = None,
    lang: Language = "en",
) -> Fix:
    """A diff of the edits that lose no meaning in the project that holds `path`. Writes nothing.

    `target`, `move`, `hide` and `host` are the command's options.

    `apply_in` is where `git apply` will run. In a subdirectory it silently skips the files
    outside, and part of a diff is not proven, so the diff then keeps to that subdirectory.
    """
    request = parse_request(target=target, move=move, hide=hide)
    cwd = working_directory(path)
    root = project_root(Disk(), cwd)
    scope = root if apply_in is None else os.path.realpath(apply_in)
    settings = team_settings(Disk(), root)
    host = team_hosts(settings)[0] if host is None else host
    require_host(host)
    with Git(root) as git:
        plan = Plan(_survey(git, cwd, settings), scope if is_within(scope, root) else root)
        if request:
            from context_doctor.features.fix.shrink import shrink  # Plain `fix` needs none of it.

            return shrink(plan, request, Place(True, host, cwd), settings, lang)
        for kind in KINDS:
            if kind.rule not in settings.disable:
                plan.apply_until_stable(kind)
        return plan.result(cwd, lang)


def _survey(git: Git, cwd: str, settings: Settings) -> Survey:
    files, ignored = working_files(git, stored_line_ends=False), ignored_paths(git)
    project = Project(git, files, Scope(settings))
    survey = Survey(
        project,
        local=Setup(Disk(), os.environ),
        clone=repository_only(View(project, git.root)),
        team=team_hosts(settings),
    )
    survey.explore([*files.paths, *ignored()], cwd)
    return survey
