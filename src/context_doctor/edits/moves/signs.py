"""Recognises rules by their wording, in English and Chinese. A false match only keeps text."""

import re
from functools import lru_cache, reduce

FOLDER = "agent-docs"  # Holds the linked files. No host loads it, and no site generator does.

_HARD = (
    " must | mustn t | mustnt | never | always | shall | forbid| prohibited | mandatory "
    "| disallowed | banned | do not | should not | may not | don t | dont | shouldn t "
    "| not allowed | not permitted | not ok | under no | at no time | non negotiable | off limits "
    "| you cannot | you can t | you need to | you have to | have to pass | has to pass "
    "| is required | are required | make sure | be sure | refrain | please avoid | only use "
    "| use only "
)
_HARD_PHRASES = _HARD.split("|")
_SHOUTED = frozenset(
    ("IMPORTANT", "CRITICAL", "REQUIRED", "WARNING", "CAUTION", "NOT", "NO", "ONLY")
)
_PUNCTUATION = bytes(n if chr(n).isalnum() or chr(n) == "_" else 32 for n in range(256))
_LINE_START = r"(?m)^[ \t>]*+(?:[-*+] |\d+[.)] )?[ *_]*+"
_BAN = (
    _LINE_START
    + r"(?:Not?\s|Avoid\b|(?:Important|Critical)\b(?! (?:[Ff]iles|\w+ [Dd]etails))|Warning\b)"
)
_HARD_MARKS = (
    "必须 必須 须 必需 務必 务必 禁 不得 不要 不能 不可 不许 不許 不准 不允许 不允許 不应 "
    "不應 不该 "
    "勿 切忌 杜绝 千万别 千万不 别改 别用 别动 别删 绝不 絕不 决不 绝对不 从不 永不 永远 永遠 始终 "
    "始終 总是 總是 一律 一定要 一定不 请确保 只能 只允许 仅限 强制 ❌ 🚫 ⛔ ⚠ ✗"
)
# These only contain such a mark.
_NOT_RULES = "无须 不须 不可见 不可用 不可靠 不可变 不可能 不可知 不准确 不得不 门禁"
# A Chinese order needs no auxiliary verb: 不 opens the clause, and no describing word follows.
_BARE_BAN = (
    r"(?m)(?:^[ \t>*+\d.-]*+|[:：;；。]\**+)不(?![同过是会仅但再需含支存足论管到然在够可准得])"
)
_HARD_HEADING = (
    r"\b(?:(?:hard|critical|golden|strict|core) (?:rule|requirement|constraint)s?|don.?ts"
    r"|guardrails|restrictions|red lines|iron laws?|anti-?patterns?|to avoid|warning(?=:))\b"
    r"|\| *avoid|硬规则|硬性|硬约束|核心(?:规则|要求|约束)|红线|铁律|反模式"
)
# The model cannot tell from a task that it needs these.
_EVERY_TASK = (
    r"\b(?:security|safety|principles|philosophy|agreements?|tone|persona|mindset|etiquette"
    r"|attention|\w+-driven (?:development|execution)|plan mode|human(?!-)"
    r"|skill (?:routing|usage)|task (?:management|system)"
    r"|read(?:ing)? (?:order|first)|agent (?:workflow|behaviou?r|conduct))\b"
    r"|(?<!model context )(?<!wire )(?<!mcp )(?<!rpc )(?<!http )(?<!api )(?<!network )protocol$"
    r"|安全|原则|角色|沟通|优先级|(?:读取|阅读)顺序|agent ?(?:工作流|行为)"
)
# In a longer heading, such as "Priority of queued jobs", these are usually about the code.
_CONDUCT = r"\b(?:communication|role|priorit\w+|precedence|coordinator|delegation)\b"
_ABOUT_THE_AGENT = r"\b(?:you|your|user|humans?|instructions?|rules?|style|guidelines)\b"
_OVERVIEW = (
    r"\W*(?:(?:project |repo\w* )?(?:overview|introduction)|about(?: .*)?|what is .*"
    r"|(?:项目)?(?:概述|概览|简介))\W*"
)
_PERSONA = r"\W*(?:You are (?:an?|the) |你是)"
_CONVENTIONS = r"\b(?:style|conventions?|standards|naming)\b|风格|约定|命名|(?:开发|代码|编码)规范"
_HABIT = (
    _LINE_START + r"(?:(?:Use|Prefer|Follow|Keep) |(?:All|Every) .* (?:should|requires?) "
    r"|(?:统一|优先|尽量)?使用|统一|优先(?!级)|遵循|.*所有.*(?:都应|都要))"
)
_EXCEPTION = (
    r"(?i)\W*+(?:except|unless|however|but\b|otherwise|.{0,80}\binstead\b"
    r"|但|除非|否则|例外|请?改用)"
)
_CAPTIONS = (
    *("example", "examples", "more examples", "correct", "incorrect", "good", "bad", "wrong"),
    *("alternative", "implementation", "usage", "benefits", "impact"),
    *("示例", "例如", "正确", "错误", "正确示例", "错误示例", "正确写法", "错误写法"),
)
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


@lru_cache(maxsize=4096)
def has_hard_rule(text: str) -> bool:
    """Whether it has "must", "never", "always", "do not" or words of the same force."""
    words = _words(text)
    spaced = f" {' '.join(words).lower()} ".replace("_", " ").replace("  ", " ")
    return bool(
        any(map(spaced.__contains__, _HARD_PHRASES))
        or not _SHOUTED.isdisjoint(words)
        or re.search(_BAN, text)
        or ("不" in text and re.search(_BARE_BAN, text))
        or (_has_mark(text, _HARD_MARKS) and _has_mark(_without_lookalikes(text), _HARD_MARKS))
    )


def _words(text: str) -> list[str]:
    """The ASCII words, whatever markup or line break lies between them."""
    bare = (
        re.sub(r"</?(?:[biu]|em|strong|code)>|&nbsp;", " ", text)
        if "</" in text or "&" in text
        else text
    )
    return bare.encode("ascii", "replace").translate(_PUNCTUATION).decode().split()


def _without_lookalikes(text: str) -> str:
    return reduce(lambda rest, word: rest.replace(word, ""), _NOT_RULES.split(), text)


@lru_cache(maxsize=1024)
def heads_hard_rules(heading: str) -> bool:
    """Whether a heading or a label makes a hard rule of all that is under it."""
    return has_hard_rule(heading) or bool(re.search(_HARD_HEADING, heading.lower()))


def concerns_every_task(heading: str) -> bool:
    words = heading.lower()
    if re.search(_CONDUCT, words) and (
        len(re.findall(r"[a-z]+", words)) <= 3 or re.search(_ABOUT_THE_AGENT, words)
    ):
        return True
    return bool(re.search(_EVERY_TASK, words))


def heads_an_overview(heading: str) -> bool:
    return bool(re.fullmatch(_OVERVIEW, heading.lower()))


def heads_an_outline(heading: str) -> bool:
    return heading.lower() == "contents" or "table of contents" in heading.lower()


def sets_a_persona(text: str) -> bool:
    return bool(re.match(_PERSONA, text))


def heads_conventions(heading: str) -> bool:
    return bool(re.search(_CONVENTIONS, heading.lower()))


def is_caption(label: str) -> bool:
    """Whether a label such as "Incorrect:" describes the next block, and not all that follows."""
    words = label.lower().lstrip("*_✅ ")
    return words.startswith(_CAPTIONS) and re.split(r" ?[:：(（*]| [-—] ", words)[0] in _CAPTIONS


def is_habit(text: str) -> bool:
    """Whether it is advice that holds for every task, such as "Use pnpm"."""
    return bool(re.match(_HABIT, text))


def is_exception(text: str) -> bool:
    """Whether it opens as an exception to the text before it, or names what to do instead."""
    return bool(re.match(_EXCEPTION, text))


@lru_cache(maxsize=4096)
def gives_advice(text: str) -> bool:
    """Whether it gives an instruction that is weaker than a hard rule: "Prefer small functions"."""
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
