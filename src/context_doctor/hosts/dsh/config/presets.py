"""Chooses a profile's preset, and composes the preset's own rows."""

import os
from collections.abc import Iterator

import msgspec

from context_doctor.core.errors import InputError
from context_doctor.core.model import Loss, Phrase
from context_doctor.core.tree import entries, kind_of
from context_doctor.hosts.dsh.config.layers import Layers
from context_doctor.hosts.dsh.config.rows import Composition, Json, Row, active


def choose_preset(layers: Layers, rows: list[Row]) -> tuple[str | None, Row | None, list[Row]]:
    """The preset's name, the row that declares it if one does, and its own rows."""
    asked = layers.setup.preset
    registries = [row for row in rows if row.kind in ("agent-preset-registry", "agent-presets")]
    if not registries:
        if asked:
            raise InputError(
                Phrase(
                    f"--preset {asked}: the profile {layers.name} has no presets",
                    f"--preset {asked}：配置档 {layers.name} 没有预设",
                )
            )
        return None, None, []
    layers.stock_layers += layers.stock.presets.values()
    config = layers.scripts.resolve(registries[-1].config)
    name = asked or str(config.get("selectedDefault") or config.get("default"))
    declared = {str(row.config.get("id")): row for row in rows if row.kind == "agent-preset"}
    folders = _preset_folders(layers, config) if registries[-1].kind == "agent-presets" else {}
    known = [*declared, *folders]
    if not asked and known and name not in known:
        _lacks_default(layers, registries[-1], name, known[0])
        name = known[0]
    composition = Composition()
    if row := declared.get(name):
        composition.add(row.config.get("plugins"), row.file)
    elif name not in folders:
        source = f"--preset {name}" if asked else f"profile {layers.name}, default {name}"
        names = ", ".join(known)
        raise InputError(
            Phrase(
                f"{source}: no such preset; the profile has {names}",
                f"没有预设 {name}；配置档 {layers.name} 中有 {names}",
            )
        )
    elif path := folders[name]:
        file = layers.read_yaml(path)
        composition.add(file.data, file)
    else:
        composition.add(msgspec.json.decode(layers.stock.presets[name]), None)
    own = list(active(composition.entries, layers.scripts, in_preset=True))
    layers.losses += _beside_preset(layers, name, {row.id for row in own})
    return name, row, own


def _lacks_default(layers: Layers, registry: Row, name: str, stand_in: str) -> None:
    """Report a missing default preset: DSH starts, but cannot open a session."""
    layers.starts = False
    text = Phrase(
        f"The default preset {name} is not in this profile, so the figures are those of "
        f"{stand_in}. Install it, or choose another.",
        f"该配置档中没有默认预设 {name}，因此数字来自 {stand_in}。请安装它，或改选其他预设。",
    )
    layers.losses.append(registry.loss("rejected-config", text))


def _beside_preset(layers: Layers, preset: str, ids: set[str]) -> Iterator[Loss]:
    """Report top-level patches that have no effect, since the preset has its own such row."""
    for entry in layers.turned_off:
        if entry.id in ids and entry.file and entry.file.path.startswith(layers.folder + os.sep):
            text = Phrase(
                f"This patch of row {entry.id} does nothing: the preset {preset} has its own "
                "row of that id. Make the change in a copy of the preset.",
                f"对配置行 {entry.id} 的补丁不起作用：预设 {preset} 有自己的同名配置行。"
                "请在该预设的副本中修改。",
            )
            line = entry.file.row_line(entry.id)
            yield Loss("ignored-key", text, entry.file.path, line, entry.id)


def _preset_folders(layers: Layers, config: Json) -> dict[str, str | None]:
    """0.1.5's presets: the file of each, or None for a shipped one. The first root wins."""
    found: dict[str, str | None] = {}
    if config.get("includeShippedRoot", True):
        found = dict.fromkeys(layers.stock.presets)
    listed = config.get("roots") if isinstance(config.get("roots"), list) else []
    roots = [root.get("path") for root in listed or () if isinstance(root, dict)]
    if config.get("includeUserRoot", True):
        roots.append(os.path.join(layers.homes.dsh, ".agent-presets"))
    tree = layers.setup.tree
    for root in (layers.homes.resolve(root) for root in roots if isinstance(root, str)):
        for name in sorted(entries(tree, root)):
            if kind_of(tree, os.path.join(root, name)) == "directory":
                found.setdefault(name, os.path.join(root, name, "agent.cordis.yml"))
    return found
