"""Asks git what a repository holds. It runs nothing that the repository configures."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import IO

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.core.tree import is_within

# We use only plumbing commands, which run no filter, hook or pager. These settings turn off the
# two other ways to run a program: the file monitor, and the lazy fetch of a partial clone.
_COMMAND = ("git", "-c", "core.fsmonitor=")
_ENVIRONMENT = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_FLUSH": "1",
}
# A hook inherits these, and they may name another repository than the one asked for.
_INHERITED = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_MISSING = Phrase(
    "its content is missing from this clone; use a full clone",
    "此克隆中缺少它的内容；请使用完整克隆",
)


def is_repository(root: str) -> bool:
    """Whether git can read `root`. An empty `.git`, which is enough for the hosts, is not."""
    marker = os.path.join(root, ".git")
    return os.path.isfile(marker) or os.path.exists(os.path.join(marker, "HEAD"))


class Git(ExitStack):
    """Runs git commands. Leaving the `with` block ends the processes that it started."""

    def __init__(self, root: str) -> None:
        super().__init__()
        self.root = root
        self._batches: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}

    def begin(self, *words: str, index: str | None = None) -> Callable[[], str]:
        """Start a command, on another `index` file if given. The result waits for its output."""
        process = self._start(*words, index=index)

        def finish() -> str:
            output, errors = process.communicate()
            if process.returncode:
                cause = os.fsdecode(errors).strip().partition("\n")[0]
                failed = Phrase(f"git {words[0]} failed: {cause}", f"git {words[0]} 失败：{cause}")
                raise InputError(failed, self.root)
            return os.fsdecode(output)

        return finish

    def ask(self, *words: str) -> str:
        """The output of a command, or an empty string if it fails."""
        process = self._start(*words)
        output, _ = process.communicate()
        return "" if process.returncode else os.fsdecode(output).strip()

    def commit_of(self, ref: str) -> str | None:
        commit = self.ask("rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        return commit if commit.isalnum() else None  # For `^REF`, git prints a negated name.

    def empty_tree(self) -> str:
        return self.begin("hash-object", "-t", "tree", "--stdin")().strip()

    def hook_index(self) -> str | None:
        """The temporary index of `git commit --all` or `git commit FILE`, inside their hooks."""
        if not (index := os.environ.get("GIT_INDEX_FILE")):
            return None
        index, folder = os.path.realpath(index), self.ask("rev-parse", "--absolute-git-dir")
        return index if is_within(index, os.path.realpath(folder)) else None

    def attributes(self, path: str, *names: str) -> list[str]:
        """The value of each attribute: "set", "unset", "unspecified" or its text."""
        replies = self._send(os.fsencode(path) + b"\0", "check-attr", "-z", "--stdin", *names)
        fields = [b"".join(_until_nul(replies)) for _ in range(3 * len(names))]
        return [os.fsdecode(value) for value in fields[2::3]]

    def size(self, name: str, path: str) -> int:
        """An object's size. `path` is for the error message if the clone lacks it."""
        return self._request("--batch-check", name, path)[0]

    def blob(self, name: str, path: str) -> bytes:
        size, replies = self._request("--batch", name, path)
        return replies.read(size + 1)[:-1]

    def _request(self, mode: str, name: str, path: str) -> tuple[int, IO[bytes]]:
        replies = self._send(f"{name}\n".encode(), "cat-file", mode)
        header = replies.readline().split()
        if len(header) != 3:
            raise InputError(_MISSING, path)
        return int(header[2]), replies

    def _send(self, request: bytes, *words: str) -> IO[bytes]:
        """Write to a command that stays open for more requests, and return its output."""
        if words not in self._batches:
            self._batches[words] = self._start(*words)
        requests, replies = self._batches[words].stdin, self._batches[words].stdout
        assert requests is not None
        assert replies is not None
        requests.write(request)
        requests.flush()
        return replies

    def _start(self, *words: str, index: str | None = None) -> subprocess.Popen[bytes]:
        environment = {key: value for key, value in os.environ.items() if key not in _INHERITED}
        if index:
            environment["GIT_INDEX_FILE"] = index
        try:
            process = subprocess.Popen(
                [*_COMMAND, "-C", self.root, "--work-tree=.", *words],
                env=environment | _ENVIRONMENT,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            why = error.strerror
            cause = Phrase(f"cannot run git to read it: {why}", f"无法运行 git 来读取它：{why}")
            raise InputError(cause, self.root) from error
        return self.enter_context(process)


def _until_nul(stream: IO[bytes]) -> Iterator[bytes]:
    while (byte := stream.read(1)) not in (b"\0", b""):
        yield byte
