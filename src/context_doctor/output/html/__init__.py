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
from context_doctor.output.treemap import Treemap

_LANGUAGE_TAGS = {"zh": "zh-CN"}


def render(document: Document) -> str:
    style, script, treemap = _asset("page.css"), "", ""
    if document.treemap:
        style, script = style + _asset("map.css"), _asset("map.js")
        treemap = (
            f'<section id="map">{_treemap(document.treemap)}</section><script>{script}</script>'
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
    """A Content Security Policy that allows only this style and this script, and no fetches."""

    def only(text: str) -> str:
        return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"

    scripts = only(script) if script else "'none'"
    return (
        f"default-src 'none'; style-src {only(style)}; script-src {scripts}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _treemap(treemap: Treemap) -> str:
    """The map's data, one element a layer, so that the script parses only the layer shown."""
    return _data(treemap.labels, 'id="labels"') + "".join(
        _data(layer, f'data-layer="{escaped(layer.name)}" data-title="{escaped(layer.title)}"')
        for layer in treemap.layers
    )


def _data(value: object, attributes: str) -> str:
    """JSON without a `<`, which could end the element that holds it."""
    shown = _printable(msgspec.to_builtins(value))
    text = json.dumps(shown, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" {attributes}>{text}</script>\n'


def _printable(value: Any) -> Any:
    if isinstance(value, str):
        return plain(value)
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    return list(map(_printable, value)) if isinstance(value, list | tuple) else value
