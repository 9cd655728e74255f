"""Secrets beside a keyword, in English or Chinese: in prose, settings, flags and tables."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from context_doctor.core.secrets.values import (
    Secret,
    is_generated,
    is_key,
    is_opaque,
    is_password,
    is_reference,
    is_strong_password,
)

# What a keyword leads us to expect. A "name" is a key that may as well be a cache's or a map's.
Kind = Literal["password", "key", "login", "name"]

_ENGLISH: dict[Kind, str] = {
    "password": "password passwords passwd passphrase passcode pass pwd pw psk pin secret mnemonic",
    "key": "token tokens apikey auth authorization cookie sessionid ak sk pat salt otp totp",
    "login": "login credential credentials creds account user username admin root ssh wifi",
    "name": "key keys",
}
_CHINESE: dict[Kind, str] = {
    "password": "密码 密碼 口令 授权码",
    "key": "密钥 秘钥 密鑰 金鑰 私钥 令牌",
    "login": "账号 帐号 账户 登录 凭证 凭据",
}
_KINDS = {w: kind for words in (_ENGLISH, _CHINESE) for kind in words for w in words[kind].split()}
_GLUED = ("password", "passwd", "pass", "pwd", "secret", "token", "key")  # As in PGPASSWORD.
_ORDINARY = ("bypass", "compass", "surpass", "monkey", "hotkey", "turnkey")
_ALSO_VERBS = ("pass", "pin")
_IN_PROSE = (*_ALSO_VERBS, "secret")
_UNLIKE_PROSE = r"\d.{3}|.{3}\d|\w[!@#$%^&]\w|(?:[A-Z][a-z]*){4}"
_STEMS = [w for w in _KINDS if not any(o != w and len(o) > 2 and o in w for o in _KINDS)]
_SECRET_KEYS = r"api|access|secret|priv|auth|app|licen[sc]e|sign|crypt|master|account|admin|service"
_OTHER_KEYS = r"(?i)cache|idempot|primary|foreign|sort|partition|pub|host|[gp][pg][gp]|id$"
# A name that ends so holds a fact about a secret, not the secret.
_ABOUT = r"(?i)(?:file|path|dir|name|id|ur[li]|length|len|hash|env|type|field|policy|ref|rate|ttl)$"

_VALUE = (
    r"""(?:(?P<quote>["'`“‘「])(?P<quoted>[^"'`“”‘’「」\n]{1,200})["'`”’」]"""
    r"""|["'`]?(?P<bare>[!#-&(-_a-{}~][!#-&(-_a-~]{0,2000}))"""
)
_ASSIGNED = (
    r"""["'`*_\])）】]{0,4}+(?:"""
    r"""(?:\s{1,20}+value[:=]|(?<=["']),|>)"""  # Name and value as two fields or arguments; XML.
    r"|(?P<gap>[^\n:=：|。，,;.`\"']{0,40}?)"  # As in "key for staging:".
    r"(?P<sign>:=|=>|[:=：|→是为]|->| [-–—] | (?:is|was|to)\b(?: now\b)?:?|[改换设]成)[:：]?"
    r"|(?=[ \t])|(?<=[^ -~]))(?:\*\*|[ \t　]){0,40}+" + _VALUE
)
_CLAUSE_END = r"""["'`”’」*]*[.,;]?[ \t\r]*(?:[\n|，。；]|$)"""
_REMARK = r"(?:ed|ing|ble|al|ry|ve|ly|ion|[ae]nt|ss|ce|ty|ct|id|own|ten|te|re|ong|ext|here|Str)$"
_GROUPS = r"(?:[a-z]{4} ){3}[a-z]{4}"  # Google's app passwords.
_MORE_WORDS = r"(?: [a-z]+){2,23}(?=\r?\n|$)"  # A passphrase has spaces.
_WORD = r"[!#-&(-+\--9?-Z^_a-z~]{8,}"
_NOT_A_VALUE = (
    r"/[a-z.-]{3,}[/#]|^[a-z.-]{3,}/|^\d+/[a-z]*$|%[0-9A-F]{2}[a-z%]|&\w+_"  # In a path or a URL.
    r"|-[a-z]+#|^[0-9a-f]{7,12}$|^\w+@\d?$"  # An issue, a commit or a package.
)
_REACH = 80  # How far from its keyword an unassigned value may stand.
_NO_SECRET_FOLLOWS = (
    r"(?i)(?:commit|sha\d*|hash|digest|\bid|_id|uuid|pub(?:lic ?)?key\w*|ssh-\w+|version)\W{0,4}$"
)


class _Keyword(NamedTuple):
    start: int  # Of the whole name, such as DB_PASSWORD.
    end: int
    kind: Kind


def by_keyword(text: str) -> Iterator[Secret]:
    tables_end = 0
    for keyword in sorted(set(_keywords(text))):
        if keyword.kind != "login" and _may_have_value(text, keyword):
            yield from _assigned(text, keyword)
        if keyword.kind != "name" and text[keyword.start : keyword.end].lower() not in _ALSO_VERBS:
            yield from _nearby(text, keyword)
        in_cell = "|" in text[max(0, keyword.start - 40) : keyword.end + 40]
        if in_cell and keyword.start >= tables_end and (table := _table_under(text, keyword)):
            tables_end = table.end()
            yield from _in_columns(text, table)


def _keywords(text: str) -> Iterator[_Keyword]:
    lowered = text.replace("İ", "I").lower()  # The one letter that lower() makes longer.
    for stem in _STEMS:
        end = 0
        while (start := lowered.find(stem, end)) >= 0:
            end = start + len(stem)
            if not stem.isascii():
                yield _Keyword(start, end, _KINDS[stem])
            elif len(stem) > 3 or stem in _GLUED or not text[end : end + 1].islower():
                start, end = _name_around(text, start, end)
                if kind := _kind_of(text[start:end], text[max(0, start - 16) : start]):
                    yield _Keyword(start, end, kind)


def _name_around(text: str, start: int, end: int) -> tuple[int, int]:
    before = text[max(0, start - 40) : start]
    after = text[end : end + 40]
    letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
    return start - len(before) + len(before.rstrip(letters)), end + len(after) - len(
        after.lstrip(letters)
    )


def _kind_of(name: str, before: str = "") -> Kind | None:
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    words += [end for w in words if w not in _ORDINARY for end in _GLUED if w.endswith(end)]
    kinds = {_KINDS[word] for word in words if word in _KINDS}
    if not kinds or ("pin" in words and words[0] != "pin" and not name.isupper()):
        return None
    if re.search(_ABOUT, name) and name.lower() not in _KINDS:
        return "name"
    if "name" in kinds and (name.isupper() or re.search(_SECRET_KEYS, (before + name).lower())):
        kinds.add("key")
    if re.search(r"(?i)public|publishable", before + name):
        return "name"
    return next(kind for kind in _ENGLISH if kind in kinds)


def _may_have_value(text: str, keyword: _Keyword) -> bool:
    """Most keywords are prose. This spares a cold audit the large patterns below."""
    if keyword.kind == "password" and text[keyword.start : keyword.end].lower() not in _IN_PROSE:
        return True
    if keyword.kind == "password" and {":", "=", "："} & set(text[keyword.end : keyword.end + 5]):
        return True
    words = text[keyword.end : keyword.end + _REACH].split()
    return any(len(word) >= 4 and re.search(_UNLIKE_PROSE, word) for word in words)


def _assigned(text: str, keyword: _Keyword) -> Iterator[Secret]:
    """The value that follows its keyword, with or without a sign between them."""
    pattern = re.compile(_ASSIGNED)
    if match := pattern.match(text, keyword.end):
        yield from _judged(keyword, match)
        # What passed for a qualifier may be the value, as in `--password VALUE host:22`.
        if (match["gap"] or "").strip() and (
            first := pattern.match(text, keyword.end, match.end("gap"))
        ):
            yield from _judged(keyword, first)


def _judged(keyword: _Keyword, match: re.Match[str]) -> Iterator[Secret]:
    text, (start, value) = match.string, _value_of(match)
    if len(value) < 4 or is_reference(value) or _is_address(text, start):
        return
    if keyword.kind == "password":
        yield from _password(text[keyword.start : keyword.end], match)
    elif is_key(value) or is_generated(value) or (not match["gap"] and is_opaque(value)):
        before = text[max(0, keyword.start - 16) : keyword.end]
        if keyword.kind == "key":
            certain = is_key(value) or (
                not match["gap"] and len(value) > 9 and is_password(value) and is_generated(value)
            )
        else:
            certain = (
                len(value) >= 20
                and value.isalnum()
                and is_key(value)
                and not re.search(_OTHER_KEYS, before)
            )
        yield Secret(start, start + len(value), certain and not _is_identifier(text, start))


def _password(name: str, match: re.Match[str]) -> Iterator[Secret]:
    """The clearer it is that a password must stand here, the less it needs to look like one."""
    start, value = _value_of(match)
    text, end, quoted = match.string, start + len(value), bool(match["quote"])
    adjacent = not (match["gap"] or "").strip()
    assigned = adjacent and match["sign"] in (":", "=", "：", "=>", ":=")
    if name.lower() in _ALSO_VERBS and not assigned:
        if adjacent and (value.isdigit() or is_strong_password(value)):
            yield Secret(start, end, is_password(value))
        return
    plainly_named = bool(re.search(r"(?i)pass[wpc]|mnemonic|[^ -~]", name))
    ends_clause = bool(re.compile(_CLAUSE_END).match(text, end))
    setting = (name.startswith("--") and match["sign"] in (None, "=")) or (
        assigned and match["sign"] == "=" and name.isupper()
    )
    stated = plainly_named and (quoted or (ends_clause and bool(match["sign"])))
    if assigned and plainly_named and (words := re.compile(_MORE_WORDS).match(text, end)):
        phrase = re.search(r"(?i)phrase|mnemonic", name) or re.fullmatch(_GROUPS, value + words[0])
        yield Secret(start, words.end(), certain=bool(phrase))
    if adjacent or quoted or stated:
        literal = setting or (
            stated and adjacent and _is_literal(name, value, is_string=quoted and assigned)
        )
        certain = is_password(value, literal=literal)
    else:
        certain = is_strong_password(value)
    if certain or assigned or setting or stated:
        yield Secret(start, end, certain)


def _is_literal(name: str, value: str, *, is_string: bool) -> bool:
    """Whether plain words after "password" are the password, and not a remark or a label."""
    if is_string or " " in value:
        return is_string or "phrase" in name.lower()
    return value.count("-") > 1 or (
        value.isalpha() and not value.istitle() and not re.search(_REMARK, value)
    )


def _value_of(match: re.Match[str]) -> tuple[int, str]:
    if match["quoted"]:
        return match.start("quoted"), match["quoted"]
    value = re.split(r"</|\*\*$|[;&](?=[A-Za-z _]+=)", match["bare"], maxsplit=1)[0]
    value = re.sub(r"(?<!\.\.)(?:\*\*)?[.,;:]?$", "", value)
    return match.start("bare"), value if "(" in value else value.rstrip(")")


def _nearby(text: str, keyword: _Keyword) -> Iterator[Secret]:
    """Words that look like a secret, on the keyword's line or on the line that it introduces."""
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
        elif keyword.kind == "login":
            found = is_strong_password(word, symbol=not _in_pair(text, first))
        else:
            found = is_strong_password(word)
        if found and not _is_identifier(text, first):
            yield Secret(first, first + len(word), certain=True)


def _surroundings(text: str, keyword: _Keyword) -> tuple[int, int]:
    start, end = max(0, keyword.start - _REACH), keyword.end + _REACH
    if line_start := text.rfind("\n", start, keyword.start) + 1:
        start = line_start
    elif start:  # Not in the middle of a word.
        start = text.find(" ", start, keyword.start) + 1 or keyword.start
    end = keyword.end + len(text[keyword.end : end].partition("\n")[0])
    line = text[start:end].rstrip("*|>- \r")
    if line.startswith("#") or line.endswith((":", "：", "=")):
        below = re.compile(r"\s{1,40}(?:```\w*\s+)?[^\n]{1,80}").match(text, end)
        end = below.end() if below else end
    return start, end


def _is_address(text: str, start: int) -> bool:
    """A host or a port after a URL's password, which `in_urls` judges."""
    word = text[max(0, start - _REACH) : start].rpartition(" ")[2]
    return "://" in word and ("@" in word or word.endswith(":"))


def _in_pair(text: str, start: int) -> bool:
    """The second half of `user / password` or `user:password`."""
    return bool(re.search(r"""[\w.]["'`]?(?: ?/ ?|:)["'`]?$""", text[max(0, start - 6) : start]))


def _is_identifier(text: str, start: int) -> bool:
    """Commits, ids and parts of URLs look generated too."""
    before = text[max(0, start - 16) : start]
    return text.startswith("//", start) or bool(re.search(_NO_SECRET_FOLLOWS, before))


def _table_under(text: str, keyword: _Keyword) -> re.Match[str] | None:
    """The rows of the Markdown table in whose header the keyword stands."""
    rows = r"[^\n]{0,400}+\n[ \t]*+\|?[ :]*+-[-: ]*+\|[-:| \r]*+\n((?:[^\n|]*+\|[^\n]*+\n?)++)"
    return re.compile(rows).match(text, keyword.end)


def _in_columns(text: str, table: re.Match[str]) -> Iterator[Secret]:
    header = text[text.rfind("\n", 0, table.start()) + 1 : text.index("\n", table.start())]
    kinds = [
        {kind for start, end, kind in _keywords(cell) if cell[start:end].lower() not in _ALSO_VERBS}
        for cell in header.split("|")
    ]
    start = table.start(1)
    for row in table[1].split("\n"):
        position, start = start, start + len(row) + 1
        for cell, expected in zip(row.split("|"), kinds, strict=False):
            value = cell.strip(" \t\r`*\"'")
            if expected and value and " " not in value and not is_reference(value):
                first = position + cell.index(value)
                if "password" in expected and value.isascii():
                    yield Secret(first, first + len(value), is_password(value, literal="`" in cell))
                elif is_key(value) or is_strong_password(value, symbol=True):
                    yield Secret(
                        first, first + len(value), expected != {"name"} or len(value) >= 20
                    )
            position += len(cell) + 1
