"""A request's resident context as history's items, each with the setting that turns it off."""

import os
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from context_doctor.core.model import Context, OffSwitch, Phrase
from context_doctor.core.sessions import Item, Items, Key, Load
from context_doctor.core.setting_syntax import Setting
from context_doctor.hosts.codex.log.observe import HOOK_OUTPUT, Predictions, observe
from context_doctor.hosts.codex.log.texts import listed_skills
from context_doctor.hosts.codex.log.thread import Sent
from context_doctor.hosts.codex.log.toolset import Toolset
from context_doctor.hosts.codex.stock import stock
from context_doctor.hosts.shared.digests import digest_of, version_of

_BUILT_IN_ROLES = ("default", "explorer", "worker")
_HOW = Phrase("Add the last line to this table.", "把最后一行加入这个配置表。")
# By namespace: the setting that removes it, and what else is lost.
_SWITCHES = {
    "clock": ("features", "sleep_tool", None),
    "collaboration": ("agents", "enabled", Phrase("sub-agents", "子代理")),
}
_TOOL_SCHEMAS = Phrase("tool schemas", "工具定义")
_BASE_PROMPT = Phrase("the system prompt", "系统提示词")


class Priced(NamedTuple):
    load: Load
    lacks: tuple[Phrase, ...]


class Loads:
    def __init__(self, predictions: Predictions, home: str) -> None:
        self._predictions, self._home = predictions, home
        self.of = lru_cache(64)(self._price)

    def _price(self, sent: Sent) -> Priced:
        """Price a request's resident context, as far as the log holds it."""
        today = self._predictions.of(sent)
        context, toolset = observe(sent, today, self._home), Toolset(sent, today)
        skills = _skills(sent, context, today)
        items = Items((*self._tools(toolset, context, today), *skills, *_texts(context)))
        predicted = 0 if toolset.logged else sum(tool.tokens for tool in context.tools.items)
        prompts = [text for kind, text in sent.pieces if kind in ("base", "model-switch")]
        load = Load(
            digest_of(sent.cwd, sent.model, *(repr((i.key, i.tokens, i.version)) for i in items)),
            context.tokens - predicted,
            items,
            model=sent.model,
            system=digest_of(*prompts).hex(),
            partial=not (toolset.logged and prompts),
        )
        return Priced(
            load, (_TOOL_SCHEMAS,) * (not toolset.logged) + (_BASE_PROMPT,) * (not prompts)
        )

    def _tools(self, toolset: Toolset, context: Context, today: Context) -> Iterator[Item]:
        still_on = {tool.name for tool in today.tools.items}
        for namespace, tools in toolset.tools.items():
            server = toolset.server_name(namespace)
            off = self._switch(namespace, context) if namespace in still_on else None
            for name, tool in tools.items():
                roles = sum(toolset.roles.values()) if name.endswith("spawn_agent") else 0
                yield Item(
                    Key("tool", name),
                    tool.tokens - roles,
                    tool.schema_hash,
                    server=server,
                    stock=server is None,
                    off=off,
                    saves_tokens=off.saves_tokens if off else 0,
                )
        for name, tokens in toolset.roles.items():
            yield Item(Key("agent", name), tokens, stock=name in _BUILT_IN_ROLES)
        for it in context.tools.servers:
            key = Key("server", it.name)
            yield Item(key, it.saves_tokens, off=it.off, saves_tokens=it.saves_tokens)

    def _switch(self, namespace: str, context: Context) -> OffSwitch | None:
        if namespace not in _SWITCHES:
            return None
        table, key, also = _SWITCHES[namespace]
        family = stock().families[stock().model(context.host.model or "").family]
        effect = family[f"{table}.{key}=false"]
        if namespace not in effect.tools:
            return None
        others = sum(size.tokens for name, size in effect.tools.items() if name != namespace)
        sent = sum(tool.tokens for tool in context.tools.items if tool.name == namespace)
        return OffSwitch(
            os.path.join(self._home, "config.toml"),
            "toml",
            (Setting(key, False, table=(table,)),),
            _HOW,
            all_projects=True,
            saves_tokens=sent - others - effect.prompt,
            also_turns_off=also,
        )


def _skills(sent: Sent, context: Context, today: Context) -> Iterator[Item]:
    """The skills as items. If the catalog is over its budget, hiding one saves nothing."""
    dropped = any(it.kind == "skill" and it.state == "dropped" for it in today.left_out)
    is_full = dropped or any(skill.clipped for skill in today.catalog.skills)
    catalog = next((text for kind, text in reversed(sent.pieces) if kind == "catalog"), "")
    for skill, listed in zip(context.catalog.skills, listed_skills(catalog), strict=True):
        key, version = Key("skill", skill.name, skill.origin.path), version_of(skill.sent)
        off, saves = (None, 0) if is_full else (skill.off, listed.saves_tokens)
        yield Item(key, skill.tokens, version, stock=skill.stock, off=off, saves_tokens=saves)


def _texts(context: Context) -> Iterator[Item]:
    for file in context.instructions.files:
        name = file.path.removeprefix(os.path.join(context.root, ""))
        earlier = (block for block in context.later if file.path in block.paths)
        outdated = sum(block.tokens // len(block.paths) for block in earlier)
        yield Item(
            Key("instruction", name, file.path), file.tokens, version_of(file.sent), outdated
        )
    for block in context.later:
        if block.name == HOOK_OUTPUT:
            yield Item(Key("hook", HOOK_OUTPUT), block.tokens)
