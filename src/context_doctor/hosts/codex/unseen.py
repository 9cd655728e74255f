"""What Codex adds to a request that cannot be counted from disk."""

import os
from collections.abc import Iterator, Sequence

from context_doctor.core.model import Phrase, Unknown
from context_doctor.core.tree import Tree, read_if_there
from context_doctor.hosts.codex.config import Config
from context_doctor.hosts.shared.files import MAX_BYTES, entries
from context_doctor.hosts.shared.omissions import hook_output

_LOOK = Phrase(
    "Codex's /status shows the provider's own count.", "Codex 的 /status 会显示服务商的实际计数。"
)


def additions(tree: Tree, config: Config, folders: Sequence[str]) -> Iterator[Unknown]:
    """`folders` are the Codex home and the trusted `.codex` folders."""
    if plugins := ", ".join(name for name, it in (config.plugins or {}).items() if it.enabled):
        yield Unknown(
            Phrase(f"What plugins add: {plugins}", f"插件添加的内容：{plugins}"),
            Phrase(
                "Their skills and servers are not read. `codex debug prompt-input` shows them.",
                "未读取它们的技能和服务器。可用 `codex debug prompt-input` 查看。",
            ),
        )
    # Codex ignores a corrupt hooks.json, so it is only searched for the names of events.
    texts = (read_if_there(tree, os.path.join(at, "hooks.json"), MAX_BYTES) for at in folders)
    yield from hook_output({*(config.hooks or ()), *"".join(texts).split('"')})
    files = (name for at in folders for name in entries(tree, os.path.join(at, "agents")))
    tables = (value for value in (config.agents or {}).values() if isinstance(value, dict))
    if any(tables) or any(name.endswith(".toml") for name in files):
        yield _gap(
            Phrase("The descriptions of sub-agent roles", "子代理角色的描述"),
            Phrase("They lengthen one of Codex's own tools.", "它们会加长 Codex 自带的一个工具。"),
        )
    if config.features.memories:
        yield _gap(
            Phrase("What Codex remembers", "Codex 的记忆"),
            Phrase("features.memories is on.", "features.memories 已开启。"),
        )


def counting(model: str) -> Unknown:
    """Why Codex's totals are never exact."""
    if model.rpartition("/")[2].startswith("gpt-5"):
        what = Phrase("The provider's framing of tools and messages", "服务商对工具和消息的包装")
        cause = Phrase(
            "It is not published, so tools are counted as JSON.", "未公开，工具按 JSON 计数。"
        )
    else:
        what = Phrase(f"The vocabulary of {model}", f"{model} 的词表")
        cause = Phrase(
            "Codex publishes none for it, so o200k is used.", "Codex 未公布其词表，按 o200k 计数。"
        )
    return _gap(what, cause, rough=True)


def _gap(what: Phrase, cause: Phrase, *, rough: bool = False) -> Unknown:
    return Unknown(what, Phrase(f"{cause.en} {_LOOK.en}", cause.zh + _LOOK.zh), rough)
