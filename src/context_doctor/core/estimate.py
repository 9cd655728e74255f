"""Estimates Claude's token counts, for which no tokenizer is public, from those of cl100k.

The estimate is a weighted sum of counts, so the estimates of a text's parts add up to that of the
whole. `benchmarks/claude_tokens.py` fits the weights and measures their error.
"""

from collections.abc import Sequence
from operator import mul

_BYTE_CLASSES = (
    bytes(range(ord("a"), ord("z") + 1)),
    bytes(range(ord("A"), ord("Z") + 1)),
    rb"""!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~""",
    b"`",
    bytes(range(0xE3, 0xEE)),  # The first byte of a Chinese, Japanese or Korean character.
    bytes(range(0xC0, 0xE0)),  # The first byte of an accented, Greek or Cyrillic letter.
)
# In the order of `features`.
WEIGHTS = {
    "estimate": (0.766, 0.282, 0.127, 0.354, 0.202, 0.168, -0.648, -0.346),
    "estimate-old": (0.956, 0.083, 0.010, -0.033, 0.117, 0.237, -0.169, -0.194),
}


def features(text: str, ids: Sequence[int]) -> list[float]:
    """The tokens, their rarity (a rare token has a high id), and the bytes of each class."""
    data = text.encode()
    classes = (len(data) - len(data.translate(None, members)) for members in _BYTE_CLASSES)
    return [len(ids), sum(ids) / 10_000, *classes]


def estimate(text: str, ids: Sequence[int], vocabulary: str) -> int:
    """Estimate Claude's token count for `text`, whose cl100k tokens are `ids`."""
    return round(sum(map(mul, WEIGHTS[vocabulary], features(text, ids))))
