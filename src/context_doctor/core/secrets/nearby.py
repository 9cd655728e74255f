"""Words near a keyword that look like a secret, though nothing assigns them."""

import re
from collections.abc import Iterator

from context_doctor.core.secrets.keywords import (
    ALSO_VERBS,
    REACH,
    Keyword,
    is_identifier,
)
from context_doctor.core.secrets.values import (
    Secret,
    is_key,
    is_opaque,
    is_strong_password,
)

_WORD = r"[!#-&(-+\--9?-Z^_a-z~]{8,}"
_NOT_A_VALUE = (
    r"/[a-z.-]{3,}[/#]|^[a-z.-]{3,}/|^\d+/[a-z]*$|%[0-9A-F]{2}[a-z%]|&\w+_"  # In a path or a URL.
    r"|-[a-z]+#|^[0-9a-f]{7,12}$|^\w+@\d?$"  # An issue, a commit or a package.
)


def near(text: str, keyword: Keyword) -> Iterator[Secret]:
    """Words that look like a secret, on the keyword's line or on the line that it introduces."""
    if keyword.kind == "name" or text[keyword.start : keyword.end].lower() in ALSO_VERBS:
        return
    start, end = _surroundings(text, keyword)
    for match in re.compile(_WORD).finditer(text, start, end + 200):
        if match.start() >= end:
            break
        word = match[0].strip("*").rstrip(".?")
        word = word if word.find("(") > 0 else word.strip("()")
        if match[0].endswith("...") or not (is_opaque(word) or re.search(r"\d", word)):
            continue
        if re.fullmatch(r"[a-z]\w{1,15}/[^/]+", word) and keyword.kind != "key":
            word = word.partition("/")[2]  # As in `user/password`.
        first = match.start() + match[0].rindex(word)
        is_own_name = first <= keyword.start < first + len(word) and not re.search(
            r"\d\d\W*$", word
        )
        if is_own_name or re.search(_NOT_A_VALUE, word):
            continue
        if keyword.kind == "key":
            is_uuid = len(word) == 36 and word.count("-") == 4
            found = len(word) >= 16 and (is_uuid or is_opaque(word)) and is_key(word)
            if not found and "/" not in word and _in_pair(text, first):
                found = is_strong_password(word, symbol=True)
        elif keyword.kind == "login":
            found = is_strong_password(word, symbol=not _in_pair(text, first))
        else:
            found = is_strong_password(word)
        if found and not is_identifier(text, first):
            yield Secret(first, first + len(word), certain=True)


def _surroundings(text: str, keyword: Keyword) -> tuple[int, int]:
    start, end = max(0, keyword.start - REACH), keyword.end + REACH
    if line_start := text.rfind("\n", start, keyword.start) + 1:
        start = line_start
    elif start:  # Not in the middle of a word.
        start = text.find(" ", start, keyword.start) + 1 or keyword.start
    end = keyword.end + len(text[keyword.end : end].partition("\n")[0])
    line = text[start:end].rstrip("*|>- \r")
    is_label = len(line) <= 30 and start + len(line) == keyword.end and keyword.kind != "login"
    if line.startswith("#") or line.endswith((":", "：", "=")) or is_label:
        below = re.compile(r"\s{1,40}(?:```\w*\s+)?[^\n]{1,80}").match(text, end)
        end = below.end() if below else end
    return start, end


def _in_pair(text: str, start: int) -> bool:
    """The second half of `user / password` or `user:password`."""
    return bool(re.search(r"""[\w.]["'`]?(?: ?/ ?|:)["'`]?$""", text[max(0, start - 6) : start]))
