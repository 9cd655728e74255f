"""Finds secrets by their position: in a URL, a header, or a well-known command."""

import re
from collections.abc import Iterator

from context_doctor.core.secrets.values import (
    Secret,
    is_generated,
    is_key,
    is_opaque,
    is_password,
    is_reference,
)

_VALUE = r"""(?:"([^"\n]+)"|'([^'\n]+)'|([!#-&(-_a-~]+))"""
_USER = r"""["']?[\w.@\\-]*+[:%]([!#-&(-_a-~]+)"""


def _flag(flag: str, value: str = _VALUE) -> str:
    return rf"\b(?:[^\n|;]|(?<=\\)\n|(?<=\\\r)\n){{0,200}}?\s{flag}{value}"


# Text that starts a match, and the pattern for the rest. Its last group is the password.
_PLACES = (
    *((command, r"\w*" + _flag("-p")) for command in ("mysql", "mariadb")),
    *((command, r"\w*" + _flag("-p ?")) for command in ("sshpass", "mongo", " login", "7z")),
    *((command, _flag("-P ?")) for command in ("sqlcmd", "mosquitto_pub", "mosquitto_sub", "zip")),
    *((command, _flag("-w ?")) for command in ("ldapsearch", "ldapadd", "ldapmodify")),
    *((command, _flag("(?:-[uU]|--user)[ =]?", _USER)) for command in ("curl", "smbclient")),
    ("lftp", _flag("-u ", rf"\w+,{_VALUE}")),
    ("openssl enc", _flag("-k ")),
    ("ConvertTo-SecureString ", rf"(?:-String )?{_VALUE} -AsPlainText"),
    ("nlock", r"\w*(?: \w+){0,3} with [`\"']?((?=[^\s.,]*\d)[!#-&(-+\--_a-~]*[!#-&(-+/-_a-~])"),
    *((f"{use} code", r"s?\W{1,6}((?=\S*\d)[\w-]{8,})") for use in ("ecovery", "ackup")),
    ("redis-cli", _flag("-a ")),
    ("htpasswd", rf" -\w*b\w* \S+ \S+ {_VALUE}"),
    ("sqlplus", r" \w+/([^\s@]+)"),
    ("jdbc:oracle:", r"\w+:\w+/([^\s@]+)@"),
    ("IDENTIFIED ", rf"(?:WITH \w+ )?BY {_VALUE}"),
    ("identified ", r"""(?:with \w+ )?by ["']([^"'\n]+)["']"""),
    ("echo ", rf"{_VALUE} *\| *(?:sudo -S|(?:sudo )?chpasswd|[^\n|]{{0,100}}--password-stdin)"),
    *(
        (call, r"""\(["'][^"'\n]*["'], *["']([^"'\n]+)["']""")
        for call in ("auth=", "Auth", ".login")
    ),
)
# Starts that are common in harmless text, and what must follow one of them.
_NEEDED = {
    "echo ": ("sudo -S", "chpasswd", "--password-stdin"),
    "curl": ("-u", "-U"),
    "zip": ("-P",),
    "mongo": ("-p",),
    " login": ("-p",),
    "Auth": ("('", '("'),
}
_LONGEST_COMMAND = 500
_SCHEMES = ("Bearer ", "bearer ", "Basic ")
_PARAMETERS = "key|token|secret|sig|signature|auth|pass|password|pwd|appid|ak"
_QUERY = rf"(?i)[?&][\w-]{{0,30}}(?:{_PARAMETERS})=([\w%+.~!@$*=-]+)"


def in_urls(text: str) -> Iterator[Secret]:
    if "@" in text and any("@" in url.partition(" ")[0] for url in text.split("://")[1:]):
        # A password may hold an `@` of its own: the host starts after the last one.
        pattern = r"""://(?:[^\s/:"\\]*+:(?!\d+/)([^\s/"\\]{1,300}|[\w+=/]{8,99})|([^\s/:@"\\]++))@(?=[\w\[$<{])"""
        for match in re.finditer(pattern, text):
            if (password := match[1]) and not is_reference(password):
                yield Secret(*match.span(1), is_password(password, literal=True))
            elif (user := match[2]) and (is_key(user) or is_opaque(user)):
                yield Secret(*match.span(2), is_key(user))
    if "?" in text and any("=" in part[:45] for part in text.replace("&", "?").split("?")[1:]):
        for match in re.finditer(_QUERY, text, re.ASCII):
            if len(match[1]) >= 8 and not is_reference(match[1]):
                yield Secret(*match.span(1), is_key(match[1]))


def by_syntax(text: str) -> Iterator[Secret]:
    for start, rest in _PLACES:
        if not _may_hold_password(text, start):
            continue
        for match in re.finditer(re.escape(start) + rest, text):
            group = match.lastindex or 0
            if not is_reference(value := match[group]) and not re.fullmatch(
                r"[\d.:]{1,5}|[\d.]+:[\d:]+", value
            ):
                yield Secret(*match.span(group), is_password(value, literal=True))
    for scheme in filter(text.__contains__, _SCHEMES):
        for match in re.finditer(rf"{scheme}([\w.~+/=-]{{12,}})", text, re.ASCII):
            if is_generated(match[1]) or is_opaque(match[1]):
                yield Secret(*match.span(1), is_generated(match[1]) or _is_login(match[1]))
    if "@tcp(" in text:  # Go's address of a MySQL database.
        for match in re.finditer(r"\w:([^\s:]{1,100})@tcp\(", text):
            if not is_reference(match[1]):
                yield Secret(*match.span(1), is_password(match[1], literal=True))
    if ":5432:" in text:  # A line of .pgpass.
        for match in re.finditer(r":5432:[\w*-]+:[\w*-]+:([!-_a-~]+)", text):
            yield Secret(*match.span(1), is_password(match[1], literal=True))


def _may_hold_password(text: str, start: str) -> bool:
    """Whether `start` occurs with what its pattern needs close by. This spares compiling it."""
    needed, position = _NEEDED.get(start, ("",)), 0
    while position := text.find(start, position) + 1:
        if any(part in text[position : position + _LONGEST_COMMAND] for part in needed):
            return True
    return False


def _is_login(encoded: str) -> bool:
    """Whether it is `user:password` in Base64, as in HTTP Basic authentication."""
    from binascii import a2b_base64

    try:
        return is_password(a2b_base64(encoded).decode().partition(":")[2], literal=True)
    except ValueError:
        return False
