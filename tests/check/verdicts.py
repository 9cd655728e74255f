"""Reads the JSON of `check`, and makes input for it."""

import json


def sizes(verdict):
    return {request["directory"]: request["tokens"] for request in verdict["requests"]}


def failing(verdict):
    return [(f["rule"], f["path"], f["line"]) for f in verdict["findings"] if f["fails"]]


def team(*hosts):
    return {"context-doctor.toml": f"hosts = {json.dumps(hosts)}\n"}


def numbered(word, lines):
    """Lines of 100 bytes, no two of which are alike."""
    return "".join(" ".join(f"{word}{n}x{k}" for k in range(20))[:98] + ".\n" for n in range(lines))


ALL_HOSTS = team("dsh", "codex", "claude")
