"""Compose a profile's rows from its bundles, its patches and its preset, as the host does."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import msgspec

from context_doctor.core.errors import InputError
from context_doctor.core.model import Loss, Phrase, Value, Withheld
from context_doctor.core.tree import kind_of, upward
from context_doctor.hosts.dsh.config import unmodelled
from context_doctor.hosts.dsh.config.files import RejectedError, YamlFile, exists, read_json
from context_doctor.hosts.dsh.config.rows import Composition, Entry, Json, Row, active
from context_doctor.hosts.dsh.config.script import Scripts
from context_doctor.hosts.dsh.settings import Homes, Line
from context_doctor.hosts.dsh.stock import shipped
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.files import entries

PATCH = "cordis.patch.yml"
DESKTOP = "desktop"  # The desktop app's profile, which starts as a copy of the web's.

# The rows whose settings 0.1.5 keeps in settings.yaml; 0.2.1 moves them into the profile at boot.
_SAVED = ("agent-default-model", "agent-presets", "llm-deepseek", "context-doctor")


_NO_START = Phrase("DSH does not start", "DSH 无法启动")
_SKIPPED = Phrase("DSH skips this bundle", "DSH 会跳过该插件包")
_UNREAD = Phrase("DSH cannot use these settings", "DSH 无法使用这些设置")


class _Bundles(Value, frozen=True):
    bundles: tuple[str, ...] = ()


class _Bundle(Value, frozen=True):
    patch: str | tuple[str, ...]


class _Section(Value, frozen=True):
    profile: _Bundles = _Bundles()
    bundle: _Bundle | None = None


class _Manifest(Value, frozen=True):
    dsh: _Section = _Section()


class Layers:
    def __init__(self, setup: Setup, homes: Homes, line: Line, name: str) -> None:
        self._setup, self._homes, self._line, self._name = setup, homes, line, name
        self._stock = shipped(line)
        self._folder = os.path.join(homes.dsh, "profiles", name)
        environ = {} if setup.repository_only else setup.environ
        dotenv = self._has(os.path.join(homes.dsh, ".env")) or self._has(".env")
        self.scripts = Scripts(environ, name, homes.dsh, dotenv=dotenv)
        self.unread_bundles: list[str] = []
        self.files: list[str] = []  # Every config file that was read.
        self.losses: list[Loss] = []
        self.unmodelled: list[str] = []
        self.starts = True
        self._off: list[Entry] = []  # Top-level rows that a patch names, and that are off.
        self._stock_layers: list[msgspec.Raw] = []

    def top_level(self) -> list[Row]:
        composition = Composition()
        for bundle in self._bundles():
            if bundle in self._stock.bundles:
                self._stock_layers.append(self._stock.bundles[bundle])
                composition.patch(msgspec.json.decode(self._stock.bundles[bundle]), None)
                continue
            for file in self._patches_of(bundle):
                composition.patch(file.data, file)
        for folder in (self._folder, self._homes.dsh):
            try:
                if patch := self._optional(os.path.join(folder, PATCH)):
                    composition.patch(patch.data, patch)
            except RejectedError as error:
                self._reject(error, _NO_START)
        self.unmodelled += composition.other_keys
        if not self.unread_bundles and not self.losses:  # Else the row may be in an unread layer.
            self.losses += (_unmatched(*it) for it in composition.unmatched if self._is_stray(*it))
        self._off = [e for e in composition.entries if e.file and e.disabled is True]
        return self._with_saved_settings(list(active(composition.entries, self.scripts)))

    def servers_turned_off(self, plugin: str) -> Iterator[Withheld]:
        for entry in self._off:
            name = entry.config.get("serverName") if isinstance(entry.config, dict) else None
            if entry.plugin == plugin and entry.file and isinstance(name, str):
                reason = Phrase(
                    f"Its row {entry.id} has disabled: true. Remove that line.",
                    f"它的配置行 {entry.id} 设置了 disabled: true。请删除这一行。",
                )
                line = entry.file.row_line(entry.id)
                yield Withheld("server", name, "hidden", reason, entry.file.path, line)

    def if_turned_off(self, row_id: str, text: Phrase) -> Iterator[Loss]:
        for entry in self._off:
            if entry.id == row_id and entry.file:
                line = entry.file.row_line(row_id)
                yield Loss("rejected-config", text, entry.file.path, line, row_id)

    def _is_stray(self, row_id: str, file: YamlFile) -> bool:
        """Whether an unmatched patch is a mistake.

        The home's or a bundle's may be for another profile.
        """
        if os.path.dirname(file.path) != self._homes.dsh:
            return os.path.dirname(file.path) == self._folder
        profiles = set(entries(self._setup.tree, os.path.dirname(self._folder)))
        stock = b"".join(self._stock.bundles.values())
        alone = profiles <= {self._name, "node_modules"}
        return alone and f'"id":"{row_id}"'.encode(errors="replace") not in stock

    @cached_property
    def stock_configs(self) -> dict[str, list[tuple[str, Json]]]:
        """For each plugin, the configs that DSH's own bundles and presets give it."""
        found: dict[str, list[tuple[str, Json]]] = {}
        plugins: dict[str, str] = {}
        for row in _rows_in([msgspec.json.decode(layer) for layer in self._stock_layers]):
            plugin = plugins[row["id"]] = row.get("name") or plugins.get(row["id"], "")
            if isinstance(config := row.get("config", {}), dict) and row.keys() & {
                "name",
                "config",
            }:
                found.setdefault(plugin, []).append((row["id"], config))
        return found

    def preset(self, rows: list[Row]) -> tuple[str | None, Row | None, list[Row]]:
        """The preset's name, the row that declares it if one does, and its own rows."""
        asked = self._setup.preset
        registries = [row for row in rows if row.kind in ("agent-preset-registry", "agent-presets")]
        if not registries:
            if asked:
                raise InputError(
                    Phrase(
                        f"--preset {asked}: the profile {self._name} has no presets",
                        f"--preset {asked}：配置档 {self._name} 没有预设",
                    )
                )
            return None, None, []
        self._stock_layers += self._stock.presets.values()
        config = self.scripts.resolve(registries[-1].config)
        name = asked or str(config.get("selectedDefault") or config.get("default"))
        declared = {str(row.config.get("id")): row for row in rows if row.kind == "agent-preset"}
        folders = self._preset_folders(config) if registries[-1].kind == "agent-presets" else {}
        known = [*declared, *folders]
        if not asked and known and name not in known:
            self._lacks_default(registries[-1], name, known[0])
            name = known[0]
        composition = Composition()
        if row := declared.get(name):
            composition.add(row.config.get("plugins"), row.file)
        elif name not in folders:
            source = f"--preset {name}" if asked else f"profile {self._name}, default {name}"
            names = ", ".join(known)
            raise InputError(
                Phrase(
                    f"{source}: no such preset; the profile has {names}",
                    f"没有预设 {name}；配置档 {self._name} 中有 {names}",
                )
            )
        elif path := folders[name]:
            file = self._yaml(path)
            composition.add(file.data, file)
        else:
            composition.add(msgspec.json.decode(self._stock.presets[name]), None)
        own = list(active(composition.entries, self.scripts, in_preset=True))
        self.losses += self._beside_preset(name, {row.id for row in own})
        return name, row, own

    def _lacks_default(self, registry: Row, name: str, stand_in: str) -> None:
        """DSH starts, but cannot open a session until another preset is chosen."""
        self.starts = False
        text = Phrase(
            f"The default preset {name} is not in this profile, so the figures are those of "
            f"{stand_in}. Install it, or choose another.",
            f"该配置档中没有默认预设 {name}，因此数字来自 {stand_in}。请安装它，或改选其他预设。",
        )
        self.losses.append(registry.loss("rejected-config", text))

    def _beside_preset(self, preset: str, ids: set[str]) -> Iterator[Loss]:
        for entry in self._off:
            if entry.id in ids and entry.file and entry.file.path.startswith(self._folder + os.sep):
                text = Phrase(
                    f"This patch of row {entry.id} does nothing: the preset {preset} has its own "
                    "row of that id. Make the change in a copy of the preset.",
                    f"对配置行 {entry.id} 的补丁不起作用：预设 {preset} 有自己的同名配置行。"
                    "请在该预设的副本中修改。",
                )
                line = entry.file.row_line(entry.id)
                yield Loss("ignored-key", text, entry.file.path, line, entry.id)

    def _reject(self, error: InputError, effect: Phrase) -> None:
        text = Phrase(f"{effect.en}: {error.cause.en}.", f"{effect.zh}：{error.cause.zh}。")
        self.losses.append(Loss("rejected-config", text, error.path, subject=error.cause.en))
        self.starts &= effect != _NO_START

    def _yaml(self, path: str) -> YamlFile:
        self.files.append(path)
        return YamlFile(self._setup.tree, path)

    def _manifest(self, path: str) -> _Section:
        self.files.append(path)
        return read_json(self._setup.tree, path, _Manifest).dsh

    def _has(self, path: str) -> bool:
        return not self._setup.repository_only and exists(self._setup.tree, path)

    def _optional(self, path: str) -> YamlFile | None:
        return self._yaml(path) if self._has(path) else None

    def _bundles(self) -> tuple[str, ...] | list[str]:
        manifest = os.path.join(self._folder, "package.json")
        if not {"/", "\\"} & set(self._name) and self._has(manifest):
            try:
                return self._manifest(manifest).profile.bundles
            except RejectedError as error:
                self._reject(error, _NO_START)
                return self._stock.profiles.get(self._name, self._stock.profiles["web"])
        if self._name == DESKTOP:
            return self._stock.profiles["web"]
        if self._name not in self._stock.profiles:
            folder, stock = os.path.dirname(self._folder), ", ".join(self._stock.profiles)
            cause = Phrase(
                f"--profile {self._name}: no such profile in {folder}; the stock ones are {stock}",
                f"--profile {self._name}：{folder} 中没有这个配置档；内置的有 {stock}",
            )
            raise InputError(cause)
        return self._stock.profiles[self._name]

    def _patches_of(self, bundle: str) -> list[YamlFile]:
        """A bundle's patch files. 0.2.1 skips a broken bundle; 0.1.5 fails to start."""
        tree = self._setup.tree
        places = (os.path.join(up, "node_modules", bundle) for up in upward(self._folder))
        package = next((place for place in places if kind_of(tree, place)), None)
        if package is None and bundle.startswith("@deepseek-ai/"):
            self.unread_bundles.append(bundle)  # Perhaps it is inside the host.
            return []
        try:
            if package is None:
                manifest = os.path.join(self._folder, "package.json")
                cause = Phrase(f"the bundle {bundle} is not installed", f"插件包 {bundle} 未安装")
                raise InputError(cause, manifest)
            manifest = os.path.join(package, "package.json")
            declared = self._manifest(manifest).bundle
            if declared is None:
                cause = Phrase(
                    "listed as a bundle, but it has no dsh.bundle",
                    "被列为插件包，但没有 dsh.bundle",
                )
                raise InputError(cause, manifest)
            names = (declared.patch,) if isinstance(declared.patch, str) else declared.patch
            files = [self._yaml(os.path.normpath(os.path.join(package, n))) for n in names]
            for file in files:
                Composition().patch(file.data, file)
        except InputError as error:
            self._reject(error, _NO_START if self._line == "0.1.5" else _SKIPPED)
            return []
        return files

    def _with_saved_settings(self, rows: list[Row]) -> list[Row]:
        if not any(row.id == "settings" for row in rows):
            return rows
        try:
            file = self._optional(os.path.join(self._homes.dsh, "settings.yaml"))
            if file and not isinstance(file.data, dict | None):
                cause = Phrase("it must be a YAML mapping", "必须是 YAML 映射")
                raise RejectedError(cause, file.path)
        except RejectedError as error:
            self._reject(error, _UNREAD)
            return rows
        if not file or not file.data:
            return rows
        self.unmodelled += unmodelled.saved_settings(file.data)
        return [
            msgspec.structs.replace(row, config=_merged(row.config, file.data[row.id]))
            if row.id in _SAVED and isinstance(file.data.get(row.id), dict)
            else row
            for row in rows
        ]

    def _preset_folders(self, config: Json) -> dict[str, str | None]:
        """0.1.5's presets: the file of each, or None for a shipped one. The first root wins."""
        found: dict[str, str | None] = {}
        if config.get("includeShippedRoot", True):
            found = dict.fromkeys(self._stock.presets)
        listed = config.get("roots") if isinstance(config.get("roots"), list) else []
        roots = [root.get("path") for root in listed or () if isinstance(root, dict)]
        if config.get("includeUserRoot", True):
            roots.append(os.path.join(self._homes.dsh, ".agent-presets"))
        tree = self._setup.tree
        for root in (self._homes.resolve(root) for root in roots if isinstance(root, str)):
            try:
                names = sorted(tree.entries(root))
            except (OSError, ValueError):
                continue
            for name in names:
                if kind_of(tree, os.path.join(root, name)) == "directory":
                    found.setdefault(name, os.path.join(root, name, "agent.cordis.yml"))
        return found


def _merged(under: Any, over: Any) -> Any:
    if not isinstance(under, dict) or not isinstance(over, dict):
        return over
    return {**under, **{key: _merged(under.get(key), value) for key, value in over.items()}}


def _rows_in(value: Any) -> Iterator[Json]:
    if isinstance(value, dict) and "id" in value:
        yield value
    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, dict | list):
            yield from _rows_in(inner)


def _unmatched(row_id: str, file: YamlFile) -> Loss:
    text = Phrase(
        f"DSH skips the patch of {row_id or 'a row without an id'}: no row has that id and name. "
        "Correct it, or put a new row under `insert`.",
        f"DSH 会跳过对 {row_id or '无 id 配置行'} 的补丁：没有该 id 和名称的配置行。"
        "请更正，或把新的配置行写在 `insert` 下。",
    )
    return Loss("ignored-key", text, file.path, file.row_line(row_id), row_id)
