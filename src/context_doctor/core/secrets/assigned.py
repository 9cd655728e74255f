"""The value that is assigned to a keyword: in a setting, a flag or a sentence."""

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
    is_generated,
    is_key,
    is_opaque,
    is_password,
    is_reference,
    is_strong_password,
)

_IN_PROSE = (*ALSO_VERBS, "secret")
_UNLIKE_PROSE = r"\d.{3}|.{3}\d|\w[!@#$%^&]\w|(?:[A-Z][a-z]*){4}"
_OTHER_KEYS = r"(?i)cache|idempot|primary|foreign|sort|partition|pub|host|[gp][pg][gp]|id$"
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


def assigned_to(text: str, keyword: Keyword) -> Iterator[Secret]:
    """The value that follows its keyword, with or without a sign between them."""
    if keyword.kind == "login" or not _may_have_value(text, keyword):
        return
    pattern = re.compile(_ASSIGNED)
    if match := pattern.match(text, keyword.end):
        yield from _judged(keyword, match)
        # What matched as a qualifier may be the value, as in `--password VALUE host:22`.
        if (match["gap"] or "").strip() and (
            first := pattern.match(text, keyword.end, match.end("gap"))
        ):
            yield from _judged(keyword, first)


def _may_have_value(text: str, keyword: Keyword) -> bool:
    """A quick test for a value after the keyword, which avoids compiling the large patterns."""
    if keyword.kind == "password" and text[keyword.start : keyword.end].lower() not in _IN_PROSE:
        return True
    if keyword.kind == "password" and {":", "=", "："} & set(text[keyword.end : keyword.end + 5]):
        return True
    words = text[keyword.end : keyword.end + REACH].split()
    return any(len(word) >= 4 and re.search(_UNLIKE_PROSE, word) for word in words)


def _judged(keyword: Keyword, match: re.Match[str]) -> Iterator[Secret]:
    text, (start, value) = match.string, _value_of(match)
    if len(value) < 4 or (keyword.kind != "password" and not _may_be_key(value)):
        return
    if is_reference(value) or _is_address(text, start):
        return
    if keyword.kind == "password":
        yield from _password(text[keyword.start : keyword.end], match)
    elif not match["gap"] or is_generated(value) or is_key(value):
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
        yield Secret(start, start + len(value), certain and not is_identifier(text, start))


def _may_be_key(value: str) -> bool:
    return is_generated(value) or is_opaque(value) or is_key(value)


def _password(name: str, match: re.Match[str]) -> Iterator[Secret]:
    """The password here, if any. The clearer the assignment, the plainer the value may be."""
    start, value = _value_of(match)
    text, end, quoted = match.string, start + len(value), bool(match["quote"])
    adjacent = not (match["gap"] or "").strip()
    assigned = adjacent and match["sign"] in (":", "=", "：", "=>", ":=")
    if name.lower() in ALSO_VERBS and not assigned:
        if adjacent and (value.isdigit() or is_strong_password(value)):
            yield Secret(start, end, is_password(value))
        return
    plainly_named = bool(re.search(r"(?i)pass[wpc]|mnemonic|[^ -~]", name))
    ends_clause = bool(re.compile(_CLAUSE_END).match(text, end))
    setting = (name.startswith("--") and match["sign"] in (None, "=")) or (
        assigned and match["sign"] == "=" and name.isupper()
    )
    signed = bool(match["sign"]) or not name.isascii()  # Chinese needs no "is".
    stated = plainly_named and (quoted or (ends_clause and signed))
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


def _is_address(text: str, start: int) -> bool:
    """Whether the value is part of a URL. `in_urls` handles those."""
    word = text[max(0, start - REACH) : start].rpartition(" ")[2]
    return "://" in word and ("@" in word or word.endswith(":"))
