"""JSON for any report."""

import re

import msgspec

from context_doctor.core.json_text import json_text
from context_doctor.core.secrets.results import Masked, mask_names
from context_doctor.core.tokens import well_formed

# Control characters and direction marks: JSON allows them unescaped, but a terminal acts on them.
_CONTROLS = "[\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


def encode(value: object) -> bytes:
    """One line of UTF-8. A file name that is not valid Unicode gets U+FFFD for its bad bytes."""
    masked = value if isinstance(value, Masked) else mask_names(value)
    try:
        text = msgspec.json.encode(masked).decode()
    except UnicodeEncodeError:  # Only the slower encoder lets a lone surrogate through.
        text = well_formed(json_text(msgspec.to_builtins(masked), compact=True))
    if text.isascii() and "\x7f" not in text:
        return text.encode()
    return re.sub(_CONTROLS, lambda m: f"\\u{ord(m[0]):04x}", text).encode()
