"""Finds secrets and invisible characters in the text that every request sends to the provider."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from context_doctor.core.model import Catalog, Finding, Phrase, Severity
from context_doctor.core.secrets import find_secrets
from context_doctor.rules.wording import fingerprint, line_finder

_SECRET = Phrase(
    "This line holds what looks like a secret, and every request sends it to the provider. "
    "Revoke it, and name an environment variable instead.",
    "此行疑似含有密钥，每次请求都会把它发给服务商。请吊销它，并改为引用环境变量。",
)
_IN_PLUGIN = {
    "secret": Phrase(
        "holds what looks like a secret, and every request sends it to the provider. "
        "Revoke it, remove it from that plugin's data, and start a new session.",
        "疑似含有密钥，每次请求都会把它发给服务商。请吊销它，从该插件的数据中删除，并新建会话。",
    ),
    "invisible-character": Phrase(
        "has invisible characters, which a model can read. Remove them from that plugin's data.",
        "含有模型能读到的不可见字符。请从该插件的数据中删除。",
    ),
}
_TAGS = range(0xE0000, 0xE0080)  # An invisible copy of ASCII, which models can read.
_SELECTORS = range(0xE0100, 0xE01F0)  # One picks a glyph; a run of them carries bytes.
_REORDERING = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_BLANK = "\u00ad\u180e\u200b\u2060\u2061\u2062\u2063\u2064\u3164\ufeff\uffa0"
_SHAPING = "\u200c\u200d\u200e\u200f"  # Emoji, and scripts such as Persian, need these.
_CONTROLS = (*range(0x09), *range(0x0E, 0x20), *range(0x7F, 0xA0))
_SUSPECTS = frozenset(
    (*map(chr, (*_TAGS, *_SELECTORS, *_REORDERING, *_CONTROLS)), *_BLANK, *_SHAPING)
)
_FLAG = "\U0001f3f4"  # Tags after it spell a region, as in the flag of Scotland.


def in_text(path: str | None, text: str, sent: str) -> Iterator[Finding]:
    yield from _secrets(path, text, sent)
    if suspects := _SUSPECTS.intersection(sent.removeprefix("\ufeff")):
        for number, line in enumerate(text.split("\n"), 1):
            if not suspects.isdisjoint(line):
                yield from _invisible(path, number, line)


def in_catalog(catalog: Catalog) -> Iterator[Finding]:
    skills = [skill for skill in catalog.skills if not skill.stock]
    text = "\n".join(skill.sent.replace("\n", " ") for skill in skills)  # One scan for them all.
    for found in in_text(None, text, text):
        skill = skills[(found.line or 1) - 1]
        yield replace(found, path=skill.origin.path, line=skill.line)


def in_plugin_texts(texts: Iterable[tuple[str, str]]) -> Iterator[Finding]:
    """Findings in text that plugins add.

    Each plugin gets one for each rule, at the worst severity.
    """
    worst: dict[tuple[str, str], Severity] = {}
    for name, text in texts:
        for found in _in_plugin_text(text):
            if worst.get((found.rule, name)) != "high":
                worst[found.rule, name] = found.severity
    for (rule, name), severity in worst.items():
        en, zh = _IN_PLUGIN[rule]
        message = Phrase(f"The text that {name} adds {en}", f"{name} 添加的文本{zh}")
        yield Finding(rule, severity, message, subject=name)


@lru_cache(maxsize=256)  # A live audit sees the same copies after every step.
def _in_plugin_text(text: str) -> tuple[Finding, ...]:
    return tuple(in_text(None, text, text))


def _secrets(path: str | None, text: str, sent: str) -> Iterator[Finding]:
    if not (secrets := [secret for secret in find_secrets(text) if secret.certain]):
        return
    leaving = {sent[secret.start : secret.end] for secret in find_secrets(sent)}
    line_of, by_line = line_finder(text), dict[int, list[str]]()
    for start, end, _ in secrets:
        if text[start:end] in leaving:
            by_line.setdefault(line_of(start), []).append(text[start:end])
    for line, values in by_line.items():
        # The values, so that `check` takes a replaced secret for a new one. No output shows this.
        subject = fingerprint(" ".join(values))
        yield Finding("secret", "high", _SECRET, path, line, subject=subject)


def _invisible(path: str | None, number: int, line: str) -> Iterator[Finding]:
    hidden = {n: c for n, c in enumerate(line) if c in _SUSPECTS and not _needed(line, n)}
    if not hidden:
        return
    codes = list(dict.fromkeys(map(ord, hidden.values())))
    names = ", ".join(f"U+{code:04X}" for code in codes[:3]) + (", …" if codes[3:] else "")
    severity: Severity = "low"
    risk = Phrase("", "")
    if any(code in _TAGS or code in _SELECTORS or code in _REORDERING for code in codes):
        severity = "high"
        risk = Phrase(", which can hide instructions from a reader", "，可用来藏匿指令")
    text = Phrase(
        f"This line has invisible characters ({len(hidden):,}: {names}){risk.en}. Delete them.",
        f"此行含有不可见字符（{len(hidden):,} 个：{names}）{risk.zh}。请删除。",
    )
    subject = fingerprint(line.strip())
    yield Finding("invisible-character", severity, text, path, number, subject=subject)


def _needed(line: str, n: int) -> bool:
    character, before = line[n], line[n - 1 : n]
    if character in _SHAPING:
        return any(
            "\u0590" <= c < "\u2e80" and c.isalpha() for c in line[max(0, n - 3) : n + 3]
        ) or (
            character == "\u200d"
            and (before >= "\U0001f000" or "\u2600" <= before < "\u2c00" or before == "\ufe0f")
        )
    if ord(character) in _TAGS:
        start = line.rfind(_FLAG, max(0, n - 7), n)
        return start >= 0 and line.find("\U000e007f", start, start + 8) >= n
    return ord(character) in _SELECTORS and before.isalpha() and not before.isascii()
