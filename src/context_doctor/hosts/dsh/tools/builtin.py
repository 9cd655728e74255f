"""The host's own tools and prompt sections in a profile, from the nearest recorded scene."""

from collections.abc import Iterable
from typing import NamedTuple

from context_doctor.hosts.dsh.config import Profile, Row
from context_doctor.hosts.dsh.config.profile import unrecorded
from context_doctor.hosts.dsh.stock import Change, Costs, Part, Scene, costs, row_key
from context_doctor.model import Phrase, Unknown

# Their settings are read elsewhere, or do not reach the system prompt and tools.
_UNDERSTOOD = ("system-prompt", "tools", "tool-skill", "plan-mode", "mcp-resources")
# The settings of other rows that change a tool or a section, each with its stock value.
_SHAPING = {
    "web-app": ("surfaceContext", True),
    "tool-subagent/model-selection-settings": ("enabled", False),
}

_NOT_RECORDED = Phrase("This case was not recorded from the host.", "尚未在宿主上记录过这种情况。")


class Builtin(NamedTuple):
    parts: dict[str, Part]
    with_server: dict[str, Part]  # What the first MCP server adds.
    owners: dict[str, Row]  # By a part's name.
    unknown: list[Unknown]


class Recorded:
    """Matches a profile's rows with those that were run."""

    def __init__(self, profile: Profile) -> None:
        self._costs: Costs = costs(profile.line)
        scenes = self._costs.scenes.values()
        self._keys = {key for scene in scenes for key in (*scene.without, *scene.vital)}
        plugins = {_plugin(key) for key in self._keys}
        rows = [row for row in profile.rows if row.plugin.removeprefix("@deepseek-ai/") in plugins]
        self._rows = {row_key(row.plugin, row.config): row for row in rows}
        self._scene = min(scenes, key=self._distance)
        self._unknown = [
            _settings_of(row)
            for kind, (key, stock) in _SHAPING.items()
            if (row := profile.row(kind)) and profile.resolve(row).get(key, stock) != stock
        ]
        self._adopt_reconfigured()

    def builtin(self, off: Row | None = None) -> Builtin:
        """What the rows send, or would send with one more of them `off`."""
        rows = {key: row for key, row in self._rows.items() if row is not off}
        scene, unknown = self._scene, list(self._unknown)
        found = self._parts(scene, rows, unknown)
        owners = {name: rows[key] for name, key in scene.owners.items() if key in rows}
        for key in rows.keys() - scene.without.keys() - scene.vital:
            donors = [other for other in self._costs.scenes.values() if key in other.without]
            if donors and key in (donor := min(donors, key=self._distance)).owners.values():
                for name, index in self._parts(donor, rows, []).items():
                    if donor.owners.get(name) == key:
                        found[name], owners[name] = index, rows[key]
        with_server = {n: i for n, i in scene.with_server.items() if i is not None}
        return Builtin(self._table(found), self._table(with_server), owners, unknown)

    def stand_in(self, row: Row) -> Row:
        """A top-level row that takes away just what a preset's `row` brings, else `row`."""
        without = self._scene.without
        key = next(key for key, other in self._rows.items() if other is row)
        alike = (self._rows.get(other) for other in without if without[other] == without.get(key))
        return next((it for it in alike if it and row.in_preset and not it.in_preset), row)

    def _table(self, indices: dict[str, int]) -> dict[str, Part]:
        return {name: self._costs.parts[index] for name, index in indices.items()}

    def _distance(self, scene: Scene) -> int:
        return len(self._rows.keys() ^ (scene.without.keys() | scene.vital))

    def _adopt_reconfigured(self) -> None:
        """Price a row with other settings as the stock row that it stands in for."""
        scene = self._scene
        missing = sorted((scene.without.keys() | scene.vital) - self._rows.keys())
        owning = {key for other in self._costs.scenes.values() for key in other.owners.values()}
        for key, row in list(self._rows.items()):
            if key not in scene.without and key not in scene.vital and key not in owning:
                twins = [other for other in missing if _plugin(other) == _plugin(key)]
                twins += sorted(other for other in owning if _plugin(other) == _plugin(key))
                if twins and twins[0] in owning and row.kind not in _UNDERSTOOD:
                    self._unknown.append(_settings_of(row))
                if twins and twins[0] not in self._rows:
                    self._rows[twins[0]] = self._rows.pop(key)
                    missing = [other for other in missing if other != twins[0]]

    def _parts(self, scene: Scene, rows: Iterable[str], unknown: list[Unknown]) -> dict[str, int]:
        present = set(rows)
        plugins = {_plugin(key) for key in present}
        changes: Change = {}
        clashes = set()
        for key, change in scene.without.items():
            if key in present or (_plugin(key) in plugins and key not in scene.owners.values()):
                continue
            for name, index in change.items():
                if None not in (index, changes.setdefault(name, index)) and changes[name] != index:
                    clashes.add(name)
                elif index is None:
                    changes[name] = None
        for name in sorted(name for name in clashes if changes[name] is not None):
            what = Phrase(
                f"The wording of {name} with these rows off", f"关闭这些行后 {name} 的措辞"
            )
            unknown.append(unrecorded(what, _NOT_RECORDED))
        for plugin in sorted({_plugin(key) for key in scene.vital} - plugins):
            what = Phrase(f"A request without {plugin}", f"缺少 {plugin} 时的请求")
            unknown.append(unrecorded(what, _NOT_RECORDED))
        # One row's absence can move guidance to a tool that another's takes away.
        changes |= {f"tool:{name}": None for name, index in changes.items() if index is None}
        return {n: i for n, i in {**scene.parts, **changes}.items() if i is not None}


def _settings_of(row: Row) -> Unknown:
    what = Phrase(f"The settings of row {row.id}", f"配置行 {row.id} 的设置")
    return unrecorded(what, _NOT_RECORDED)


def _plugin(key: str) -> str:
    return key.partition("#")[0]
