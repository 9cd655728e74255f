"""The effective settings of one profile and preset."""

import os
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase, Unknown, Value
from context_doctor.hosts import host_home
from context_doctor.hosts.dsh import version as versions
from context_doctor.hosts.dsh.config.layers import PATCH, Layers
from context_doctor.hosts.dsh.config.rows import Json, Row
from context_doctor.hosts.dsh.config.script import Script, Scripts
from context_doctor.hosts.dsh.plugin import PACKAGE
from context_doctor.hosts.dsh.settings import Homes, InstructionSettings, Line, SkillSettings
from context_doctor.hosts.dsh.stock import shipped
from context_doctor.hosts.interface import Setup

DEFAULT_PROFILE = "web"
MCP_CLIENT = "mcp-client"

_SDK_MODEL = "deepseek-v4-flash"  # What DeepSeek's SDK asks for, unless its caller chooses.
_FIND_OUT = Phrase(
    "Send one message in DSH, then run with --session latest.",
    "请先在 DSH 中发送一条消息，再加上 --session latest 运行。",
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
    unknown: tuple[Unknown, ...] = ()

    @property
    def patch_file(self) -> str:
        return os.path.join(self.homes.dsh, "profiles", self.name, PATCH)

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
    """`line` is for a caller that knows it from a log or a live host."""
    agents = setup.folder("DSH_AGENTS_HOME", ".agents", tilde=True)
    home = Homes(setup.home, host_home("dsh", setup), agents)
    version = _version(setup, home, line)
    line, name = versions.nearest_release(version), setup.profile or DEFAULT_PROFILE
    layers = Layers(setup, home, line, name)
    rows = layers.top_level()
    preset, preset_row, preset_rows = layers.preset(rows)
    rows = [row for row in rows if row.kind != "agent-preset"] + preset_rows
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
    profile = replace(
        profile,
        instructions=_instructions(profile, unknown),
        skills=_skills(profile, unknown),
        model=_model(profile, unknown),
    )
    return replace(profile, unknown=(*unknown, *_unseen(profile), *foreign_model(profile.model)))


def unrecorded(what: Phrase, why: Phrase | None = None) -> Unknown:
    """An `Unknown` for something that only a real request can show."""
    why = why or Phrase("The disk does not show what it adds.", "从磁盘上看不出它会加入什么。")
    return Unknown(what, Phrase(f"{why.en} {_FIND_OUT.en}", why.zh + _FIND_OUT.zh))


def scripted(row: Row, key: str) -> Unknown:
    return unrecorded(
        Phrase(f"{key} of row {row.id}", f"配置行 {row.id} 的 {key}"),
        Phrase(
            "It is JavaScript (!!js), which is never run.",
            "它是 JavaScript（!!js），本工具不会执行。",
        ),
    )


def foreign_model(model: str) -> tuple[Unknown, ...]:
    if "deepseek" in model.lower():
        return ()
    why = Phrase(
        "It has no public tokenizer here, so the figures are DeepSeek's. "
        "--session latest also shows what the provider billed.",
        "本工具没有它的分词器，数字按 DeepSeek 的分词器计算。"
        "--session latest 还会显示服务商的计费数。",
    )
    return (
        Unknown(Phrase(f"The token counts of model {model}", f"模型 {model} 的 token 数"), why),
    )


def bad_row(row: Row, en: str, zh: str) -> InputError:
    name = row.id or row.plugin
    cause = Phrase(f"row {name}: {en}", f"配置行 {name}：{zh}")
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


def _version(setup: Setup, home: Homes, line: Line | None) -> str:
    if setup.repository_only:
        return versions.NEWEST
    installed = versions.installed_version(setup)
    if installed and line in (None, versions.nearest_release(installed)):
        return versions.release_of(installed) or installed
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
        elif plain:
            config[key] = int(value) if isinstance(value, float) and value.is_integer() else value
    return config


def _instructions(profile: Profile, unknown: list[Unknown]) -> InstructionSettings | None:
    if not (row := profile.row("agent-instructions")):
        return None
    if not {"maxBytes", "config"} & profile.resolve(row).keys():
        raise bad_row(
            row,
            "maxBytes is required; a patch replaces the row's whole config",
            "必须设置 maxBytes；补丁会替换该配置行的整个 config",
        )
    settings = convert_config(row, _known(profile, row, unknown), InstructionSettings)
    return settings if settings.max_bytes > 0 else None


def _skills(profile: Profile, unknown: list[Unknown]) -> SkillSettings | None:
    sources = [row for row in reversed(profile.rows) if row.kind == "skill-filesystem"]
    tool = profile.row("tool-skill")
    if not (sources and tool and profile.row("skill")):
        return None
    first, *others = (
        convert_config(r, _known(profile, r, unknown), SkillSettings) for r in sources
    )
    catalog = convert_config(tool, _known(profile, tool, unknown), SkillSettings)
    return replace(
        first,
        custom_skill_dirs=tuple(d for s in (first, *others) for d in s.custom_skill_dirs),
        catalog_description_max_length=catalog.catalog_description_max_length,
    )


def _model(profile: Profile, unknown: list[Unknown]) -> str:
    if profile.row("sdk-jsonrpc-server"):
        return _SDK_MODEL
    row = profile.row("acp") or profile.row("agent-default-model")
    return str(_known(profile, row, unknown).get("model", profile.model)) if row else profile.model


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
    others = (row.plugin for row in profile.rows if row.plugin not in stock.plugins)
    for plugin in dict.fromkeys(others):
        if plugin not in (PACKAGE, f"@deepseek-ai/dsh-{MCP_CLIENT}"):
            yield unrecorded(Phrase(f"Plugin {plugin}", f"插件 {plugin}"))
