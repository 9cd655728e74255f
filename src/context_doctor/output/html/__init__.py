"""A Document as one HTML page that loads nothing. The styles and the script are built files."""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from context_doctor.output.document import Document
from context_doctor.output.escape import plain
from context_doctor.output.html.blocks import blocks, element, escaped, section

_LANGUAGE_TAGS = {"zh": "zh-CN"}


def render(document: Document) -> str:
    style, script, treemap = _asset("page.css"), "", ""
    if document.treemap:
        style, script = style + _asset("map.css"), _asset("map.js")
        treemap = (
            '<section id="map"></section>\n'
            f'<script type="application/json" id="map-data">{_data(document.treemap)}</script>\n'
            f"<script>{script}</script>"
        )
    title = escaped(document.title or "Context Doctor")
    aside = element("p", escaped(document.aside), "dim")
    header = element("h1", title, document.style) + aside + blocks(document.summary)
    sections = "\n".join(filter(None, map(section, document.sections)))
    return f"""<!doctype html>
<html lang="{_LANGUAGE_TAGS.get(document.lang, document.lang)}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_policy(style, script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main{' class="wide"' * bool(treemap)}>
<header>{header}</header>
{treemap}
{sections}
</main>
</body>
</html>
"""


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _policy(style: str, script: str) -> str:
    """The browser runs this style and this script, and no other, and fetches nothing."""

    def only(text: str) -> str:
        return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"

    scripts = only(script) if script else "'none'"
    return (
        f"default-src 'none'; style-src {only(style)}; script-src {scripts}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _data(value: object) -> str:
    """JSON without a `<`, which could end the element that holds it."""
    shown = _printable(msgspec.to_builtins(value))
    return json.dumps(shown, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _printable(value: Any) -> Any:
    if isinstance(value, str):
        return plain(value)
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    return list(map(_printable, value)) if isinstance(value, list | tuple) else value
