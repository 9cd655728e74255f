"""`check` and `fix`, as the library and the command line call them."""

import os
from typing import TYPE_CHECKING

from msgspec.structs import replace

from context_doctor.api.arguments import StrPath, require_choice, working_directory
from context_doctor.errors import InputError
from context_doctor.model import Language, Severity
from context_doctor.repository.hosts import team_settings
from context_doctor.tree import Disk, is_within, project_root

if TYPE_CHECKING:
    from context_doctor.check.verdict import Verdict
    from context_doctor.fix.result import Fix


def check_repository(
    path: StrPath = ".",
    *,
    budget: int | None = None,
    base: str | None = None,
    fail_on: Severity | None = None,
    lang: Language = "en",
) -> "Verdict":
    """Judge every directory of the project that holds `path`, from the repository alone.

    `budget` and `fail_on` replace those of `context-doctor.toml`. With `base`, a git ref, only
    what is new since then fails. Raises `InputError` if no verdict can be given.
    """
    from context_doctor.check import check

    if budget is not None and budget < 0:
        raise InputError(f"the budget must be 0 or more tokens, not {budget}")
    if fail_on is not None:
        require_choice("severity", fail_on, Severity)
    root = project_root(Disk(), working_directory(path))
    settings = team_settings(Disk(), root)
    budget = settings.budget if budget is None else budget
    settings = replace(settings, budget=budget, fail_on=fail_on or settings.fail_on)
    return check(root, settings, base, lang)


def propose_fix(
    path: StrPath = ".", *, apply_in: StrPath | None = None, lang: Language = "en"
) -> "Fix":
    """A diff of the edits that lose no meaning in the project that holds `path`. Writes nothing.

    `apply_in` is where `git apply` will run. In a subdirectory it skips the files outside without
    a word, and half a diff is not proven, so the diff then keeps to that subdirectory.
    """
    from context_doctor.fix import fix

    cwd = working_directory(path)
    root = project_root(Disk(), cwd)
    scope = root if apply_in is None else os.path.realpath(apply_in)
    return fix(
        root, cwd, scope if is_within(scope, root) else root, team_settings(Disk(), root), lang
    )
