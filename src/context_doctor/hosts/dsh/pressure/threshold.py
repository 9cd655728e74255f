"""The threshold that the plugin's settings card has saved."""

import os

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.core.tree import Tree
from context_doctor.hosts.dsh.config import Profile
from context_doctor.hosts.dsh.config.files import YamlFile, exists
from context_doctor.hosts.dsh.config.layers import PATCH
from context_doctor.hosts.dsh.plugin import ROW

_KEY = "thresholdRatio"


def setting_files(profile: Profile) -> list[str]:
    """The files in which a user changes the threshold or a limit."""
    return [profile.patch_file, os.path.join(profile.homes.dsh, PATCH), _settings_file(profile)]


def saved_threshold(profile: Profile, tree: Tree) -> float | None:
    """The saved threshold. Raises `InputError` for a value that the plugin would reject too."""
    row = profile.row(ROW)
    value = profile.resolve(row).get(_KEY) if row else None
    if row is None or value is None:
        return None
    if type(value) in (int, float) and 0 < value <= 1:
        return float(value)
    cause = Phrase(
        f"{_KEY} must be a number above 0 and at most 1", f"{_KEY} 应为大于 0 且不超过 1 的数字"
    )
    file = _settings_file(profile)  # It overrides the row.
    if exists(tree, file) and _KEY in YamlFile(tree, file).text:
        raise InputError(cause, file)
    raise InputError(cause, row.file.path if row.file else None)


def _settings_file(profile: Profile) -> str:
    return os.path.join(profile.homes.dsh, "settings.yaml")
