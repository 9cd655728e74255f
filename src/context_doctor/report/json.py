"""JSON for any report."""

import json

import msgspec

from context_doctor.tokens import well_formed


def encode(value: object) -> bytes:
    """One line of UTF-8. A file name that is not valid Unicode gets U+FFFD for its bad bytes."""
    text = json.dumps(msgspec.to_builtins(value), ensure_ascii=False, separators=(",", ":"))
    return well_formed(text).encode()
