"""Finds the English and Chinese words that announce a secret."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

# The kind of value that a keyword announces. A "name" may be a harmless key, as of a cache.
Kind = Literal["password", "key", "login", "name"]
_ENGLISH: dict[Kind, str] = {
    "password": "password passwords passwd passphrase passcode pass pwd pw psk pin secret mnemonic",
    "key": "token tokens apikey auth authorization cookie sessionid ak sk pat salt otp totp hmac",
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
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_ORDINARY = ("bypass", "compass", "surpass", "monkey", "hotkey", "turnkey")
ALSO_VERBS = ("pass", "pin")
# One search of the text for each: "pass" also finds "password".
_INNER = [word for word in _KINDS if len(word) > 3 or word in _GLUED]
_STEMS = [word for word in _KINDS if not any(o != word and o in word for o in _INNER)]
_SECRET_KEYS = (
    *("api", "access", "secret", "priv", "auth", "app", "license", "licence", "sign", "crypt"),
    *("master", "account", "admin", "service", "shared"),
)
# A name with one of these endings describes a secret, and does not hold one.
_ABOUT = (
    *("file", "path", "dir", "name", "id", "url", "uri", "length", "len", "hash", "env", "type"),
    *("field", "policy", "ref", "rate", "ttl"),
)
REACH = 80  # How far from its keyword an unassigned value may stand.
_NO_SECRET_FOLLOWS = (
    r"(?i)(?:commit|sha\d*|hash|digest|\bid|_id|uuid|pub(?:lic ?)?key\w*|ssh-\w+|version)\W{0,4}$"
)


class Keyword(NamedTuple):
    start: int  # Of the whole name, such as DB_PASSWORD.
    end: int
    kind: Kind


def find_keywords(text: str) -> Iterator[Keyword]:
    lowered = text.encode("ascii", "replace").lower().decode()  # Same offsets, faster to search.
    for stem in _STEMS:
        searched, end = lowered if stem.isascii() else text, 0
        if stem[0] not in searched:  # One character is found many times faster than a word.
            continue
        while (start := searched.find(stem, end)) >= 0:
            end = start + len(stem)
            if not stem.isascii():
                yield Keyword(start, end, _KINDS[stem])
            elif len(stem) > 3 or stem in _GLUED or _is_a_word(text, start, end):
                start, end = _name_around(text, start, end)
                if kind := _kind_of(text[start:end], text[max(0, start - 16) : start]):
                    yield Keyword(start, end, kind)


def _is_a_word(text: str, start: int, end: int) -> bool:
    """Whether a short stem stands apart, unlike the "sk" of "task" or "skill"."""
    continues = text[start].islower() and "a" <= text[start - 1 : start].lower() <= "z"
    return not (continues or text[end : end + 1].islower())


def _name_around(text: str, start: int, end: int) -> tuple[int, int]:
    before, after = text[max(0, start - 40) : start], text[end : end + 40]
    start -= len(before) - len(before.rstrip(_NAME_CHARACTERS))
    return start, end + len(after) - len(after.lstrip(_NAME_CHARACTERS))


def _kind_of(name: str, before: str = "") -> Kind | None:
    if not (kinds := _kinds_in(name)):
        return None
    lowered = name.lower()
    if lowered.endswith(_ABOUT) and lowered not in _KINDS:
        return "name"
    said = before.lower() + lowered
    if "name" in kinds and (name.isupper() or any(word in said for word in _SECRET_KEYS)):
        kinds |= {"key"}
    if "public" in said or "publishable" in said:
        return "name"
    return next(kind for kind in _ENGLISH if kind in kinds)


@lru_cache(maxsize=512)
def _kinds_in(name: str) -> frozenset[Kind]:
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    words += [end for w in words if w not in _ORDINARY for end in _GLUED if w.endswith(end)]
    if "pin" in words and words[0] != "pin" and not name.isupper():
        return frozenset()
    return frozenset(_KINDS[word] for word in words if word in _KINDS)


def is_identifier(text: str, start: int) -> bool:
    """Whether it is a commit, an id or part of a URL, which look random but are not secret."""
    before = text[max(0, start - 16) : start]
    return text.startswith("//", start) or bool(re.search(_NO_SECRET_FOLLOWS, before))
