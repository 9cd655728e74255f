"""Put the plugin into DSH's profiles, and take it out, with neither Node nor pnpm."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from context_doctor.core.tree import Disk
from context_doctor.hosts import host_home
from context_doctor.hosts.dsh.install.command import Command
from context_doctor.hosts.dsh.install.outcome import Change, Refusal
from context_doctor.hosts.dsh.install.package import files_in, files_to_install
from context_doctor.hosts.dsh.install.profile import Profile, existing_profiles
from context_doctor.hosts.dsh.install.saved_settings import without_ours
from context_doctor.hosts.dsh.install.transaction import Transaction, transaction
from context_doctor.hosts.dsh.plugin import PACKAGE, ROW
from context_doctor.hosts.interface import Setup

__all__ = ["Change", "Refusal", "dsh_home", "install", "uninstall"]


def dsh_home() -> Path:
    return Path(host_home("dsh", Setup(Disk(), os.environ)))


def install(home: Path, names: Sequence[str], dsh: str = "dsh") -> tuple[str, list[Change]]:
    """Install into all the named profiles or into none. Returns the host's version too."""
    profiles = [Profile(home, name) for name in dict.fromkeys(names)]
    with transaction() as edit:
        host = Command(dsh, home)
        version = host.supported_version()
        files = files_to_install()
        return version, [_install(profile, files, host, edit) for profile in profiles]


def _install(
    profile: Profile, files: Mapping[str, bytes], host: Command, edit: Transaction
) -> Change:
    if not profile.manifest.exists():
        edit.create(profile.folder, partial(host.dump_config, profile.name))
    edit.lock(profile.manifest)
    profile.check()
    holder = profile.holder()
    if holder == "foreign":
        remove = f"dsh plugin --profile {profile.name} remove {PACKAGE}"
        raise Refusal(
            f"{profile.folder}: another package is named {PACKAGE}; "
            f"to replace it, first run: {remove}",
            f"{profile.folder}：已有另一个名为 {PACKAGE} 的包；如需替换，请先运行：{remove}",
        )
    # Files first, since a listed bundle that is missing stops DSH 0.1.5 from starting.
    outdated = [copy for copy in profile.copies if files_in(copy) != files]
    for copy in outdated:
        edit.place(copy, files)
    if manifest := profile.manifest_text(listed=True):
        edit.rewrite(profile.manifest, manifest)
    _verify(profile, host.dump_config(profile.name))
    if holder is None:
        return Change("added", str(profile.folder), profile.name)
    return Change(
        "updated" if outdated or manifest else "current", str(profile.folder), profile.name
    )


def _verify(profile: Profile, dump: str) -> None:
    if not re.search(rf"^# == {PACKAGE}\b", dump, re.MULTILINE):
        raise Refusal(
            f"{profile.folder}: DSH skips the plugin in this profile",
            f"{profile.folder}：DSH 在此 profile 中跳过了该插件",
        )
    if len(re.findall(rf"^- id: {ROW}$", dump, re.MULTILINE)) > 1:
        raise Refusal(
            f"{profile.folder}: another plugin has the row id {ROW}; remove or rename that row",
            f"{profile.folder}：另一个插件已使用行 id {ROW}；请移除该行或为其改名",
        )


def uninstall(home: Path, names: Sequence[str] = ()) -> list[Change]:
    """Remove the plugin and its saved settings from the named profiles, or from every one."""
    with transaction() as edit:
        present = existing_profiles(home)
        chosen = [Profile(home, name) for name in dict.fromkeys(names)] or present
        changes = [change for profile in chosen for change in _uninstall(profile, edit)]
        # The home's own files serve every profile, so they go with the last copy.
        if not any(profile.mentions_plugin() for profile in present):
            installed = any(change.kind == "removed" for change in changes)
            for name in ("cordis.patch.yml", "settings.yaml"):
                changes += _forget(home / name, edit, installed=installed)
        return changes


def _uninstall(profile: Profile, edit: Transaction) -> list[Change]:
    if not profile.manifest.exists():
        raise Refusal(f"{profile.folder}: no such profile", f"{profile.folder}：没有这个 profile")
    edit.lock(profile.manifest)
    holder = profile.holder()
    if holder == "foreign":
        return [Change("foreign", str(profile.folder), profile.name)]
    if holder is None:  # `dsh plugin remove` leaves the row behind.
        return _forget(profile.patch, edit, installed=False)
    if manifest := profile.manifest_text(listed=False):
        edit.rewrite(profile.manifest, manifest)
    for copy in profile.copies:
        edit.remove(copy)
    removed = Change("removed", str(profile.folder), profile.name)
    return [removed, *_forget(profile.patch, edit, installed=True)]


def _forget(file: Path, edit: Transaction, *, installed: bool) -> list[Change]:
    text = without_ours(file, installed=installed)
    if text is None:
        return []
    edit.rewrite(file, text)
    return [Change("settings-removed", str(file))]
