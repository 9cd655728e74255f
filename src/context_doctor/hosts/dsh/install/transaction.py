"""File changes that all happen or none does. Each one lands by a rename."""

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from context_doctor.hosts.dsh.install.outcome import Refusal

_LOCK_WAIT_SECONDS = 2  # As long as the host waits for the same lock.


class Transaction:
    def __init__(self, undo: ExitStack, cleanup: ExitStack) -> None:
        self._undo, self._cleanup = undo, cleanup

    def lock(self, file: Path) -> None:
        """Keep other writers of `file` out, the host's way: `<file>.lock` holds a process id."""
        lock = file.with_name(f"{file.name}.lock")
        deadline = time.monotonic() + _LOCK_WAIT_SECONDS
        while True:
            try:
                with lock.open("xb") as record:
                    self._cleanup.callback(lock.unlink, missing_ok=True)
                    record.write(b"%d\n" % os.getpid())
                return
            except FileExistsError:
                if time.monotonic() > deadline:
                    raise Refusal(
                        f"{lock}: another program is changing this file; "
                        "try again, or delete the lock if none is running",
                        f"{lock}：另一个程序正在修改此文件；请稍后重试，若无程序运行则删除该锁文件",
                    ) from None
                time.sleep(0.05)

    def rewrite(self, file: Path, text: str) -> None:
        """Replace a file's text. Its mode stays, and so does a link that leads to it."""
        file = file.resolve()
        scratch = self._scratch(file.parent)
        old, new = scratch / "old", scratch / "new"
        shutil.copy2(file, old)
        new.write_bytes(text.encode(errors="backslashreplace"))  # JSON can hold half an emoji.
        shutil.copymode(file, new)
        new.replace(file)
        self._undo.callback(old.replace, file)

    def place(self, folder: Path, files: Mapping[str, bytes]) -> None:
        """Swap in a whole folder. Writing into the old one could reach pnpm's hard links."""
        if not folder.parent.is_dir():
            folder.parent.mkdir()
            self._cleanup.callback(_remove_if_empty, folder.parent)
        new = self._scratch(folder.parent) / "new"
        for name, content in files.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(content)
        self.remove(folder)
        new.rename(folder)
        self._undo.callback(folder.rename, new)

    def remove(self, path: Path) -> None:
        """Remove a file, a folder or a link (never what it leads to), and a parent left empty."""
        if os.path.lexists(path):
            self._cleanup.callback(_remove_if_empty, path.parent)
            old = self._scratch(path.parent) / "old"
            path.rename(old)
            self._undo.callback(old.rename, path)

    def create(self, folder: Path, make: Callable[[], object]) -> None:
        """Run `make`, which creates `folder`; undoing removes the folder if it was not there."""
        if not os.path.lexists(folder):
            nearest = next(parent for parent in folder.absolute().parents if parent.exists())
            if not os.access(nearest, os.W_OK):  # `make` would fail without saying why.
                raise OSError(errno.EACCES, os.strerror(errno.EACCES), str(nearest))
            self._cleanup.callback(_remove_if_empty, folder.parent)
            self._undo.callback(shutil.rmtree, folder, ignore_errors=True)
        make()

    def _scratch(self, beside: Path) -> Path:
        folder = beside / f".context-doctor-{os.urandom(6).hex()}"
        # On Windows a private folder's rights stay with the files that are moved out of it, and
        # would shut the user out of what an elevated shell has installed.
        folder.mkdir(0o777 if os.name == "nt" else 0o700)
        self._cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        return folder


@contextmanager
def transaction() -> Iterator[Transaction]:
    """Undo every change if the block fails or is interrupted."""
    try:
        with ExitStack() as cleanup, ExitStack() as undo:
            yield Transaction(undo, cleanup)
            undo.pop_all()
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        raise Refusal(cause, cause) from error


def _remove_if_empty(folder: Path) -> None:
    if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
        folder.rmdir()
