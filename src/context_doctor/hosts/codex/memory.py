"""The summary of Codex's memories, which each request carries while the feature is on."""

import os
from collections.abc import Iterator

from context_doctor.core.model import PromptPart
from context_doctor.core.tokens import count
from context_doctor.core.tree import Tree
from context_doctor.hosts.codex.config import value_at
from context_doctor.hosts.codex.layers import Layered
from context_doctor.hosts.codex.stock import stock
from context_doctor.hosts.shared.files import Loaded, load

_MAX_BYTES = 10_000  # Of a longer summary, Codex keeps the start and the end.


def memory_summary(tree: Tree, home: str, layered: Layered) -> Iterator[PromptPart]:
    used = value_at(layered.table, "memories.use_memories") is not False
    if not (layered.config.features.memories and used and home in layered.folders):
        return
    loaded = load(tree, path := os.path.join(home, "memories", "memory_summary.md"))
    if isinstance(loaded, Loaded) and (data := loaded.data.strip()):
        if len(data) > _MAX_BYTES:
            data = data[: _MAX_BYTES // 2] + data[-_MAX_BYTES // 2 :]
        frame = stock().effects["memory"]
        tokens = frame.prompt + frame.paths * count(home, "o200k")
        yield PromptPart(path, tokens + count(data.decode(errors="ignore"), "o200k"))
