"""Put the plugin into DSH's profiles, and take it out, with neither Node nor pnpm."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.core.tree import Disk
from context_doctor.hosts import host_home
from context_doctor.hosts.dsh.config import load_profile
from context_doctor.hosts.dsh.config.layers import DESKTOP
from context_doctor.hosts.dsh.install.change import Change
from context_doctor.hosts.dsh.install.command import Command
from context_doctor.hosts.dsh.install.package import files_in, files_to_install
from context_doctor.hosts.dsh.install.profile import Profile, existing_profiles
from context_doctor.hosts.dsh.install.saved_settings import without_ours
from context_doctor.hosts.dsh.install.transaction import Transaction, transaction
from context_doctor.hosts.dsh.plugin import PACKAGE, ROW
from context_doctor.hosts.interface import Setup

__all__ = ["Change", "dsh_home", "install", "uninstall"]

_HOME_FILES = ("cordis.patch.yml", "settings.yaml")


def dsh_home() -> Path:
    return Path(host_home("dsh", Setup(Disk(), os.environ)))


def install(home: Path, names: Sequence[str], dsh: str = "dsh") -> tuple[str, list[Change]]:
    """Install into all the named profiles or into none. Returns the host's version too."""
    profiles = [Profile(home, name) for name in dict.fromkeys(names)]
    # The `dsh` command refuses to create or show the desktop app's profile.
    hosts = {p.name: Command(dsh, home) for p in profiles if p.name != DESKTOP}
    version = next(iter(hosts.values())).supported_version() if hosts else DESKTOP
    with transaction(home) as edit:
        edit.clear_leftovers(_scratch_places(home))
        files = files_to_install()
        return version, [
            _install(profile, files, hosts.get(profile.name), edit) for profile in profiles
        ]


def _install(
    profile: Profile, files: Mapping[str, bytes], host: Command | None, edit: Transaction
) -> Change:
    if not host and not profile.manifest.exists():
        cause = Phrase(
            "only the desktop app creates this profile; open it once, quit it, and try again",
            "只有桌面应用能创建此 profile；请先打开一次桌面应用，退出后再重试",
        )
        raise InputError(cause, str(profile.folder))
    if host and not profile.folder.exists():
        edit.create(profile.folder, partial(host.new_profile, profile.name))
    if host and not profile.manifest.exists():  # A folder of the user's, which DSH completes.
        host.dump_config(profile.name)
    edit.lock(profile.manifest)
    profile.check()
    holder = profile.holder()
    if holder == "foreign":
        remove = f"dsh plugin --profile {profile.name} remove {PACKAGE}"
        cause = Phrase(
            f"another package is named {PACKAGE}; to replace it, first run: {remove}",
            f"已有另一个名为 {PACKAGE} 的包；如需替换，请先运行：{remove}",
        )
        raise InputError(cause, str(profile.folder))
    before = profile.text()
    listed, unlisted = profile.manifest_text(listed=True), profile.manifest_text(listed=False)
    if unlisted is None:  # Before the plugin is listed, since a clash can stop DSH.
        rows = host.dump_config(profile.name) if host else _rows_on_disk(profile)
        _require_rows(profile, rows, at_most=0)
    outdated = [copy for copy in profile.copies if files_in(copy) != files]
    # A folder takes two renames to replace, and a listed bundle that is missing stops DSH 0.1.5.
    if outdated and unlisted:
        edit.rewrite(profile.manifest, unlisted)
    for copy in outdated:
        edit.place(copy, files)
    if changed := bool(outdated or listed):
        edit.rewrite(profile.manifest, listed or before)
    if host:
        _verify(profile, host.dump_config(profile.name))
    if holder is None:
        return Change("added", str(profile.folder), profile.name)
    return Change("updated" if changed else "current", str(profile.folder), profile.name)


def _rows_on_disk(profile: Profile) -> str:
    """The row ids, in the form of `--dump-config`."""
    environ = {**os.environ, "DSH_HOME": str(profile.folder.parents[1])}
    rows = load_profile(Setup(Disk(), environ, profile.name)).rows
    return "".join(f"- id: {row.id}\n" for row in rows)


def _verify(profile: Profile, dump: str) -> None:
    if not re.search(rf"^# == {PACKAGE}\b", dump, re.MULTILINE):
        cause = Phrase("DSH skips the plugin in this profile", "DSH 在此 profile 中跳过了该插件")
        raise InputError(cause, str(profile.folder))
    _require_rows(profile, dump, at_most=1)


def _require_rows(profile: Profile, dump: str, *, at_most: int) -> None:
    if len(re.findall(rf"^- id: {ROW}$", dump, re.MULTILINE)) > at_most:
        cause = Phrase(
            f"another plugin has the row id {ROW}; remove or rename that row",
            f"另一个插件已使用行 id {ROW}；请移除该行或为其改名",
        )
        raise InputError(cause, str(profile.folder))


def _scratch_places(home: Path) -> set[Path]:
    """Every folder in which a run may have made a scratch folder."""
    files = [home / name for name in _HOME_FILES]
    places = {home / "profiles"}
    for profile in existing_profiles(home):
        files += [profile.manifest, profile.patch]
        places.update(copy.parent for copy in profile.copies)
    return places | {file.resolve().parent for file in files}


def uninstall(home: Path, names: Sequence[str] = ()) -> list[Change]:
    """Remove the plugin and its saved settings from the named profiles, or from every one."""
    named = [Profile(home, name) for name in dict.fromkeys(names)]
    for profile in named:
        if not profile.manifest.exists():
            raise InputError(Phrase("no such profile", "没有这个 profile"), str(profile.folder))
    if not home.is_dir():
        return []
    with transaction(home) as edit:
        edit.clear_leftovers(_scratch_places(home))
        present = existing_profiles(home)
        changes = [change for profile in named or present for change in _uninstall(profile, edit)]
        # The home's own files serve every profile, so they go with the last copy.
        if not any(profile.mentions_plugin() for profile in present):
            installed = any(change.kind == "removed" for change in changes)
            for name in _HOME_FILES:
                changes += _forget(home / name, edit, installed=installed)
        return changes


def _uninstall(profile: Profile, edit: Transaction) -> list[Change]:
    edit.lock(profile.manifest)
    holder = profile.holder()
    if holder == "foreign":
        return [Change("foreign", str(profile.folder), profile.name)]
    if holder is None:  # `dsh plugin remove` leaves the row behind.
        return _forget(profile.patch, edit, installed=False)
    if manifest := profile.manifest_text(listed=False):
        edit.rewrite(profile.manifest, manifest)
    # The files go last: after a kill, they show the next run that the settings are ours.
    forgotten = _forget(profile.patch, edit, installed=True)
    for copy in profile.copies:
        edit.remove(copy)
    return [Change("removed", str(profile.folder), profile.name), *forgotten]


def _forget(file: Path, edit: Transaction, *, installed: bool) -> list[Change]:
    text = without_ours(file, installed=installed)
    if text is None:
        return []
    edit.rewrite(file, text)
    return [Change("settings-removed", str(file))]
