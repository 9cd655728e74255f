"""The one place that counts tokens."""

from __future__ import annotations

import re
from functools import cache
from threading import Thread
from typing import TYPE_CHECKING

import splintr

from context_doctor.core.cores import cores
from context_doctor.core.estimate import estimate

if TYPE_CHECKING:  # `prepare` runs before the model, which is slow to load.
    from context_doctor.core.model import Vocabulary

_BUNDLED = {"deepseek": "deepseek_v3", "o200k": "o200k_base"}
_ESTIMATE_BASE = "cl100k_base"
_SURROGATE = "[\ud800-\udfff]"
_load = cache(splintr.Tokenizer.from_pretrained)  # By name, as Claude's estimates share one.
_threads: list[Thread] = []


def _tokenizer(vocabulary: Vocabulary) -> splintr.AnyTokenizer:
    return _load(_BUNDLED.get(vocabulary, _ESTIMATE_BASE))


@cache
def prepare(vocabulary: Vocabulary) -> None:
    """Start building the tokenizer's merge table in a thread, while the caller starts up.

    It is built for the first word that needs merging, and only a batch releases the GIL.
    On a single core, taking turns with the caller would slow both.
    """
    if cores() > 1:
        thread = Thread(target=_tokenizer(vocabulary).encode_batch, args=(["xqzjkvw"],))
        thread.start()
        _threads.append(thread)


def is_preparing() -> bool:
    """Whether a count may still have to wait for `prepare`."""
    return any(thread.is_alive() for thread in _threads)


def well_formed(text: str) -> str:
    """Replace lone surrogates with U+FFFD. A clipped emoji or a non-UTF-8 file name has them."""
    return text if text.isascii() else re.sub(_SURROGATE, "\ufffd", text)


def count(text: str, vocabulary: Vocabulary) -> int:
    """Count the tokens of message content.

    A special token such as `<think>` counts as plain text.
    """
    try:
        ids = _tokenizer(vocabulary).encode_ordinary(text)
    except UnicodeEncodeError:
        return count(well_formed(text), vocabulary)
    return len(ids) if vocabulary in _BUNDLED else estimate(text, ids, vocabulary)


def byte_size(text: str) -> int:
    """UTF-8 bytes; a lone surrogate takes three, as its replacement does."""
    return len(text.encode(errors="surrogatepass"))
