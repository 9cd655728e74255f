"""The effective settings of one profile and preset."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Loss, Phrase, Unknown, Value, Withheld
from context_doctor.core.tree import kind_of
from context_doctor.hosts import host_home
from context_doctor.hosts.dsh import version as versions
from context_doctor.hosts.dsh.config import unmodelled
from context_doctor.hosts.dsh.config.layers import DESKTOP, PATCH, Layers
from context_doctor.hosts.dsh.config.presets import choose_preset
from context_doctor.hosts.dsh.config.rows import Json, Row
from context_doctor.hosts.dsh.config.script import Script, Scripts
from context_doctor.hosts.dsh.config.unknowns import (
    NOT_STARTING,
    foreign_model,
    scripted,
    unmodelled_inputs,
    unrecorded,
)
from context_doctor.hosts.dsh.plugin import PACKAGE
from context_doctor.hosts.dsh.settings import (
    LOG_ROW,
    OFFICIAL,
    Homes,
    InstructionSettings,
    Line,
    SkillSettings,
    log_folder,
)
from context_doctor.hosts.dsh.stock import shipped
from context_doctor.hosts.interface import Setup

MCP_CLIENT = "mcp-client"

_SDK_MODEL = "deepseek-v4-flash"  # What DeepSeek's SDK asks for, unless its caller chooses.
_NO_PROVIDER = Phrase(
    "DSH sends no request: this row is off, and the default model needs it.",
    "DSH 不会发出请求：该配置行已关闭，而默认模型需要它。",
)
T = TypeVar("T")


class Profile(Value, frozen=True, eq=False):  # Hashed by identity, so it can key a cache.
    name: str
    preset: str | None
    version: str
    line: Line
    homes: Homes
    rows: tuple[Row, ...]  # Those that are on: the top-level ones, then the preset's.
    preset_row: Row | None  # The row that declares the preset; 0.1.5 has folders instead.
    scripts: Scripts
    instructions: InstructionSettings | None = None  # None: that block is not sent.
    skills: SkillSettings | None = None
    model: str = "deepseek-flash"
    provider: str = OFFICIAL
    unknown: tuple[Unknown, ...] = ()
    losses: tuple[Loss, ...] = ()
    files: tuple[str, ...] = ()  # The config files that were read.
    servers_turned_off: tuple[Withheld, ...] = ()

    @property
    def other_plugins(self) -> list[str]:
        """The loaded plugins whose effect on the request was not recorded."""
        known = {*shipped(self.line).plugins, PACKAGE, f"@deepseek-ai/dsh-{MCP_CLIENT}"}
        others = (row for row in self.rows if row.plugin not in known)
        # The desktop app turns on more parts of the page, and its telemetry.
        rows = (r for r in others if r.file or not r.kind.startswith(("client-", "host-")))
        return list(dict.fromkeys(row.plugin for row in rows))

    @property
    def patch_file(self) -> str:
        return os.path.join(self.homes.dsh, "profiles", self.name, PATCH)

    @property
    def log_folder(self) -> str:
        root = (self.config(LOG_ROW) or {}).get("root")
        return os.path.abspath(root) if isinstance(root, str) else log_folder(self.homes.dsh)

    def row(self, name: str) -> Row | None:
        """The row in effect with this plugin (`tool-fs` for `@deepseek-ai/dsh-tool-fs`) or id."""
        plugin = f"@deepseek-ai/dsh-{name}"
        return next((r for r in reversed(self.rows) if r.plugin == plugin or r.id == name), None)

    def config(self, name: str) -> Json | None:
        """The keys set on `row(name)`, or None if it is off. A value can be a `Script`."""
        row = self.row(name)
        return self.resolve(row) if row else None

    def resolve(self, row: Row) -> Json:
        config = self.scripts.resolve(row.config)
        return config if isinstance(config, dict) else {"config": Script()}

    def __repr__(self) -> str:  # Rows hold credentials.
        return f"Profile({self.name!r}, {self.preset!r}, {self.version!r})"


def load_profile(setup: Setup, line: Line | None = None) -> Profile:
    """Read the profile. Pass DSH's release `line` if a log or a live host has told it."""
    agents = setup.folder("DSH_AGENTS_HOME", ".agents", tilde=True)
    home = Homes(setup.home, host_home("dsh", setup), agents)
    installed = _installed_release(setup, line)
    version = installed or _assumed_release(setup, home, line)
    line, name = versions.nearest_release(version), setup.profile or default_profile(setup)
    layers = Layers(setup, home, line, name)
    rows = layers.top_level()
    preset, preset_row, preset_rows = choose_preset(layers, rows)
    rows = [row for row in rows if row.kind != "agent-preset"] + preset_rows
    recorded = version == shipped(line).release
    accepted = partial(_accepted, layers=layers, line=line, recorded=recorded, sure=bool(installed))
    rows = [row for row in rows if not row.file or accepted(row)]
    profile = Profile(
        name,
        preset,
        version,
        line=line,
        homes=home,
        rows=tuple(rows),
        preset_row=preset_row,
        scripts=layers.scripts,
    )
    unknown = [unrecorded(_bundle(bundle)) for bundle in layers.unread_bundles]
    provider, model = _model(profile, unknown)
    profile = replace(
        profile,
        instructions=_instructions(profile, unknown),
        skills=_skills(profile, unknown),
        provider=provider,
        model=model,
    )
    unknown += (*_unseen(profile), *foreign_model(provider, model))
    if not setup.repository_only:
        layers.unmodelled += unmodelled.misplaced_rows(rows)
        layers.unmodelled += unmodelled.variables(setup.environ)
        if not profile.other_plugins:  # Else the folders are likely theirs.
            layers.unmodelled += unmodelled.folders(setup.tree, home.dsh, "$DSH_HOME")
    unknown += unmodelled_inputs(layers.unmodelled)
    if provider == OFFICIAL and not (profile.row("llm-deepseek") or profile.other_plugins):
        layers.starts = False
        layers.losses += layers.if_turned_off("llm-deepseek", _NO_PROVIDER)
    if not layers.starts:
        unknown.append(NOT_STARTING)
    return replace(
        profile,
        unknown=tuple(unknown),
        losses=tuple(layers.losses),
        files=tuple(layers.files),
        servers_turned_off=tuple(layers.servers_turned_off(f"@deepseek-ai/dsh-{MCP_CLIENT}")),
    )


def default_profile(setup: Setup) -> str:
    """The web profile, unless only the desktop app has been used."""
    folder = os.path.join(host_home("dsh", setup), "profiles")
    used = (name for name in ("web", DESKTOP) if kind_of(setup.tree, os.path.join(folder, name)))
    return "web" if setup.repository_only else next(used, "web")


def _accepted(row: Row, layers: Layers, line: Line, *, recorded: bool, sure: bool) -> bool:
    """Check a row that a file has changed. Another release may accept what this one does not.

    Unless we are `sure` of the release, a key that it lacks may belong to a later one.
    """
    from context_doctor.hosts.dsh.config.validation import ignored_keys, rejection

    if loss := rejection(row, layers.scripts, line):
        if recorded:
            layers.losses.append(loss)
            layers.starts &= line != "0.1.5" and not row.in_preset
        else:
            layers.unmodelled.append(row.name)
        return False
    ignored = list(ignored_keys(row, line)) if recorded else []
    for key in ignored:
        text = Phrase(
            f"Row {row.name} has no setting {key}, so DSH {line} ignores it. Correct or remove it.",
            f"配置行 {row.name} 没有 {key} 这个设置，DSH {line} 会忽略它。请更正或删除。",
        )
        layers.losses.append(row.loss("ignored-key", text, f"{row.name}.{key}"))
    if not sure:
        layers.unmodelled += (f"{row.name}.{key}" for key in ignored)
    if row.plugin in shipped(line).plugins:
        read = replace(row, config={k: v for k, v in row.config.items() if k not in ignored})
        stock = layers.stock_configs.get(row.plugin, ())
        layers.unmodelled += unmodelled.row_keys(read, stock, line)
    return True


def bad_row(row: Row, en: str, zh: str) -> InputError:
    cause = Phrase(f"row {row.name}: {en}", f"配置行 {row.name}：{zh}")
    return InputError(cause, row.file.path if row.file else None)


def convert_config(row: Row, config: Any, shape: type[T]) -> T:
    """Check the types of a row's config."""
    try:
        return msgspec.convert(config, shape)
    except msgspec.ValidationError as error:
        detail = str(error).replace("$.", "")
        raise bad_row(row, detail, f"设置有误（{detail}）") from None


def _bundle(name: str) -> Phrase:
    return Phrase(f"Bundle {name}", f"插件包 {name}")


def _installed_release(setup: Setup, line: Line | None) -> str | None:
    """None if DSH is not on PATH, as with `npx` and the desktop app, or is of another line."""
    installed = None if setup.repository_only else versions.installed_version(setup)
    if installed and line in (None, versions.nearest_release(installed)):
        return versions.release_of(installed) or installed
    return None


def _assumed_release(setup: Setup, home: Homes, line: Line | None) -> str:
    if setup.repository_only:
        return versions.NEWEST
    return line or versions.logged_line(home.dsh) or versions.NEWEST


def _known(profile: Profile, row: Row, unknown: list[Unknown]) -> Json:
    """A row's config without the values that only the host can know."""
    config: Json = {}
    for key, value in profile.resolve(row).items():
        items = value if isinstance(value, list) else [value]
        plain = [item for item in items if not isinstance(item, Script)]
        if len(plain) < len(items):
            unknown.append(scripted(row, key))
        if isinstance(value, list):
            config[key] = plain
        elif plain and value is not None:
            config[key] = int(value) if isinstance(value, float) and value.is_integer() else value
    return config


def _settings(profile: Profile, row: Row, shape: type[T], unknown: list[Unknown]) -> T:
    try:
        return msgspec.convert(_known(profile, row, unknown), shape)
    except msgspec.ValidationError:  # The host's schema lets it pass, as it does half a byte.
        unknown += unmodelled_inputs([row.name])
        return shape()


def _instructions(profile: Profile, unknown: list[Unknown]) -> InstructionSettings | None:
    if not (row := profile.row("agent-instructions")):
        return None
    settings = _settings(profile, row, InstructionSettings, unknown)
    return settings if settings.max_bytes > 0 else None


def _skills(profile: Profile, unknown: list[Unknown]) -> SkillSettings | None:
    sources = [row for row in reversed(profile.rows) if row.kind == "skill-filesystem"]
    tool = profile.row("tool-skill")
    if not (sources and tool and profile.row("skill")):
        return None
    first, *others = (_settings(profile, row, SkillSettings, unknown) for row in sources)
    catalog = _settings(profile, tool, SkillSettings, unknown)
    return replace(
        first,
        custom_skill_dirs=tuple(d for s in (first, *others) for d in s.custom_skill_dirs),
        catalog_description_max_length=catalog.catalog_description_max_length,
    )


def _model(profile: Profile, unknown: list[Unknown]) -> tuple[str, str]:
    """The provider, and the model."""
    if profile.row("sdk-jsonrpc-server"):
        return OFFICIAL, _SDK_MODEL
    row = profile.row("acp") or profile.row("agent-default-model")
    config = _known(profile, row, unknown) if row else {}
    return str(config.get("provider", OFFICIAL)), str(config.get("model", profile.model))


def _unseen(profile: Profile) -> Iterator[Unknown]:
    stock = shipped(profile.line)
    if profile.version != stock.release:
        yield unrecorded(
            Phrase(
                f"The stock prompt of DSH {profile.version}", f"DSH {profile.version} 的内置提示词"
            ),
            Phrase(f"The figures are those of {stock.release}.", f"这些数字来自 {stock.release}。"),
        )
    yield from (scripted(row, "disabled") for row in profile.rows if row.doubtful)
    if profile.name == DESKTOP:
        what = Phrase("What the desktop app adds in code", "桌面应用在代码中加入的内容")
        why = Phrase(
            "Its Office skills and tool are counted, but the app itself was not recorded.",
            "已计入它的 Office 技能和工具，但未记录过应用本身。",
        )
        yield unrecorded(what, why)
    if plugins := profile.other_plugins:
        names = ", ".join(plugins)
        yield unrecorded(Phrase(f"Plugin{'s' * (len(plugins) > 1)} {names}", f"插件 {names}"))
