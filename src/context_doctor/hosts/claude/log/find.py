"""Finds session logs: `projects/<directory>/<id>.jsonl`, with subagents' logs under `<id>/`."""

import os
import re
from collections.abc import Iterator
from functools import partial

from context_doctor.hosts.shared.logs import choose_log

_SUFFIX = ".jsonl"
_KEY_LENGTH = 200  # A longer name is cut there, and ends in a hash.


def list_logs(home: str, root: str | None, *, subagents: bool = True) -> list[str]:
    """The logs, newest first. Folder names are ambiguous, so some may belong to another project."""
    projects = os.path.join(home, "projects")
    prefix = os.path.normcase(re.sub(r"[^A-Za-z0-9]", "-", root or "")[:_KEY_LENGTH])
    folders = (e.path for e in _entries(projects) if os.path.normcase(e.name).startswith(prefix))
    logs = [log for folder in folders for log in _logs_in(folder, subagents=subagents)]
    return [path for _, path in sorted(logs, key=lambda log: (-log[0], log[1]))]


def find_session(home: str, cwd: str, session: str) -> str:
    def by_id(name: str) -> str | None:
        names = (name + _SUFFIX, f"agent-{name}{_SUFFIX}")
        return next((log for log in list_logs(home, None) if os.path.basename(log) in names), None)

    return choose_log(home, cwd, session, started=partial(_started, home), by_id=by_id)


def is_subagent(log: str) -> bool:
    return os.path.basename(log).startswith("agent-")


def subagent_logs(log: str, agent: str) -> list[str]:
    """Where the log of a session's subagent may be. Older versions keep it beside the session's."""
    folders = os.path.join(log.removesuffix(_SUFFIX), "subagents"), os.path.dirname(log)
    return [os.path.join(folder, f"agent-{agent}{_SUFFIX}") for folder in folders]


def side_calls_log(log: str) -> str:
    """The log of the requests outside the conversation, such as a compaction's."""
    return os.path.join(log.removesuffix(_SUFFIX), "subagents", "model-calls", "calls.jsonl.record")


def _started(home: str, root: str) -> Iterator[tuple[str, str]]:
    """Each session that has a reply, and the directory where it started."""
    for log in list_logs(home, root, subagents=False):
        from context_doctor.hosts.claude.log.records import read

        directory = ""
        for record in read(log):
            directory = directory or record.cwd
            if record.is_reply:
                yield log, directory
                break


def _logs_in(folder: str, *, subagents: bool) -> Iterator[tuple[int, str]]:
    for entry in _entries(folder):
        try:
            if entry.name.endswith(_SUFFIX):
                if subagents or not is_subagent(entry.name):
                    yield entry.stat().st_mtime_ns, entry.path
            elif subagents and entry.name != "tool-results" and entry.is_dir(follow_symlinks=False):
                below = _logs_in(entry.path, subagents=True)
                yield from (log for log in below if is_subagent(log[1]))
        except OSError:  # Reading it will say why.
            yield 0, entry.path


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except (OSError, ValueError):
        return []
