"""The smallest setting that turns a row off."""

import json
import os

from context_doctor.core.model import OffSwitch, Phrase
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
        return OffSwitch(row.file.path, "disabled: true", _EDIT, True)
    return OffSwitch(_last_word(profile, row), _disabling(row), _APPEND, True)


def own_tool_switch(profile: Profile) -> OffSwitch:
    row = next(row for row in profile.rows if row.plugin == plugin.PACKAGE)
    if row.config and row.file:  # A second patch would replace the settings that it has.
        how = Phrase(
            f"Set this in the config of row {row.id}, in place of any `tool` line that it has.",
            f"在配置行 {row.id} 的 config 中这样设置；已有 `tool` 的就替换那一行。",
        )
        return OffSwitch(_last_word(profile, row), "tool: false", how, True)
    setting = f"- id: {_scalar(row.id)}\n  config: {{tool: false}}"
    return OffSwitch(_last_word(profile, row), setting, _APPEND, True)


def _without_scheduling(profile: Profile, service: Row) -> OffSwitch:
    """A preset's heaviest tools go with a top-level service, which spares the user a copy."""
    rows = filter(None, (service, profile.row("client-ui-schedule")))
    how = Phrase(
        f"{_APPEND.en} It also turns off Automation tasks.", f"{_APPEND.zh}这也会关闭自动化任务。"
    )
    return OffSwitch(_last_word(profile, service), "\n".join(map(_disabling, rows)), how, True)


def _in_preset(profile: Profile, row: Row) -> OffSwitch:
    """No patch reaches a row inside a preset, so the user needs a copy of the preset to edit."""
    holder, name = profile.preset_row, profile.preset
    mark = Phrase(
        "set `disabled: true` on the row with this id, in place of any `disabled` line that it has",
        "给这个 id 对应的配置行设置 `disabled: true`；已有 `disabled` 的就替换那一行",
    )
    if row.file and (holder is None or row.file.path == _last_word(profile, holder)):
        how = Phrase(
            f"In preset {name} there, {mark.en}.", f"在该文件的预设 {name} 里，{mark.zh}。"
        )
        return OffSwitch(row.file.path, _disabling(row), how, True)
    if holder:
        command = f"dsh --profile {profile.name} --dump-config"
        how = Phrase(
            f"Copy the whole row {holder.id} from `{command}` into the file, once. "
            f"In that copy, {mark.en}.",
            f"把 `{command}` 里的整个 {holder.id} 配置行复制到该文件（只需一次），再{mark.zh}。",
        )
        return OffSwitch(_last_word(profile, holder), _disabling(row), how, True)
    how = Phrase(
        f"In DSH's settings, duplicate preset {name} as my-{name}, once, and make that the "
        f"default. In its file, {mark.en}.",
        f"在 DSH 设置中把预设 {name} 复制为 my-{name} 并设为默认（只需一次），再{mark.zh}。",
    )
    copy = os.path.join(profile.homes.dsh, ".agent-presets", f"my-{name}", "agent.cordis.yml")
    return OffSwitch(copy, _disabling(row), how, True)


def _last_word(profile: Profile, row: Row) -> str:
    """The home's patch applies after the profile's, so only it can undo what it did itself."""
    home_patch = os.path.join(profile.homes.dsh, PATCH)
    return home_patch if row.file and row.file.path == home_patch else profile.patch_file


def _disabling(row: Row) -> str:
    return f"- id: {_scalar(row.id)}\n  disabled: true"


def _scalar(text: str) -> str:
    plain = text.replace("-", "_").isidentifier() and text.isascii() and text[0].isalpha()
    return text if plain and text.lower() not in ("true", "false", "null") else json.dumps(text)
