"""Checks a config as Codex does. One invalid value stops it from starting."""

from collections.abc import Iterator
from functools import cache

import msgspec
from msgspec.structs import replace

from context_doctor.core.model import Phrase
from context_doctor.hosts.codex.config import Config, Layer, Table, stops_codex
from context_doctor.hosts.shared.files import read_packaged

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}
_TYPES |= {list: "list", dict: "table"}
_BUILT_IN_PROVIDERS = ("openai", "ollama", "lmstudio")
_CLOUDS = ("amazon", "google", "gcp")  # Built-in providers that need no entry, or a partial one.
_STDIO_KEYS = ("args", "env", "env_vars", "cwd", "bearer_token")
_HTTP_KEYS = ("url", "bearer_token", "bearer_token_env_var", "http_headers", "env_http_headers")
_OLD_PROFILE = Phrase(
    "the key profile is no longer supported. Move the profile's settings to NAME.config.toml, "
    "and start with --profile NAME",
    "不再支持 profile 键。请把该配置档的设置移到 名称.config.toml，并用 --profile 名称 启动",
)


@cache
def constraints() -> dict[str, str | list[str]]:
    """A type or the allowed values, by dotted key. `scripts/record_codex_schema.py` writes them."""
    return read_packaged(__file__, "constraints.json", dict[str, str | list[str]])


def without_rejected(layer: Layer) -> Layer:
    """Turn each rejected key into a loss, so that the audit shows the request after the repair."""
    problems = list(_remove_invalid(layer.table, "", ""))
    if layer.table.pop("profile", None) is not None:
        problems.append(("profile", _OLD_PROFILE))
    for key, value in list(layer.table.items()):
        try:
            msgspec.convert({key: value}, Config)
        except msgspec.ValidationError as error:
            cause = Phrase(f"{key} has the wrong type ({error})", f"{key} 的类型有误（{error}）")
            problems.append((key, cause))
            del layer.table[key]
    losses = (layer.loss("rejected-config", key, stops_codex(cause)) for key, cause in problems)
    return replace(layer, losses=(*layer.losses, *losses))


def _remove_invalid(table: Table, pattern: str, path: str) -> Iterator[tuple[str, Phrase]]:
    for key, value in list(table.items()):
        own = f"{pattern}{key}" if f"{pattern}{key}" in constraints() else f"{pattern}*"
        rule = constraints().get(own)
        if rule and (problem := _problem(value, rule)):
            del table[key]
            yield f"{path}{key}", Phrase(f"{path}{key} {problem.en}", f"{path}{key} {problem.zh}")
        elif rule and isinstance(value, dict):
            yield from _remove_invalid(value, f"{own}.", f"{path}{key}.")


def _problem(value: object, rule: str | list[str]) -> Phrase | None:
    kind = _TYPES.get(type(value))
    if isinstance(rule, list):  # A variant that has settings of its own is a table.
        if value not in rule and not (isinstance(value, dict) and any(k in rule for k in value)):
            return Phrase(f"must be one of {', '.join(rule)}", f"只能是 {'、'.join(rule)}")
    elif rule not in (kind, "any") and (kind, rule) != ("integer", "number"):
        return Phrase(f"must be of type {rule}", f"的类型必须是 {rule}")
    return None


def merged_problems(table: Table) -> Iterator[tuple[tuple[str, ...], Phrase]]:
    """What Codex checks only once it has merged the files."""
    for name, server in table.get("mcp_servers", {}).items():
        key, transport = f"mcp_servers.{name}", "command" if "command" in server else "url"
        others = _HTTP_KEYS if transport == "command" else _STDIO_KEYS
        if transport not in server:
            yield ("mcp_servers", name), _lacks(key, Phrase("command or url", "command 或 url"))
        elif extra := ", ".join(other for other in others if other in server):
            en, zh = (
                f"{key} has {transport}, so it cannot have",
                f"{key} 已有 {transport}，不能再有",
            )
            yield ("mcp_servers", name), Phrase(f"{en} {extra}", f"{zh} {extra}")
    providers = table.get("model_providers", {})
    for name, provider in providers.items():
        key = f"model_providers.{name}"
        if name in _BUILT_IN_PROVIDERS:
            cause = Phrase(f"{key} has a built-in provider's name", f"{key} 与内置服务商同名")
            yield ("model_providers", name), cause
        elif not provider.get("name") and not name.startswith(_CLOUDS):
            yield ("model_providers", name), _lacks(key, Phrase("name", "name"))
    chosen = table.get("model_provider", "openai")
    if chosen not in (*providers, *_BUILT_IN_PROVIDERS) and not chosen.startswith(_CLOUDS):
        en, zh = "model_provider is not in model_providers", "model_providers 中没有 model_provider"
        yield ("model_provider",), Phrase(en, zh)
    profile = table.get("default_permissions", ":")
    if not profile.startswith(":") and profile not in table.get("permissions", ()):
        en, zh = (
            "default_permissions is not in permissions",
            "permissions 中没有 default_permissions",
        )
        yield ("default_permissions",), Phrase(en, zh)
    if any("enabled" not in rule for rule in table.get("skills", {}).get("config", ())):
        yield ("skills", "config"), _lacks("skills.config", Phrase("enabled", "enabled"))


def _lacks(key: str, what: Phrase) -> Phrase:
    return Phrase(f"{key} lacks {what.en}", f"{key} 缺少 {what.zh}")
