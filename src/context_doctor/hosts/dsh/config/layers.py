"""Composes a profile's top-level rows from its bundles, patches and saved settings, as DSH does."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import msgspec

from context_doctor.core.errors import InputError
from context_doctor.core.model import Loss, Phrase, Value, Withheld
from context_doctor.core.tree import entries, kind_of, upward
from context_doctor.hosts.dsh.config import unmodelled
from context_doctor.hosts.dsh.config.files import RejectedError, YamlFile, exists, read_json
from context_doctor.hosts.dsh.config.rows import Composition, Entry, Json, Row, active
from context_doctor.hosts.dsh.config.script import Scripts
from context_doctor.hosts.dsh.settings import Homes, Line
from context_doctor.hosts.dsh.stock import shipped
from context_doctor.hosts.interface import Setup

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
        self.setup, self.homes, self._line, self.name = setup, homes, line, name
        self.stock = shipped(line)
        self.folder = os.path.join(homes.dsh, "profiles", name)
        environ = {} if setup.repository_only else setup.environ
        dotenv = self._has(os.path.join(homes.dsh, ".env")) or self._has(".env")
        self.scripts = Scripts(environ, name, homes.dsh, dotenv=dotenv)
        self.unread_bundles: list[str] = []
        self.files: list[str] = []  # Every config file that was read.
        self.losses: list[Loss] = []
        self.unmodelled: list[str] = []
        self.starts = True
        self.turned_off: list[Entry] = []  # Top-level rows that a patch names, and that are off.
        self.stock_layers: list[msgspec.Raw] = []

    def top_level(self) -> list[Row]:
        composition = Composition()
        for bundle in self._bundles():
            if bundle in self.stock.bundles:
                self.stock_layers.append(self.stock.bundles[bundle])
                composition.patch(msgspec.json.decode(self.stock.bundles[bundle]), None)
                continue
            for file in self._patches_of(bundle):
                composition.patch(file.data, file)
        for folder in (self.folder, self.homes.dsh):
            try:
                if patch := self._optional(os.path.join(folder, PATCH)):
                    composition.patch(patch.data, patch)
            except RejectedError as error:
                self._reject(error, _NO_START)
        self.unmodelled += composition.other_keys
        if not self.unread_bundles and not self.losses:  # Else the row may be in an unread layer.
            self.losses += (_unmatched(*it) for it in composition.unmatched if self._is_stray(*it))
        self.turned_off = [e for e in composition.entries if e.file and e.disabled is True]
        return self._with_saved_settings(list(active(composition.entries, self.scripts)))

    def servers_turned_off(self, plugin: str) -> Iterator[Withheld]:
        for entry in self.turned_off:
            name = entry.config.get("serverName") if isinstance(entry.config, dict) else None
            if entry.plugin == plugin and entry.file and isinstance(name, str):
                reason = Phrase(
                    f"Its row {entry.id} has disabled: true. Remove that line.",
                    f"它的配置行 {entry.id} 设置了 disabled: true。请删除这一行。",
                )
                line = entry.file.row_line(entry.id)
                yield Withheld("server", name, "hidden", reason, entry.file.path, line=line)

    def if_turned_off(self, row_id: str, text: Phrase) -> Iterator[Loss]:
        for entry in self.turned_off:
            if entry.id == row_id and entry.file:
                line = entry.file.row_line(row_id)
                yield Loss("rejected-config", text, entry.file.path, line, row_id)

    def _is_stray(self, row_id: str, file: YamlFile) -> bool:
        """Whether a patch for a row that this profile lacks is a mistake.

        A patch in DSH's home or in a bundle may be meant for another profile.
        """
        if os.path.dirname(file.path) != self.homes.dsh:
            return os.path.dirname(file.path) == self.folder
        profiles = set(entries(self.setup.tree, os.path.dirname(self.folder)))
        stock = b"".join(self.stock.bundles.values())
        alone = profiles <= {self.name, "node_modules"}
        return alone and f'"id":"{row_id}"'.encode(errors="replace") not in stock

    @cached_property
    def stock_configs(self) -> dict[str, list[tuple[str, Json]]]:
        """For each plugin, the configs that DSH's own bundles and presets give it."""
        found: dict[str, list[tuple[str, Json]]] = {}
        plugins: dict[str, str] = {}
        for row in _rows_in([msgspec.json.decode(layer) for layer in self.stock_layers]):
            plugin = plugins[row["id"]] = row.get("name") or plugins.get(row["id"], "")
            if isinstance(config := row.get("config", {}), dict) and row.keys() & {
                "name",
                "config",
            }:
                found.setdefault(plugin, []).append((row["id"], config))
        return found

    def _reject(self, error: InputError, effect: Phrase) -> None:
        text = Phrase(f"{effect.en}: {error.cause.en}.", f"{effect.zh}：{error.cause.zh}。")
        self.losses.append(Loss("rejected-config", text, error.path, subject=error.cause.en))
        self.starts &= effect != _NO_START

    def read_yaml(self, path: str) -> YamlFile:
        self.files.append(path)
        return YamlFile(self.setup.tree, path)

    def _manifest(self, path: str) -> _Section:
        self.files.append(path)
        return read_json(self.setup.tree, path, _Manifest).dsh

    def _has(self, path: str) -> bool:
        return not self.setup.repository_only and exists(self.setup.tree, path)

    def _optional(self, path: str) -> YamlFile | None:
        return self.read_yaml(path) if self._has(path) else None

    def _bundles(self) -> tuple[str, ...] | list[str]:
        manifest = os.path.join(self.folder, "package.json")
        if not {"/", "\\"} & set(self.name) and self._has(manifest):
            try:
                return self._manifest(manifest).profile.bundles
            except RejectedError as error:
                self._reject(error, _NO_START)
                return self.stock.profiles.get(self.name, self.stock.profiles["web"])
        if self.name == DESKTOP:
            return self.stock.profiles["web"]
        if self.name not in self.stock.profiles:
            folder, stock = os.path.dirname(self.folder), ", ".join(self.stock.profiles)
            cause = Phrase(
                f"--profile {self.name}: no such profile in {folder}; the stock ones are {stock}",
                f"--profile {self.name}：{folder} 中没有这个配置档；内置的有 {stock}",
            )
            raise InputError(cause)
        return self.stock.profiles[self.name]

    def _patches_of(self, bundle: str) -> list[YamlFile]:
        """A bundle's patch files. 0.2.1 skips a broken bundle; 0.1.5 fails to start."""
        tree = self.setup.tree
        places = (os.path.join(up, "node_modules", bundle) for up in upward(self.folder))
        package = next((place for place in places if kind_of(tree, place)), None)
        if package is None and bundle.startswith("@deepseek-ai/"):
            self.unread_bundles.append(bundle)  # Perhaps it is inside the host.
            return []
        try:
            if package is None:
                manifest = os.path.join(self.folder, "package.json")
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
            files = [self.read_yaml(os.path.normpath(os.path.join(package, n))) for n in names]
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
            file = self._optional(os.path.join(self.homes.dsh, "settings.yaml"))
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
