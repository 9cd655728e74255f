"""JSON for any report."""

import json
import re

import msgspec

from context_doctor.core.tokens import well_formed

# Controls and direction marks that JSON allows as they are, and that a terminal would obey.
_OBEYED = "[\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


def encode(value: object) -> bytes:
    """One line of UTF-8. A file name that is not valid Unicode gets U+FFFD for its bad bytes."""
    text = json.dumps(msgspec.to_builtins(value), ensure_ascii=False, separators=(",", ":"))
    return re.sub(_OBEYED, lambda m: f"\\u{ord(m[0]):04x}", well_formed(text)).encode()
