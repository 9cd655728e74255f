"""What the readers of session logs have in common: choosing a log, pace, and their messages."""

import os
from collections import deque
from collections.abc import Callable, Iterable

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase, Unknown
from context_doctor.core.tree import Disk, project_root

_RECENT_TURNS = 5


def choose_log(
    home: str,
    cwd: str,
    session: str,
    *,
    started: Callable[[str], Iterable[tuple[str, str]]],
    by_id: Callable[[str], str | None],
) -> str:
    """The log that `--session` names. "latest" prefers `cwd` to the rest of its project.

    `started(root)` gives the log and directory of each session that has a request, newest first.
    """
    if session != "latest":
        if log := os.path.abspath(session) if os.path.isfile(session) else by_id(session):
            return log
        raise unknown_session(home, session)
    root, elsewhere = project_root(Disk(), cwd), None
    for log, directory in started(root):
        if os.path.normcase(directory) == os.path.normcase(cwd):
            return log
        if os.path.normcase(project_root(Disk(), directory)) == os.path.normcase(root):
            elsewhere = elsewhere or log
    if elsewhere:
        return elsewhere
    raise no_session(home, cwd)


def unknown_session(home: str, session: str) -> InputError:
    cause = Phrase(
        f"neither a log file nor the id of a session under {home}",
        f"既不是日志文件，也不是 {home} 下的会话 id",
    )
    return InputError(cause, session)


def no_session(home: str, cwd: str) -> InputError:
    cause = Phrase(
        f"no session of this project under {home} has sent a request",
        f"{home} 下没有本项目发送过请求的会话",
    )
    return InputError(cause, cwd)


class Pace:
    """How much a turn adds, from the provider's usage."""

    def __init__(self) -> None:
        self._growth = deque[int](maxlen=_RECENT_TURNS)
        self._start = self._level = 0

    def billed(self, prompt: int, output: int) -> None:
        self._start, self._level = self._start or prompt, prompt + output

    def end_turn(self) -> None:
        self._growth += self._current()
        self._start = self._level

    def compacted(self) -> None:
        self.end_turn()
        self._start = self._level = 0

    @property
    def per_turn(self) -> int | None:
        """The mean growth of the recent turns, the current one included."""
        recent = [*self._growth, *self._current()][-_RECENT_TURNS:]
        return sum(recent) // len(recent) if recent else None

    def _current(self) -> list[int]:
        return [self._level - self._start] if self._level > self._start else []


def skipped_part(problem: Phrase, title: str) -> Unknown:
    why = Phrase(
        f"The log is damaged, or from a newer {title} ({problem.en}), "
        "so the last request may have carried more. "
        "Run without --session to predict it from disk.",
        f"日志已损坏或来自更新的 {title}（{problem.zh}），最近一次请求可能还带有其他内容。"
        "去掉 --session 即可根据磁盘预测。",
    )
    return Unknown(Phrase("Part of the session's log", "会话日志的一部分"), why)


def skipped_sentences(problems: Iterable[Phrase]) -> tuple[Phrase, ...]:
    """The log's problems as sentences for `Pressure.problems`."""
    return tuple(
        Phrase(f"Skipped in the log: {en}.", f"日志中已跳过：{zh}。") for en, zh in problems
    )


def newest_first(logs: Iterable[str]) -> list[str]:
    def modified(log: str) -> int:
        try:
            return os.stat(log).st_mtime_ns
        except OSError:
            return 0

    return sorted(logs, key=lambda log: (-modified(log), log))
