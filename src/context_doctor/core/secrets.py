"""Finds credentials in text, so that a rule can report them and no output shows them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MASK = "[masked]"


class Secret(NamedTuple):
    start: int
    end: int
    certain: bool  # Enough to report. One that is only likely is still masked.


# A pattern is compiled only for text that holds one of its markers, which few texts do.
_ISSUED = (
    (("sk-",), r"sk-[\w-]{20,}"),
    (("k_live_", "k_test_"), r"[sr]k_(?:live|test)_\w{16,}"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_\w{30,}"),
    (("github_pat_",), r"github_pat_\w{30,}"),
    (("glpat-",), r"glpat-[\w-]{20,}"),
    (("AKIA", "ASIA"), r"A[KS]IA[A-Z0-9]{16}\b"),
    (("LTAI", "AKID"), r"(?:LTAI|AKID)\w{12,}"),
    (("AIza",), r"AIza[\w-]{35,}"),
    (("xox", "xapp-"), r"(?:xox[abeprs]|xapp)-[\w-]{20,}"),
    (("hf_", "npm_"), r"(?:hf|npm)_[A-Za-z0-9]{30,}"),
    (("pypi-",), r"pypi-AgE[\w-]{30,}"),
    (("eyJ",), r"(?<![_-])eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{10,}"),
    (("hooks.slack.com",), r"hooks\.slack\.com/services/[\w/]{30,}"),
)
_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----((?:[^-]++|-(?!----))*+)"
_LOOSE_LABELS = ("key", "token")  # These words also name much that is no secret.
_LABELS = (*_LOOSE_LABELS, "secret", "password", "passwd", "pwd", "密码", "密钥", "令牌", "口令")
_ASSIGNED = r"""[\w*"'`\]]{0,24}+[ \t]{0,8}+[:=：是为][ \t*]{0,8}+["'`]?([!#-&(-+\--_a-~]+)"""
_MENTIONED = r""" (?:is )?["'`]?([\w+=-]{12,})"""
_KINDS_OF_KEY = ("api", "access", "secret", "private", "auth", "app", "license", "signing")
_PLACEHOLDERS = (
    *("example", "your", "dummy", "fake", "sample", "changeme", "placeholder"),
    *("xxxx", "123456", "abcdef", "..."),
)


def find_secrets(text: str) -> list[Secret]:
    """In order, and never overlapping."""
    merged: list[Secret] = []
    for secret in sorted(_candidates(text)):
        if merged and secret.start < (last := merged[-1]).end:
            merged[-1] = Secret(
                last.start, max(last.end, secret.end), last.certain or secret.certain
            )
        else:
            merged.append(secret)
    return merged


def mask(text: str) -> str:
    """Mask before shortening a text: the first half of a secret may no longer look like one."""
    kept, position = [], 0
    for secret in find_secrets(text):
        kept.append(text[position : secret.start])
        position = secret.end
    return MASK.join([*kept, text[position:]])


def _candidates(text: str) -> Iterator[Secret]:
    for markers, pattern in _ISSUED:
        if any(marker in text for marker in markers):
            for match in re.finditer(rf"(?<![A-Za-z0-9]){pattern}", text, re.ASCII):
                # The prefix is evidence enough, but "sk-" and the like also begin hyphened names.
                if re.search(r"[A-Za-z0-9]{16}", match[0]) or _random(match[0]):
                    yield Secret(*match.span(), not _made_up(match[0]))
    if "PRIVATE KEY" in text:
        for match in re.finditer(_PRIVATE_KEY, text):
            yield Secret(*match.span(1), any(len(word) >= 40 for word in match[1].split()))
    if "://" in text and "@" in text:
        for match in re.finditer(r"://[^\s/:@]*+:([^\s/@]++)@", text):
            if not _stands_for_one(match[1]):
                yield Secret(*match.span(1), _random(match[1]))
    if "Bearer " in text or "Basic " in text:
        for match in re.finditer(r"B(?:earer|asic) ([\w.~+/=-]{16,})", text, re.ASCII):
            if _random(match[1]) or _opaque(match[1]):
                yield Secret(*match.span(1), _random(match[1]))
    yield from _labelled(text)


def _labelled(text: str) -> Iterator[Secret]:
    lowered = text.replace("İ", "I").lower()  # The one letter that lower() makes longer.
    for label in _LABELS:
        position = 0
        while (start := lowered.find(label, position)) >= 0:
            position = start + len(label)
            assigned = re.compile(_ASSIGNED, re.ASCII).match(text, position)
            match = assigned or re.compile(_MENTIONED, re.ASCII).match(text, position)
            if not match:
                continue
            value, position = match[1], match.end()
            if _stands_for_one(value):
                continue
            if _random(value):
                before = lowered[max(0, start - 10) : start]
                named = label != "key" or any(kind in before for kind in _KINDS_OF_KEY)
                yield Secret(*match.span(1), named and len(value) >= 12)
            elif _opaque(value) or (assigned and label not in _LOOSE_LABELS and len(value) >= 4):
                yield Secret(*match.span(1), False)


def _stands_for_one(value: str) -> bool:
    """A variable, a call or a blank to fill in."""
    return value.startswith(("$", "<", "{", "%", "*", "[", "process.env", "os.")) or "(" in value


def _made_up(value: str) -> bool:
    return any(word in value.lower() for word in _PLACEHOLDERS) or len(set(value)) < 8


def _opaque(value: str) -> bool:
    """Holds a long run that is no word: it has a digit, or many capitals among small letters."""
    runs = (part for part in _parts(value) if len(part) >= 12)
    return any(not r.isalpha() or 4 <= sum(map(str.isupper, r)) < len(r) for r in runs)


def _random(value: str) -> bool:
    """Generated values keep changing between digits, capitals and small letters; names do not."""
    if _made_up(value) or (len(value) < 24 and not any(map(str.isdigit, value))):
        return False
    parts = _parts(value)
    changes = len(re.findall(r"[0-9]+|[A-Z]?[a-z]+|[A-Z]+", " ".join(parts))) - len(parts)
    return changes >= max(3, len("".join(parts)) / 5.5)


def _parts(value: str) -> list[str]:
    return re.findall(r"[0-9A-Za-z]+", value[:200])
