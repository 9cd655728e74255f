"""Recognises rules by their wording, in English and Chinese. A false alarm only keeps text."""

import re

FOLDER = "agent-docs"  # Holds the linked files. No host loads it, and no site generator does.

_HARD = (
    r"\b(?:must(?:n.?t)?|never|always|shall|forbid\w*|prohibited|mandatory|disallowed|banned"
    r"|(?:do|should|may)[\s*]+not|don['’]?t|shouldn['’]t|not\s+(?:allowed|permitted)"
    r"|under\s+no|non-negotiable)\b"
)
_SHOUTED = r"\b(?:IMPORTANT|CRITICAL|REQUIRED|WARNING|CAUTION|NOT|NO|ONLY)\b"
_LINE_START = r"(?m)^[ \t>]*+(?:[-*+] |\d+[.)] )?[ *_]*+"
_BAN = _LINE_START + r"(?:No |Avoid\b|Important\b|Critical\b|Warning\b)"
_HARD_MARKS = (
    "必须 必須 须 務必 务必 禁止 严禁 嚴禁 不得 不要 不能 不可 不许 不准 不允许 不应 勿 绝不 决不 "
    "绝对不 从不 永不 永远 永遠 始终 始終 总是 總是 一律 一定要 只能 只允许 ❌ 🚫 ⛔"
)
_NOT_RULES = (
    "无须|不须|不可见|不可用|不可靠|不可变|不可能|不可知"  # These only contain such a mark.
)
_HARD_HEADING = (
    r"(?i)\b(?:(?:hard|critical|golden|strict|core) (?:rule|requirement|constraint)s?|don.?ts"
    r"|guardrails|restrictions|red lines)\b|硬规则|硬性|硬约束|红线|铁律|禁令|禁区"
)
# The model cannot tell from a task that it needs these.
_EVERY_TASK = (
    r"(?i)\b(?:security|safety|principles|agreements?|communication|tone|persona|role|priorit\w+"
    r"|precedence)\b|安全|原则|角色|沟通|优先级"
)
_EXCEPTION = r"(?i)\W*(?:except|unless|however|but\b|instead|otherwise|但|除非|否则|例外)"
_ADVICE = (
    _LINE_START + r"(?i:use|prefer|keep|run|write|add|follow|ensure|make|put|treat|check|ask|read"
    r"|update|include|verify|name|place|remove|stop|wait|only|when|if|before|after) |\bshould\b"
)
_ADVICE_MARKS = "优先 应当 应该 尽量 避免 建议 统一 确保 保持 遵循 请"
# In UTF-8: Greek to Arabic, Indic to Vietnamese, kana, and Hangul.
_FOREIGN_LETTERS = rb"[\xce-\xdb\xe0\xe1\xea-\xed]|\xe3[\x81-\x83]"
_FOREIGN_WORDS = (
    "não nunca sempre para uma são deve siempre debe los las del que les des une pour dans sont "
    "jamais toujours doit und der nicht mit für immer muss che della sono het een niet voor "
    "nie się jest yang dan untuk của và không için bir och att"
)
_ENGLISH_WORDS = "the and of to is are for with in that this use"


def has_hard_rule(text: str) -> bool:
    """Must, never, always, do not, and words of the same force."""
    return bool(
        re.search(_HARD, text.lower().replace("_", " "))
        or re.search(_SHOUTED, text)
        or re.search(_BAN, text)
        or (_has_mark(text, _HARD_MARKS) and _has_mark(re.sub(_NOT_RULES, "", text), _HARD_MARKS))
    )


def heads_hard_rules(heading: str) -> bool:
    """Whether a heading or a label makes a hard rule of all that is under it."""
    return has_hard_rule(heading) or bool(re.search(_HARD_HEADING, heading))


def concerns_every_task(heading: str) -> bool:
    return bool(re.search(_EVERY_TASK, heading))


def is_exception(text: str) -> bool:
    """Whether it opens as an exception to the text before it."""
    return bool(re.match(_EXCEPTION, text))


def gives_advice(text: str) -> bool:
    """An instruction without the force of a hard rule: "Prefer small functions"."""
    return bool(re.search(_ADVICE, text)) or _has_mark(text, _ADVICE_MARKS)


def is_foreign(prose: str) -> bool:
    """Whether it is in a language whose hard rules would go unnoticed."""
    data = b"" if prose.isascii() else prose.encode(errors="replace")
    if data and len(re.findall(_FOREIGN_LETTERS, data)) * 20 > len(prose):
        return True
    words = set(prose.lower().split())
    foreign = len(words.intersection(_FOREIGN_WORDS.split()))
    return foreign > 1 and foreign * 2 > len(words.intersection(_ENGLISH_WORDS.split()))


def _has_mark(text: str, marks: str) -> bool:
    return not text.isascii() and any(mark in text for mark in marks.split())
