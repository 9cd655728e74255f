"""Applies history's suggestions as a user would, and reads the real request afterwards."""

import json
import re
from pathlib import Path

from context_doctor.core.tokens import count
from tests.rig.client_request import texts
from tests.rig.client_sessions import Run


def apply(stage, suggestion):
    path = Path(suggestion.file)
    if suggestion.syntax == "yaml":
        path.write_text(path.read_text().replace("---\n", f"---\n{suggestion.setting}\n", 1))
        return
    change = json.loads(f"{{{suggestion.setting}}}")
    if path.name == ".claude.json":
        change = {"projects": {str(stage.project): change}}
    path.write_text(json.dumps(_merged(json.loads(path.read_text()), change)))


def _merged(old, new):
    if isinstance(new, dict):
        return (old or {}) | {key: _merged((old or {}).get(key), new[key]) for key in new}
    return (old or []) + new if isinstance(new, list) else new


def offered(stage):
    """The names that a new session's request offers, and its size."""
    body = stage.play(Run("hello"))[0]["body"]
    text = "\n".join(texts(body))
    names = {tool["name"] for tool in body["tools"]}
    names |= set(re.findall(r"(?m)^- ([\w:-]+): ", text)) | set(re.findall(r"mcp__(\w+?)__", text))
    tools = json.dumps(body["tools"], ensure_ascii=False, separators=(",", ":"))
    return names, count(text + tools, "estimate")
