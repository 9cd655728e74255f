"""Applies history's suggestions as a user would, and reads the real request afterwards."""

import re
from pathlib import Path

from tests.codex_logs.stories import sent_texts, size_of
from tests.rig.client_sessions import Run


def offered(stage):
    """The names that a new session's request offers, and its size."""
    [request] = stage.play(Run("hello"))
    text = "\n".join(sent_texts(request))
    names = set(re.findall(r"(?m)^- (?:mcp__)?([\w-]+): ", text))
    for group in request["body"]["input"][0]["tools"]:
        names |= {f"{group['name']}.{tool['name']}" for tool in group["tools"]}
    return names, size_of(request)


def apply(_, suggestion):
    """As a user would: into the table if the file has it, else at the end."""
    path = Path(suggestion.file)
    path.parent.mkdir(exist_ok=True)
    text = path.read_text() if path.exists() else ""
    table = suggestion.setting.partition("\n")[0]
    if not table.startswith("[[") and f"{table}\n" in text:
        path.write_text(text.replace(table, suggestion.setting))
    else:
        path.write_text(f"{text}{suggestion.setting}\n")
