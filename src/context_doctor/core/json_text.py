"""Writes a value as JSON text, as it stands in a prompt or a config file."""


def json_text(value: object, *, compact: bool = False) -> str:
    """With `compact`, no space follows a comma or a colon, as in JavaScript."""
    import json  # Slow to load, and a plain audit does not need it.

    return json.dumps(value, ensure_ascii=False, separators=(",", ":") if compact else None)
