"""Asks git what a repository holds. It runs nothing that the repository configures."""

import os
import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from typing import IO

from context_doctor.core.errors import InputError

# Only plumbing that applies no filter, hook or pager is used. Two ways to run a program remain:
# the file monitor, and the fetch by which a partial clone gets an object that it lacks.
_COMMAND = ("git", "-c", "core.fsmonitor=")
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}
# A hook inherits these, and they may name another repository than the one asked for.
_INHERITED = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def is_repository(root: str) -> bool:
    """An empty `.git` marks a project for the hosts, but gives git nothing to read."""
    marker = os.path.join(root, ".git")
    return os.path.isfile(marker) or os.path.exists(os.path.join(marker, "HEAD"))


class Git(ExitStack):
    """Leaving the `with` block ends the processes that it started."""

    def __init__(self, root: str) -> None:
        super().__init__()
        self.root = root
        self._readers: dict[str, subprocess.Popen[bytes]] = {}

    def begin(self, *words: str) -> Callable[[], str]:
        """Start a command. Calling the result waits for its output."""
        process = self._start(*words)

        def finish() -> str:
            output, errors = process.communicate()
            if process.returncode:
                cause = os.fsdecode(errors).strip().partition("\n")[0]
                raise InputError(f"{self.root}: git {words[0]} failed: {cause}")
            return os.fsdecode(output)

        return finish

    def fork_point(self, ref: str) -> str:
        """The commit at which HEAD left `ref`, so that later work there plays no part."""
        if not is_repository(self.root):
            raise InputError(f"--base {ref}: {self.root} is not a git repository")
        commit = self._ask("rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        found = commit.isalnum()  # For `^REF`, git answers with a negated name.
        if found and (fork := self._ask("merge-base", commit, "HEAD")):
            return fork
        cause = "shares no history with HEAD" if found else "names no commit"
        if self.begin("rev-parse", "--is-shallow-repository")().strip() == "true":
            cause += " in this shallow clone; run `git fetch --unshallow`, or set fetch-depth: 0"
        raise InputError(f"--base {ref}: {cause}")

    def size(self, name: str, path: str) -> int:
        """Of an object; `path` is for the message if the clone lacks it."""
        return self._request("--batch-check", name, path)[0]

    def blob(self, name: str, path: str) -> bytes:
        size, replies = self._request("--batch", name, path)
        return replies.read(size + 1)[:-1]

    def _request(self, mode: str, name: str, path: str) -> tuple[int, IO[bytes]]:
        if mode not in self._readers:
            self._readers[mode] = self._start("cat-file", mode)
        requests, replies = self._readers[mode].stdin, self._readers[mode].stdout
        assert requests is not None
        assert replies is not None
        requests.write(f"{name}\n".encode())
        requests.flush()
        header = replies.readline().split()
        if len(header) != 3:
            raise InputError(f"{path}: its content is missing from this clone; use a full clone")
        return int(header[2]), replies

    def _ask(self, *words: str) -> str:
        """One line, or nothing if git says no."""
        process = self._start(*words)
        output, _ = process.communicate()
        return "" if process.returncode else output.decode().strip()

    def _start(self, *words: str) -> subprocess.Popen[bytes]:
        environment = {key: value for key, value in os.environ.items() if key not in _INHERITED}
        try:
            process = subprocess.Popen(
                [*_COMMAND, "-C", self.root, "--work-tree=.", *words],
                env=environment | _ENVIRONMENT,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise InputError(f"{self.root}: cannot run git to read it: {error.strerror}") from error
        return self.enter_context(process)
