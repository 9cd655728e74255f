"""Find session logs. Listing them opens no file, so it does not import the decompressor."""

import os
import re
from collections.abc import Iterator, Sequence

from context_doctor.core.errors import InputError
from context_doctor.core.tree import Disk, project_root
from context_doctor.hosts.shared.logs import newest_first, no_session, unknown_session

_LOG_NAME = r"session(?:\.v(\d+))?\.jsonl(?:\.zstd)?"
_KEY_LENGTH = 251


def list_logs(folders: Sequence[str], root: str | None = None) -> list[str]:
    """Each session's log, newest first. With `root`, only those that may have started in it.

    Folder names lose detail, so only a log's header tells where its session really started.
    """
    prefix = os.path.normcase(_key_prefix(root)) if root else ""
    found = (log for folder in folders for log in _logs_below(folder, 2, prefix))
    return newest_first(found)


def find_session(folders: Sequence[str], cwd: str, session: str) -> str:
    """The log that `--session` names: `latest`, a file or a session's folder, or an id."""
    where = ", ".join(folders)
    if session == "latest":
        if log := latest_log(folders, cwd):
            return log
        raise no_session(where, cwd)
    if os.path.isfile(session):
        return os.path.abspath(session)
    if log := next(_logs_below(session, 0), None):
        return os.path.abspath(log)
    names = {_escape(session), _escape(f"session-{session}")}
    for log in list_logs(folders):
        if os.path.basename(os.path.dirname(log)) in names:
            return log
    raise unknown_session(where, session)


def latest_log(folders: Sequence[str], cwd: str) -> str | None:
    """The newest session with a request that started in `cwd`, else elsewhere in its project.

    Never a subagent's. A newer log that cannot be read is an error: an older one would mislead.
    """
    root = project_root(Disk(), cwd)
    elsewhere = None
    for path in list_logs(folders, root):
        from context_doctor.hosts.dsh.log.reader import Log, NotStartedError

        try:
            log = Log(path)
        except NotStartedError:
            continue
        except InputError:
            if elsewhere:
                continue
            raise
        started = log.header.cwd
        here = os.path.normcase(started) == os.path.normcase(cwd)
        if log.header.is_subagent or not _in_project(started, root) or (elsewhere and not here):
            continue
        if next(log.events({"request/header"}), None):
            if here:
                return path
            elsewhere = path
    return elsewhere


def _in_project(started: str, root: str) -> bool:
    """Whether a session that started there belongs to `root`. A nested repository does not."""
    return os.path.normcase(project_root(Disk(), started)) == os.path.normcase(root)


def _logs_below(folder: str, levels: int, prefix: str = "") -> Iterator[str]:
    try:
        names = os.listdir(folder)
    except PermissionError:  # Opening this path reports the error, so it is not hidden.
        yield os.path.join(folder, "session.jsonl")
        return
    except (OSError, ValueError):  # ValueError: a NUL in the path.
        return
    if levels:
        for name in names:
            if os.path.normcase(name).startswith(prefix):
                yield from _logs_below(os.path.join(folder, name), levels - 1)
    elif logs := [(int(m[1] or 0), m[0]) for n in names if (m := re.fullmatch(_LOG_NAME, n))]:
        # The host upgrades a session by copying it to a newer format beside the old file.
        yield os.path.join(folder, max(logs)[1])


def _key_prefix(directory: str) -> str:
    readable = _escape(re.sub(r"[/\\:]+", "-", directory)).lstrip("-")
    return f"--{readable[:_KEY_LENGTH]}"


def _escape(text: str) -> str:
    def units(match: re.Match[str]) -> str:
        return "~" + match[0].encode("utf-16-be", "surrogatepass").hex("~", 2).upper()

    return re.sub(r"[^A-Za-z0-9._-]", units, text)
