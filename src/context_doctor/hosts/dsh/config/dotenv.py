"""The variables that stop DSH from starting if a `.env` file sets them. No value is kept."""

import os
import re
from collections.abc import Iterator

from context_doctor.core.errors import InputError
from context_doctor.core.model import Loss, Phrase
from context_doctor.core.tree import Tree, read_bytes
from context_doctor.hosts.dsh.config.files import MAX_BYTES

_PROXIES = "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY"  # The file in DSH's home may set these.
_NAMES = """
    BASH_ENV BASHOPTS BROWSER CURL_CA_BUNDLE DEEPSEEK_BASE_URL DEEPSEEK_SEARCH_BASE_URL EDITOR ENV
    GIT_ASKPASS GIT_CONFIG_COUNT GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_EDITOR GIT_EXTERNAL_DIFF
    GIT_PAGER GIT_SSH GIT_SSH_COMMAND HOME JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS LD_AUDIT
    LD_LIBRARY_PATH LD_PRELOAD NODE_EXTRA_CA_CERTS NODE_OPTIONS NODE_PATH
    NODE_TLS_REJECT_UNAUTHORIZED PAGER PATH PERL5LIB PERL5OPT PYTHONHOME PYTHONPATH PYTHONSTARTUP
    REQUESTS_CA_BUNDLE RUBYLIB RUBYOPT SHELL SHELLOPTS SSH_ASKPASS SSL_CERT_DIR SSL_CERT_FILE
    USERPROFILE VISUAL _JAVA_OPTIONS
"""
_PREFIXES = ("DSH_", "XDG_", "DYLD_", "BASH_FUNC_")
# One entry, as Node's `parseEnv` reads it.
_ENTRY = r"""(?x)
    [ \t=]*+
    (?: (?!\#) (?:export[ ](?![ \t]*= | [^=\n]*=$))?  # Before an empty value, it is in the name.
        (?P<name>[^=\n]*+) =
        (?: $ | [ \t\n]*+ )                    # After blanks alone, the next line is the value.
        (?: (?P<quote>["'`]) (?s:.*?) (?P=quote) )?  # A quoted value may span lines.
    )?
    .* \n?
"""


def refused_variables(tree: Tree, home: str, cwd: str | None) -> Iterator[Loss]:
    """DSH reads the `.env` of the directory that it starts in, and that of its home."""
    for folder in dict.fromkeys([cwd or home, home]):
        path = os.path.join(folder, ".env")
        try:
            text = read_bytes(tree, path, MAX_BYTES).decode(errors="replace")
        except InputError:  # DSH starts without a file that it cannot read.
            continue
        refused = set((_NAMES if folder == home else _NAMES + _PROXIES).split())
        for name, line in variables(text).items():
            if name.upper() in refused or name.upper().startswith(_PREFIXES):
                yield _loss(name, path, line, in_home=folder == home)


def variables(text: str) -> dict[str, int]:
    """Each variable's name and line."""
    found, line = {}, 1
    for match in re.finditer(_ENTRY, text.replace("\r", "").rstrip(" \t\n"), re.MULTILINE):
        if name := (match["name"] or "").strip(" \t"):
            found[name] = line
        line += match[0].count("\n")
    return found


def _loss(key: str, path: str, line: int, *, in_home: bool) -> Loss:
    name = re.split(r"\W", key)[0][:80]  # In a malformed line, the rest may be a value.
    en, zh = "export it in your shell", "改在 shell 中 export"
    if name.upper() in _PROXIES.split():
        en, zh = f"{en}, or move it to $DSH_HOME/.env", f"{zh}，或移到 $DSH_HOME/.env"
    where = Phrase("", "") if in_home else Phrase(" from this directory", "从这个目录")
    text = Phrase(
        f"DSH does not start{where.en}: a .env file may not set {name}. Remove the line and {en}.",
        f"DSH 无法{where.zh}启动：.env 文件不能设置 {name}。请删除这一行，{zh}。",
    )
    return Loss("rejected-config", text, path, line, name)
