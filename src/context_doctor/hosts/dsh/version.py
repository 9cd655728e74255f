"""Which DSH is installed, from its files or its logs. The host is never started."""

import os
import re

import msgspec

from context_doctor.core.errors import InputError
from context_doctor.core.model import Value
from context_doctor.core.tree import Disk, read_input, upward
from context_doctor.hosts.dsh.settings import Line, log_folder
from context_doctor.hosts.interface import Setup

NEWEST: Line = "0.2.1"

_WHEEL = "deepseek_harness_runtime_bin-"
_NPM_PACKAGE = "@deepseek-ai/dsh"


class _Package(Value, frozen=True):
    name: str
    version: str


def nearest_release(version: str) -> Line:
    """The recorded release that is nearest to a version."""
    return "0.1.5" if version.startswith(("0.0.", "0.1.")) else NEWEST


def release_of(version: str) -> str:
    """Drop the pre-release suffix: `0.2.1rc2` and `0.2.1-rc.2` both give `0.2.1`."""
    return version[: len(version) - len(version.lstrip("0123456789."))].rstrip(".")


def is_at_least(version: str, release: tuple[int, ...]) -> bool:
    return tuple(map(int, re.findall(r"\d{1,9}", release_of(version)))) >= release


def find_dsh(setup: Setup) -> str | None:
    """The `dsh` command on PATH."""
    names = ("dsh.exe", "dsh.cmd") if os.name == "nt" else ("dsh",)
    for folder in filter(None, setup.environ.get("PATH", "").split(os.pathsep)):
        for command in (os.path.join(folder, name) for name in names):
            if os.access(command, os.X_OK) and os.path.isfile(command):
                return command
    return None


def installed_version(setup: Setup) -> str | None:
    """The version of the `dsh` on PATH, as its package manager recorded it."""
    command = find_dsh(setup)
    return version_of(command) if command else None


def version_of(command: str) -> str | None:
    folder = os.path.dirname(os.path.realpath(command))
    return _from_wheel(os.path.dirname(folder)) or _from_npm(folder)


def logged_line(dsh_home: str) -> Line | None:
    """The release line of the newest session, from the format number in its log's name."""
    folder = log_folder(dsh_home)
    for _ in ("project", "session"):
        try:
            with os.scandir(folder) as entries:
                folders = [entry for entry in entries if entry.is_dir()]
            folder = max(folders, key=lambda entry: entry.stat().st_mtime_ns).path
        except (OSError, ValueError):
            return None
    formats = [int(number) for number in re.findall(r"session\.v(\d+)", " ".join(_names(folder)))]
    return None if not formats else "0.1.5" if max(formats) < 4 else NEWEST


def _from_wheel(prefix: str) -> str | None:
    lib = os.path.join(prefix, "lib")
    pythons = [os.path.join(lib, name) for name in _names(lib) if name.startswith("python")]
    for parent in (*pythons, os.path.join(prefix, "Lib"), prefix):  # The last two are Windows'.
        for packages in ("site-packages", "dist-packages"):
            for name in _names(os.path.join(parent, packages)):
                if name.startswith(_WHEEL) and name.endswith(".dist-info"):
                    return name.removeprefix(_WHEEL).removesuffix(".dist-info")
    return None


def _from_npm(folder: str) -> str | None:
    """The version in npm's package.json, found through the command's link or Windows shim."""
    shimmed = [os.path.join(folder, parent, _NPM_PACKAGE) for parent in ("node_modules", "..")]
    for package in (*list(upward(folder))[:3], *shimmed):
        try:
            text = read_input(Disk(), os.path.join(package, "package.json"), 1_048_576)
            manifest = msgspec.json.decode(text, type=_Package)
        except (InputError, msgspec.DecodeError):
            continue
        if manifest.name == _NPM_PACKAGE:
            return manifest.version
    return None


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
