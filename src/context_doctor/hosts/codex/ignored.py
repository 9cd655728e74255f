"""Keys and files that are meant for Codex, and that it passes over."""

import os
from collections.abc import Iterator

from msgspec.structs import replace

from context_doctor.core.model import Loss, Phrase
from context_doctor.core.tree import Tree, entries, kind_of
from context_doctor.hosts.codex.config import Layer, ignores, value_at
from context_doctor.hosts.codex.validation import constraints
from context_doctor.hosts.shared.omissions import ignored_file
from context_doctor.hosts.shared.understood import plain_spelling, read_understood

_USER_ONLY = (
    *("projects", "project_root_markers", "skills.config", "model_provider", "model_providers"),
    *("openai_base_url", "chatgpt_base_url", "notify", "otel", "profile", "profiles"),
)
_MOVE_TO_USER = Phrase("It counts only in your own config.", "它只在你自己的配置中生效。")
_REMOVE = Phrase("It is obsolete: remove it.", "它已废弃，请删除。")
_OBSOLETE = (
    *("disable_response_storage", "preferred_auth_method", "model_max_output_tokens"),
    *("model_reasoning_summary_format", "model_supports_reasoning_summaries"),
    *("experimental_use_rmcp_client", "features.rmcp_client", "features.skills"),
    *("features.streamable_shell", "windows_wsl_setup_acknowledged"),
)
_REPLACED = {
    "experimental_instructions_file": "model_instructions_file",
    "network_access": "sandbox_workspace_write.network_access",
    "tools.view_image": "features.view_image",
    "features.view_image_tool": "features.view_image",
    "profiles": "NAME.config.toml",
}
# For each folder, the suffixes that people use and the one that Codex reads.
_SUFFIXES = {"agents": ((".md",), ".toml"), "rules": ((".md", ".mdc", ".rule"), ".rules")}
_MOVED_FILES = {
    "instructions.md": "AGENTS.md",
    **dict.fromkeys(["config.json", "config.yaml", "mcp.json", ".mcp.json"], "config.toml"),
}


def _use(name: str) -> Phrase:
    return Phrase(f"Use {name}.", f"请改用 {name}。")


def without_ignored(layer: Layer, *, in_project: bool) -> Layer:
    """Turn keys that are known mistakes into losses. Other keys may belong to a later release."""
    remedies = dict.fromkeys(_OBSOLETE, _REMOVE) | {k: _use(new) for k, new in _REPLACED.items()}
    remedies |= dict.fromkeys(_USER_ONLY if in_project else (), _MOVE_TO_USER)
    others = read_understood(__file__)["settings"].other_keys(layer.table)
    remedies |= {key: _use(meant) for key in others if (meant := _meant(key))}
    losses = []
    for key, remedy in remedies.items():
        parent, _, name = key.rpartition(".")
        table = value_at(layer.table, parent) if parent else layer.table
        if isinstance(table, dict) and table.pop(name, None) is not None:
            losses.append(layer.loss("ignored-key", key, ignores(key, remedy)))
    return replace(layer, losses=tuple(losses))


def _meant(key: str) -> str | None:
    """The known key that this one is a misspelling of."""
    parts = key.split(".")
    if parts[0] == "mcp_servers" and len(parts) > 2:
        parts[1] = "*"
    if (pattern := ".".join(parts)) in constraints():
        return None
    alike = (known for known in constraints() if plain_spelling(known) == plain_spelling(pattern))
    return next((known.rpartition(".")[2] for known in alike), None)


def ignored_entries(tree: Tree, folder: str) -> Iterator[Loss]:
    """Entries of the home or a `.codex` folder that have the wrong name or format."""
    for name in sorted(entries(tree, folder)):
        path = os.path.join(folder, name)
        if name in _MOVED_FILES and kind_of(tree, path) == "file" and tree.stat(path).size:
            yield ignored_file("codex", path, _use(_MOVED_FILES[name]))
        elif name in ("agent", "rule") and entries(tree, path):
            yield ignored_file("codex", path, _use(f"{name}s"))
        elif name in _SUFFIXES:
            wrong, right = _SUFFIXES[name]
            remedy = Phrase(f"It reads only {right} files here.", f"这里只读取 {right} 文件。")
            for file in sorted(entries(tree, path)):
                if file.endswith(wrong) and file != "README.md":
                    yield ignored_file("codex", os.path.join(path, file), remedy)


def misnamed_skill_folders(tree: Tree, directory: str) -> Iterator[Loss]:
    for parent in (".agents", ".codex"):
        if entries(tree, path := os.path.join(directory, parent, "skill")):
            yield ignored_file("codex", path, _use("skills"))
