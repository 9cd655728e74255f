"""A profile's rows (DSH's entries for the plugins that it loads), and how a patch changes them."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from context_doctor.core.model import Loss, LossKind, Phrase, Value
from context_doctor.hosts.dsh.config.files import RejectedError, YamlFile
from context_doctor.hosts.dsh.config.script import Script, Scripts

Json = dict[str, Any]

_SCOPE = "@deepseek-ai/dsh-"
_PATCH_KEYS = ("id", "name", "config", "disabled", "insert")


class Entry(Struct):
    """A row while patches are applied. `file` is the last patch that changed it, if any did."""

    id: str
    plugin: str
    config: Any
    disabled: Any
    children: "list[Entry] | None"  # Of a group.
    file: YamlFile | None


class Row(Value, frozen=True):
    """A plugin that the host loads. Its config is as written, `!!js` included."""

    id: str
    plugin: str
    config: Json
    file: YamlFile | None
    in_preset: bool
    doubtful: bool  # A `!!js` value decides whether it is on.

    @property
    def kind(self) -> str:
        """The short name of one of DSH's own plugins, such as `tool-fs`; else empty."""
        return self.plugin[len(_SCOPE) :] if self.plugin.startswith(_SCOPE) else ""

    @property
    def name(self) -> str:
        return self.id or self.plugin

    def loss(self, kind: LossKind, text: Phrase, subject: str = "") -> Loss:
        path, line = (self.file.path, self.file.row_line(self.id)) if self.file else (None, None)
        return Loss(kind, text, path, line, subject or self.name)


class Composition:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._by_id: dict[str, Entry] = {}
        self.unmatched: list[tuple[str, YamlFile]] = []  # The ids of patches that were skipped.
        self.other_keys: list[str] = []  # Such as `row.inject`: a patch can set any key of a row.

    def add(self, rows: Any, file: YamlFile | None, into: list[Entry] | None = None) -> None:
        for row in _mappings(rows, file, Phrase("a list of rows", "配置行列表")):
            row_id, plugin = str(row.get("id") or ""), str(row.get("name") or "")
            entry = Entry(
                row_id,
                plugin,
                config=row.get("config"),
                disabled=row.get("disabled"),
                children=None,
                file=file,
            )
            (self.entries if into is None else into).append(entry)
            self._by_id[row_id] = entry
            if row.get("group"):
                self._regroup(entry, file)

    def patch(self, patches: Any, file: YamlFile | None) -> None:
        """Apply patches as DSH does: skip one that matches no row, and replace a config whole."""
        for patch in _mappings(patches, file, Phrase("a patch", "补丁")):
            target = self._by_id.get(str(patch["id"])) if patch.get("id") else None
            if patch.get("insert") is not None:
                if not patch.get("id"):
                    self.add(patch["insert"], file)
                elif target and target.children is not None:
                    self.add(patch["insert"], file, target.children)
            elif target and patch.get("name") in (None, "", target.plugin):
                if file:
                    self.other_keys += (f"{target.id}.{k}" for k in patch if k not in _PATCH_KEYS)
                target.disabled, target.file = patch.get("disabled", target.disabled), file
                if "config" in patch:
                    target.config = patch["config"]
                    if target.children is not None:
                        self._regroup(target, file)
            elif file:
                self.unmatched.append((str(patch.get("id", "")), file))

    def _regroup(self, group: Entry, file: YamlFile | None) -> None:
        group.children = []
        self.add(group.config or [], file, group.children)


def active(
    entries: Iterable[Entry], scripts: Scripts, *, in_preset: bool = False, doubtful: bool = False
) -> Iterator[Row]:
    for entry in entries:
        disabled = entry.disabled and scripts.resolve(entry.disabled)
        doubt = isinstance(disabled, Script)
        if disabled and not doubt:
            continue
        if entry.children is not None:
            yield from active(
                entry.children, scripts, in_preset=in_preset, doubtful=doubtful or doubt
            )
        else:
            config = entry.config if isinstance(entry.config, dict) else {}
            yield Row(
                entry.id,
                entry.plugin,
                config,
                file=entry.file,
                in_preset=in_preset,
                doubtful=doubtful or doubt,
            )


def _mappings(items: Any, file: YamlFile | None, what: Phrase) -> list[Json]:
    if file and not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        cause = Phrase(
            f"{what.en} must be a YAML list of mappings; `[]` if empty",
            f"{what.zh}必须是由映射组成的 YAML 列表；为空时写 `[]`",
        )
        raise RejectedError(cause, file.path)
    return items  # type: ignore[no-any-return]
