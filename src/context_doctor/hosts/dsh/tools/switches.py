"""The smallest setting that turns a row off."""

import os
from typing import Final

from msgspec.structs import replace

from context_doctor.core.model import OffSwitch, Phrase
from context_doctor.core.setting_syntax import Setting
from context_doctor.hosts.dsh import plugin
from context_doctor.hosts.dsh.config import Profile, Row
from context_doctor.hosts.dsh.config.layers import PATCH

_APPEND = Phrase(
    "Add this to the end of the file; if the file holds only [], replace that.",
    "把这段加到文件末尾；如果文件里只有 []，就替换它。",
)
_EDIT = Phrase(
    "Set this on the row in that file, in place of any `disabled` line that it has.",
    "在该文件的这一配置行中这样设置；已有 `disabled` 的就替换那一行。",
)


def off_switch(profile: Profile, row: Row) -> OffSwitch:
    if row.in_preset and row.kind == "tool-schedule" and (service := profile.row("schedule")):
        return _without_scheduling(profile, service)
    if row.in_preset:
        return _in_preset(profile, row)
    if row.file and not row.id:
        return _switch(row.file.path, _EDIT, Setting("disabled", True))
    return _switch(_patch_file(profile, row), _APPEND, _disable(row))


def own_switch(profile: Profile, key: str, value: bool | tuple[str, ...]) -> OffSwitch:
    """A switch that sets one key in the config of our own plugin."""
    row = next((row for row in profile.rows if row.plugin == plugin.PACKAGE), None)
    if row and row.config and row.file:  # A second patch would replace the settings that it has.
        how = Phrase(
            f"Set this in the config of row {row.id}, in place of any `{key}` that it has.",
            f"在配置行 {row.id} 的 config 中这样设置；已有 `{key}` 的就替换它。",
        )
        return _switch(_patch_file(profile, row), how, Setting(key, value))
    setting = Setting(key, value, table=("config",), entry=("id", row.id if row else plugin.ROW))
    return _switch(_patch_file(profile, row) if row else profile.patch_file, _APPEND, setting)


def _without_scheduling(profile: Profile, service: Row) -> OffSwitch:
    """Turn off the scheduling tools through their top-level service, without copying the preset."""
    rows = filter(None, (service, profile.row("client-ui-schedule")))
    switch = _switch(_patch_file(profile, service), _APPEND, *map(_disable, rows))
    return replace(switch, also_turns_off=Phrase("Automation tasks", "自动化任务"))


def _in_preset(profile: Profile, row: Row) -> OffSwitch:
    """The switch for a row inside a preset.

    No patch reaches it, so the user must copy the preset.
    """
    holder, name = profile.preset_row, profile.preset
    mark = Phrase(
        "set `disabled: true` on the row with this id, in place of any `disabled` line that it has",
        "给这个 id 对应的配置行设置 `disabled: true`；已有 `disabled` 的就替换那一行",
    )
    if row.file and (holder is None or row.file.path == _patch_file(profile, holder)):
        how = Phrase(
            f"In preset {name} there, {mark.en}.", f"在该文件的预设 {name} 里，{mark.zh}。"
        )
        return _switch(row.file.path, how, _disable(row))
    if holder:
        command = f"dsh --profile {profile.name} --dump-config"
        how = Phrase(
            f"Copy the whole row {holder.id} from `{command}` into the file, once. "
            f"In that copy, {mark.en}.",
            f"把 `{command}` 里的整个 {holder.id} 配置行复制到该文件（只需一次），再{mark.zh}。",
        )
        return _switch(_patch_file(profile, holder), how, _disable(row))
    how = Phrase(
        f"In DSH's settings, duplicate preset {name} as my-{name}, once, and make that the "
        f"default. In its file, {mark.en}.",
        f"在 DSH 设置中把预设 {name} 复制为 my-{name} 并设为默认（只需一次），再{mark.zh}。",
    )
    copy = os.path.join(profile.homes.dsh, ".agent-presets", f"my-{name}", "agent.cordis.yml")
    return _switch(copy, how, _disable(row))


def _patch_file(profile: Profile, row: Row) -> str:
    """The patch to edit. The home's applies last, so a row that it sets must be changed there."""
    home_patch = os.path.join(profile.homes.dsh, PATCH)
    return home_patch if row.file and row.file.path == home_patch else profile.patch_file


def _disable(row: Row) -> Setting:
    return Setting("disabled", True, entry=("id", row.id))


def _switch(file: str, how: Phrase, *changes: Setting) -> OffSwitch:
    """Build a switch. DSH reloads its patch files; any other file needs a restart."""
    when: Final = "new-session" if os.path.basename(file) == PATCH else "restart"
    return OffSwitch(file, "yaml", changes, how, all_projects=True, takes_effect=when)
