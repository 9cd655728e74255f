"""Finds logs: `sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl`, or the same in `archived_sessions`."""

import os
from collections.abc import Iterator
from functools import cached_property

from context_doctor.hosts.shared.logs import newest_first

_FOLDERS = ("sessions", "archived_sessions")
_SUFFIXES = (".jsonl", ".jsonl.zst")
_ID_LENGTH = 36


class Store:
    def __init__(self, home: str) -> None:
        self.home = home

    def by_start(self) -> Iterator[str]:
        """The logs, latest start first. A day's folder is listed only when it is reached."""
        return (log for name in _FOLDERS for log in _logs_below(os.path.join(self.home, name)))

    def by_change(self) -> list[str]:
        return newest_first(self.by_start())

    def by_id(self, thread: str) -> str | None:
        return self._ids.get(thread.lower())

    def parent_of(self, log: str, thread: str) -> str | None:
        """A parent session's log: in Codex's home, or beside a log that was copied elsewhere."""
        if found := self.by_id(thread):
            return found
        return next((it for it in _logs_below(os.path.dirname(log), 0) if _id(it) == thread), None)

    @cached_property
    def _ids(self) -> dict[str, str]:
        return {_id(log): log for log in self.by_start()}


def _id(log: str) -> str:
    return log.removesuffix(".zst").removesuffix(".jsonl")[-_ID_LENGTH:]


def _logs_below(folder: str, levels: int = 3) -> Iterator[str]:
    try:
        names = set(os.listdir(folder))
    except PermissionError:  # Opening this path reports the error, so it is not hidden.
        yield os.path.join(folder, "rollout.jsonl")
        return
    except (OSError, ValueError):
        return
    for name in sorted(names, reverse=True):
        if not name.endswith(_SUFFIXES):
            yield from _logs_below(os.path.join(folder, name), levels - 1) if levels else ()
        elif not (name.endswith(".zst") and name[:-4] in names):  # It is being compressed.
            yield os.path.join(folder, name)
