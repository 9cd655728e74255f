"""Chooses the files to check, and the base to compare them with."""

import os
from typing import NamedTuple

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.features.check.result import Base
from context_doctor.repository.git import Git, is_repository
from context_doctor.repository.sources import Commit, Empty, Index, Source, working_files

_NO_COMMIT = Phrase("names no commit", "不是任何提交")
_UNRELATED = Phrase("shares no history with HEAD", "与 HEAD 没有共同的历史")
_SHALLOW = Phrase(
    " in this shallow clone; run `git fetch --unshallow`, or set fetch-depth: 0",
    "（这是浅克隆）；请运行 `git fetch --unshallow`，或设置 fetch-depth: 0",
)


class Revisions(NamedTuple):
    files: Source
    base: Base | None = None
    base_files: Source | None = None


class _Push(NamedTuple):
    commit: str
    remote: str | None  # The last commit that the remote already has, if it has any.


def choose_revisions(git: Git, ref: str | None, *, staged: bool) -> Revisions:
    if (staged or ref is not None) and not is_repository(git.root):
        option = "--staged" if staged else f"--base {ref}"
        cause = Phrase(
            f"it is not a git repository, which {option} needs",
            f"它不是 git 仓库，无法使用 {option}",
        )
        raise InputError(cause, git.root)
    push = _push(git) if staged else None
    files: Source
    if push:
        files = Commit(git, push.commit)
    else:
        files = Index(git) if staged else working_files(git, stored_line_ends=True)
    if ref is None:
        return Revisions(files)
    base = _base_of_push(git, ref, push) if push else Base(ref, _base_of_commit(git, ref))
    return Revisions(files, base, Commit(git, base.commit) if base.commit else Empty())


def _push(git: Git) -> _Push | None:
    """The push that pre-commit describes. It has no range if it includes the first commit."""
    ref = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    if not ref:
        return None
    if not (commit := git.commit_of(ref)):
        raise InputError(
            Phrase(f"the pushed {ref} {_NO_COMMIT.en}", f"推送的 {ref} {_NO_COMMIT.zh}")
        )
    return _Push(commit, os.environ.get("PRE_COMMIT_FROM_REF") or None)


def _base_of_push(git: Git, ref: str, push: _Push) -> Base:
    """The base of a push: `ref`, or the remote's commit if `ref` already has the pushed one."""
    if ref not in ("HEAD", "@") and (fork := _fork_point(git, ref, push.commit)) != push.commit:
        return Base(ref, fork)
    shared = push.remote and git.ask("merge-base", "--end-of-options", push.remote, push.commit)
    return Base(os.environ.get("PRE_COMMIT_REMOTE_NAME") or push.remote or ref, shared or None)


def _base_of_commit(git: Git, ref: str) -> str | None:
    """The base of the commit being made. None if it is the first of its branch."""
    if not (head := git.commit_of("HEAD")):
        branch = git.ask("symbolic-ref", "--short", "HEAD")
        if ref in ("HEAD", "@", branch) or git.commit_of(ref):
            return None
        raise _bad_base(git, ref, _NO_COMMIT)
    # A merge in progress has more parents. Before it writes MERGE_HEAD, git names them to hooks.
    named = (key.removeprefix("GITHEAD_") for key in os.environ if key.startswith("GITHEAD_"))
    return _fork_point(git, ref, head, *filter(None, map(git.commit_of, ["MERGE_HEAD", *named])))


def _fork_point(git: Git, ref: str, *tips: str) -> str:
    """The commit at which `tips` left `ref`, so that later commits on `ref` are ignored."""
    commit = git.commit_of(ref)
    if commit and (fork := git.ask("merge-base", commit, *tips)):
        return fork
    raise _bad_base(git, ref, _UNRELATED if commit else _NO_COMMIT)


def _bad_base(git: Git, ref: str, cause: Phrase) -> InputError:
    if git.begin("rev-parse", "--is-shallow-repository")().strip() == "true":
        cause = Phrase(cause.en + _SHALLOW.en, cause.zh + _SHALLOW.zh)
    return InputError(Phrase(f"--base {ref}: {cause.en}", f"--base {ref}：{cause.zh}"))
