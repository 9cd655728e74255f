"""File changes that are all undone on failure. Each is one rename, so it is atomic."""

import os
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.hosts.dsh.install.locks import file_lock, home_lock
from context_doctor.hosts.dsh.install.package import files_in

_SCRATCH = ".context-doctor-"


class Transaction:
    def __init__(self, undo: ExitStack, cleanup: ExitStack) -> None:
        self._undo, self._cleanup = undo, cleanup

    def lock(self, file: Path) -> None:
        self._cleanup.enter_context(file_lock(file))

    def clear_leftovers(self, folders: Iterable[Path]) -> None:
        """Delete a killed run's scratch folders. The home's lock shows that no run needs them."""
        for folder in folders:
            for scratch in folder.glob(_SCRATCH + "[0-9a-f]" * 12):
                shutil.rmtree(scratch, ignore_errors=True)
                self._cleanup.callback(_remove_if_empty, folder)

    def rewrite(self, file: Path, text: str) -> None:
        """Replace a file's text. Its mode stays, and so does a link that leads to it."""
        file = file.resolve()
        scratch = self._scratch(file.parent)
        old, new = scratch / "old", scratch / "new"
        shutil.copy2(file, old)
        with new.open("wb") as stream:
            stream.write(text.encode(errors="backslashreplace"))  # JSON can hold a lone surrogate.
            stream.flush()
            os.fsync(stream.fileno())
        shutil.copymode(file, new)
        new.replace(file)
        self._undo.callback(old.replace, file)

    def place(self, folder: Path, files: Mapping[str, bytes]) -> None:
        """Swap in a whole folder. Writing into the old one could reach pnpm's hard links."""
        self._make_folder(folder.parent)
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

    def create(self, folder: Path, build: Callable[[Path], Path]) -> None:
        """Create a folder atomically. `build` makes it inside a scratch folder and returns it."""
        self._make_folder(folder.parent)
        new = build(self._scratch(folder.parent))
        if not os.path.lexists(folder):  # DSH itself may have made it meanwhile.
            files = files_in(new)
            new.rename(folder)
            # At cleanup, when the lock and the scratch folders inside it have gone.
            self._cleanup.push(
                lambda failure, *_: _take_back(folder, new, files) if failure else None
            )

    def _make_folder(self, folder: Path) -> None:
        if not folder.is_dir():
            folder.mkdir()
            self._cleanup.callback(_remove_if_empty, folder)

    def _scratch(self, beside: Path) -> Path:
        folder = beside / f"{_SCRATCH}{os.urandom(6).hex()}"
        # On Windows a private folder's rights stay with the files that are moved out of it, and
        # would shut the user out of what an elevated shell has installed.
        folder.mkdir(0o777 if os.name == "nt" else 0o700)
        self._cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        return folder


@contextmanager
def transaction(home: Path) -> Iterator[Transaction]:
    """Undo every change if the block fails or is interrupted."""
    try:
        home.mkdir(parents=True, exist_ok=True)
        with _exit_on_sigterm(), home_lock(home), ExitStack() as cleanup, ExitStack() as undo:
            yield Transaction(undo, cleanup)
            undo.pop_all()
    except OSError as error:
        cause = Phrase(str(error.strerror or error), f"文件操作失败：{error.strerror or error}")
        raise InputError(cause, error.filename and str(error.filename)) from error


@contextmanager
def _exit_on_sigterm() -> Iterator[None]:
    """Turn SIGTERM into `SystemExit`, so that the changes are undone."""
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            restore.callback(signal.signal, signal.SIGTERM, before)
        yield


def _take_back(folder: Path, scratch: Path, files: Mapping[str, bytes]) -> None:
    """Undo the creation of a folder, unless someone has changed it since."""
    if files_in(folder) == files:
        folder.rename(scratch)


def _remove_if_empty(folder: Path) -> None:
    if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
        folder.rmdir()
