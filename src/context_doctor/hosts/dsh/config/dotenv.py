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
_MOST_NAMED = 12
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
        lines = {
            name: line
            for name, line in variables(text).items()
            if name.upper() in refused or name.upper().startswith(_PREFIXES)
        }
        if lines:
            yield _loss(lines, path, in_home=folder == home)


def variables(text: str) -> dict[str, int]:
    """Each variable's name and line."""
    found, line = {}, 1
    for match in re.finditer(_ENTRY, text.replace("\r", "").rstrip(" \t\n"), re.MULTILINE):
        if name := (match["name"] or "").strip(" \t"):
            found[name] = line
        line += match[0].count("\n")
    return found


def _loss(lines: dict[str, int], path: str, *, in_home: bool) -> Loss:
    """One finding names all the variables, since DSH starts only when none is left."""
    # In a malformed line, what follows the first word may be a value.
    names = list(dict.fromkeys(re.split(r"\W", key)[0][:80] for key in lines))
    listed = ", ".join(names[:_MOST_NAMED] + ["…"] * (len(names) > _MOST_NAMED))
    each = "each" if len(names) > 1 else "it"
    if in_home:
        text = Phrase(
            f"DSH does not start: a .env file may not set {listed}. "
            f"Remove {each} from this file, and export it in your shell.",
            f"DSH 无法启动：.env 文件不能设置 {listed}。请从此文件中删除，改在 shell 中 export。",
        )
    else:
        en, zh = "export it in your shell", "请在 shell 中 export"
        if any(name.upper() in _PROXIES.split() for name in names):
            en, zh = (
                f"{en} (a proxy may also go in $DSH_HOME/.env)",
                f"{zh}（代理也可放入 $DSH_HOME/.env）",
            )
        text = Phrase(
            f"DSH does not start from this directory: a .env file may not set {listed}. "
            f"Remove {each} from this file. If it is for your project, set it in another file "
            f"that your project loads. If it is for DSH, {en}.",
            f"DSH 无法从这个目录启动：.env 文件不能设置 {listed}。请从此文件中删除。"
            f"若是项目要用的，请改放到项目会加载的其他文件；若是 DSH 要用的，{zh}。",
        )
    return Loss("rejected-config", text, path, min(lines.values()))
