"""The panel and the terminal give each part the same name, in both languages."""

import re
from pathlib import Path

import context_doctor
from context_doctor.features.audit.outline import Outline
from context_doctor.features.guard.conversation import _NAMES

CLIENT = Path(__file__).parents[2] / "plugin/src/client"
SAY = r"say\('([^']+)', '([^']+)'\)"


def labels(source):
    """The `key: say(en, zh)` entries of a TypeScript file's first table of names."""
    table = re.search(r"(?s)const names\b.*?\n  }", source)[0].replace("\u2019", "'")
    entries = re.findall(r"([\w-]+)'?: say\('(.+)', '(.+)'\)", table)
    return {key: (en, zh) for key, en, zh in entries}


def test_the_parts_of_a_request(workspace):
    source = (CLIENT / "panel/parts.ts").read_text("utf-8")
    parts = re.findall(rf"id: '[\w-]+',\s+name: (?:{SAY}|names\.(\w+))", source)
    in_panel = [labels(source)[key] if key else (en, zh) for en, zh, key in parts]

    report = context_doctor.audit(workspace.root)
    english, chinese = (
        [part.name for part in Outline(report, lang).parts()] for lang in ("en", "zh")
    )

    assert in_panel == list(zip(english, chinese, strict=True))


def test_the_parts_of_a_conversation():
    assert labels((CLIENT / "guard/contents.tsx").read_text("utf-8")) == _NAMES
