"""Predicts DSH's built-in tools and prompt sections from the closest profile that was measured."""

from collections.abc import Mapping
from functools import lru_cache

from context_doctor.core.model import Phrase, Unknown, Value
from context_doctor.hosts.dsh.config import Profile, Row
from context_doctor.hosts.dsh.config.unknowns import unrecorded
from context_doctor.hosts.dsh.stock import Change, Part, Scene, costs, row_key

_NOT_RECORDED = Phrase("This case was not recorded from the host.", "尚未在宿主上记录过这种情况。")


class Builtin(Value, frozen=True):
    parts: dict[str, Part]
    with_server: dict[str, Part]  # What the first MCP server adds.
    owners: dict[str, Row]  # By a part's name.
    unknown: list[Unknown]


class Recorded:
    """Matches a profile's rows with the recorded ones, by `row_key`."""

    def __init__(self, profile: Profile) -> None:
        self._costs = costs(profile.line)
        self._scenes = self._costs.scenes.values()
        self._tool_keys = {key for scene in self._scenes for key in scene.owners.values()}
        plugins = {_plugin(key) for scene in self._scenes for key in _keys(scene)}
        rows = [row for row in profile.rows if f"dsh-{row.kind}" in plugins]
        self._rows = {row_key(row.plugin, row.config): row for row in rows}
        self._scene = min(self._scenes, key=self._distance)
        self._unknown: list[Unknown] = []
        self._adopt_reconfigured()

    def builtin(self, off: Row | None = None) -> Builtin:
        """The built-in tools and prompt sections that are sent, optionally with a row `off`."""
        rows = {key: row for key, row in self._rows.items() if row is not off}
        scene, unknown = self._scene, list(self._unknown)
        found = self._parts(scene, rows, unknown)
        owners = {name: rows[key] for name, key in scene.owners.items() if key in rows}
        for key in sorted((rows.keys() & self._tool_keys) - _keys(scene)):
            donor = min((it for it in self._scenes if key in it.without), key=self._distance)
            lent = self._parts(donor, rows, [])
            found |= {name: lent[name] for name in donor.without[key] if name in lent}
            owners |= {name: rows[key] for name, owner in donor.owners.items() if owner == key}
        with_server = {name: n for name, n in scene.with_server.items() if n is not None}
        return Builtin(self._table(found), self._table(with_server), owners, unknown)

    def _table(self, indices: dict[str, int]) -> dict[str, Part]:
        return {name: self._costs.parts[index] for name, index in indices.items()}

    def _distance(self, scene: Scene) -> int:
        """How far a recorded scene is from the profile.

        Extra rows weigh more: their cost is unknown.
        """
        keys = _keys(scene)
        return 3 * len(self._rows.keys() - keys) + len(keys - self._rows.keys())

    def _adopt_reconfigured(self) -> None:
        """Price a row with other settings as the stock row that it replaces.

        The profile names the settings that may matter. A row that replaces none is unknown here.
        """
        keys = _keys(self._scene)
        present = set(map(_plugin, keys))
        shaping = {_plugin(key) for scene in self._scenes for key in scene.without}
        for key in sorted(self._rows.keys() - keys - self._tool_keys):
            candidates = (*sorted(keys - self._rows.keys()), *sorted(self._tool_keys))
            row = self._rows[key]
            twin = next((other for other in candidates if _plugin(other) == _plugin(key)), None)
            added = twin not in keys or twin in self._rows
            elsewhere = row.file and _plugin(key) in shaping - present
            if (twin in self._tool_keys and added) or (elsewhere and not twin):
                self._unknown.append(_settings_of(row))
            if twin and twin not in self._rows:
                self._rows[twin] = self._rows.pop(key)

    def _parts(
        self, scene: Scene, rows: Mapping[str, Row], unknown: list[Unknown]
    ) -> dict[str, int]:
        services = set(map(_plugin, rows.keys() - self._tool_keys))
        absent = sorted(k for k in scene.without.keys() - rows.keys() if _plugin(k) not in services)
        changes: Change = {}
        clashes = set()
        for key in absent:
            for name, index in scene.without[key].items():
                if index is None:
                    changes[name] = None
                elif changes.setdefault(name, index) != index:
                    clashes.add(name)
        # Removing one row can move text into a tool that removing another row takes out.
        changes |= {f"tool:{name}": None for name, index in changes.items() if index is None}
        untried = set(map(_plugin, scene.vital - rows.keys())) - services
        lacking = set(map(_plugin, set(absent) - self._tool_keys))
        if lacking and services - set(map(_plugin, _keys(scene))):  # Another plugin may provide it.
            untried |= lacking
        if any(changes[name] is not None for name in clashes):
            untried.update(map(_plugin, absent))
        if names := ", ".join(sorted(untried)):
            what = Phrase(f"A request without {names}", f"缺少 {names} 时的请求")
            unknown.append(unrecorded(what, _NOT_RECORDED))
        return {name: n for name, n in (scene.parts | changes).items() if n is not None}


def _keys(scene: Scene) -> set[str]:
    return scene.without.keys() | scene.vital | scene.idle


@lru_cache(maxsize=1024)
def _plugin(key: str) -> str:
    return key.partition("#")[0]


def _settings_of(row: Row) -> Unknown:
    what = Phrase(f"The settings of row {row.id}", f"配置行 {row.id} 的设置")
    return unrecorded(what, _NOT_RECORDED)
