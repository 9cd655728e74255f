"""Signs, in English and Chinese, that a text depends on where it is. A false alarm is harmless."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache

_POSITION = (
    r"(?i)\b(above|below|previous\w*|preced\w+|earlier|later|former|latter|aforementioned|onwards?"
    r"|following|follows|remaining|remainder|the rest|(sub)?sections?|headings?|chapters?|here\w*"
    r"|beneath|underneath|subsequent\w*|next(?!\.js)|from now|(this|that) (point|line)"
    r"|(last|first|second|third) (one|two|three|part|block|rule|list|item)s?"
    r"|(this|these) (file|document|page|guide|instruction|rule|guideline)s?"
    r"|(root|parent|top-level) (file|rule|instruction|guid)\w*|inherit\w*|overrid\w+|supersed\w+"
    r"|ignore|disregard|forget|outer|instead of the|stand-?alone|self-contained"
    r"|(what(ever)?|that) (comes|came)|one more|read(ing)? on|higher up|further (up|down)|so far"
    r"|clean slate|(is|are) void|opposite|(both|either) (topics?|parts?|of (these|them))"
    r"|only what|nothing else|mirrored|own repo\w*"
    r"|(AGENTS|CLAUDE)\.md)\b|\]\(<?#|\]:\s*<?#"
    r"|[上下前后][文面述方列]|以[上下]|如[上下]|[上下]一|其余|章节|[本此该小][节章]|本文|这里|此处|继承"
    r"|忽略|上级|外层|根目录|父级|父目录|上层|作废|接下来|为准"
)
_FORWARD = (
    r"(?i)\b(below|follow(ing|s)|onwards?|next|from (now|here)|the rest)\b"
    r"|以下|如下|[下后][文面述列]"
)
_MARKUP = r"<(?!https?://)[/!?]?[^\W\d]|<!--|\{[{%]|(?m:^ *(:::|!!!|<{7}))|\A\s*(---|\+\+\+)"
_ORDER = (
    r"(?i)^\W*(\d|[a-z][.)]|[ivx]+[.)]|[一二三四五六七八九十]+[、.])"
    r"|\b(order|sequence|steps?|phases?|stages?|procedure|checklist|first|then|next|finally|again"
    r"|twice|options?|alternatives?)\b|第.{1,3}步|步骤|顺序|依次|阶段|流程|首先|然后|最后"
)
_TASK = r"(?i)releas|deploy|workflow|process|runbook|how to|upgrad|migrat|install|set ?up|发布|部署"
_BACK = (
    r"(?i)[\W\d]*((this|that|these|those|it|they|such|then|also|and|or|but|however|otherwise|else"
    r"|instead|except\w*|unless|so|therefore|if (so|not|it|that|this)|in that case|after\w*|same"
    r"|the same|examples?|caveats?|notes?|why|rationale)\b"
    r"|这|那|它|该|此|其中|否则|但|不过|然后|之后|另外|例如|例外|除非|因此|所以|同样|示例|注意)"
)
_RELATIVE = (
    r"(?i)\b(this|these|current)\b|\bthe (package|module|crate|folder|directory) (is|has)\b"
    r"|\b(same|our) ([\w-]+ )?(director|folder|package|module|crate|app"
    r"|service|librar|component|workspace|subtree|project|repo|code)"
    r"|(?<![版脚文基成副样根])本(?!地)|(?<![因如彼])此|(?<!应)该|当前|这"
    r"|\[|(?<!\S)@\S|[/\\]|\w\.[a-z]|(?<![^\s`])\.[\w.]|\s\.(?![^\s`])"
)
_ABSOLUTE = r"\[[^\[\]\n]*+\]\(https?://[^\s()]*+\)|https?://[^\s<>()]*+|\[[ xX]\] "
_RULE = r"[-=*_ ]+"
_STANDALONE = (
    r"(?i)(?<![a-z])(template|preset|starter|example|sample|skill|boilerplate|scaffold|skeleton"
    r"|blueprint)s?(?![a-z])|\{\{|模板|示例"
)
_FOREIGN = r"(?i)_*(fixtures?|snapshots?|test[-_]?data|goldens?|vendor(ed)?|third[-_]?party)_*"
_COUNTING = (
    r"(?i)\b((two|three|four|five)(?![ -]spaces?)|both|second|once is"
    r"|[2-9] (parts|times)|rep(eat|etit)\w*|duplicat\w*"
    r"|deliberate\w*|intentional\w*|on purpose|emphasi\w*)\b|[两三四五][个次遍部]|重复|故意|有意"
)
_CONTRAST = r"(?i)\b(prefer\w*|instead|rather|unlike|however|differ\w*)\b|改用|而[非不]|优先|不同"
_NEGATION = (
    r"(?i)\b(no|not|none|never|nothing|own|avoid|forbidden|deprecated|obsolete|retired|old|legacy"
    r"|optional)\b|n['’]t\b|不|禁止|废弃"
)
_EXEMPTION = (
    r"(?i)\b(except\w*|exempt\w*|optional\w*|unless|skip\w*|waive\w*|relax\w*|any(thing|one)"
    r"|no (longer|need)|needs? no\w*|not (required|needed|necessary)|appl(y|ies)|only (for|if|when)"
    r"|stop|dropped|retired|obsolete|deprecated|legacy|archive\w*|old|polic(y|ies)|rules?"
    r"|bind(s|ing)|valid for|enforced|draft)\b|^\W*(scope|audience|applicability|适用范围)\b"
    r"|例外|除外|除非|豁免|可选|跳过|无需|不必|不再|适用|废弃|过时|规则|仅限"
)
_COMMON = (
    "the and for with its you your our are not but any all each every from that this into when "
    "before after never always must should can has have one only use run keep"
)
_GENERIC = (
    "agent agents md instructions guidelines guide rules conventions for the project repository "
    "repo root monorepo 项目 说明 指南 规范 项目说明 项目指南 项目规范"
)


@lru_cache(maxsize=256)
def refers_to_position(text: str) -> bool:
    """Whether it has words such as "the rules below" or "this file", or a link to an anchor."""
    return bool(re.search(_POSITION, " ".join(text.split())))


def refers_forward(text: str) -> bool:
    return bool(re.search(_FORWARD, text))


@lru_cache(maxsize=256)
def has_markup(text: str) -> bool:
    """Whether it has HTML, a comment, a template tag or front matter, which can span sections."""
    return bool(re.search(_MARKUP, re.sub(r"`[^`\n]++`", "", text)))


def sets_order(text: str) -> bool:
    """Whether a heading or an introduction presents the sections as steps or choices."""
    return bool(re.search(_ORDER, text))


def names_a_task(title: str) -> bool:
    """Whether the title names a task, so that the sections under it may be steps."""
    return bool(re.search(_TASK, title))


@lru_cache(maxsize=256)
def is_other_language(text: str) -> bool:
    """Whether it has letters that neither English nor Chinese uses. Its cues would be missed."""
    return bool(re.search(r"[^\W\d_A-Za-z\u4e00-\u9fff]", text))


def leads_on(text: str) -> bool:
    """Whether its last line introduces what comes next: a heading, a label or an open sentence."""
    *_, above, last = ["", *(line.strip() for line in text.split("\n"))]
    if re.fullmatch(_RULE, last) and not above:  # A dividing line: judge what it follows.
        last = text.rstrip("-=*_ \r\n").rpartition("\n")[2].strip()
    if not last or last.startswith(("```", "~~~", "|")):
        return False
    if last.startswith("#") or last.rstrip("*_").endswith((":", "：", "...", "…")):
        return True
    if re.fullmatch(_RULE, last):  # The underline of a heading.
        return True
    return not (last.endswith((".", "。", "!", "！")) or re.match(r"([-*+]|\d+[.)]) ", last))


def ends_with_an_aside(section: str) -> bool:
    """Whether one short sentence stands alone after its content. It may introduce what follows."""
    blocks = re.split(r"\n\s*\n", section.strip())
    return len(blocks) > 2 and bool(re.fullmatch(r"[^\W\d][^\n`]{0,79}", blocks[-1]))


def refers_back(section: str) -> bool:
    """Whether its heading or first line continues the text before it."""
    lines = (line for line in section[:2000].split("\n") if line.strip("-= \r"))
    return any(re.match(_BACK, line) for line, _ in zip(lines, range(2), strict=False))


def is_relative(text: str, names: Iterable[str]) -> bool:
    """Whether the text depends on its directory.

    The signs are a link, an import, a path, "this package", or one of the directory's `names`.
    """
    text = re.sub(_ABSOLUTE, "", " ".join(text.split()))
    words = set(re.findall(r"[\w-]+", text, re.ASCII))
    spoken = (name.partition(".")[0] if name[:2].isupper() else name for name in names)  # README.
    is_named = any(name in (words if name.isascii() else text) for name in spoken)
    return is_named or bool(re.search(_RELATIVE, text))


def counts(text: str) -> bool:
    """Whether it counts or speaks of repeating, as in "the two results"."""
    return bool(re.search(_COUNTING, text))


def may_override(text: str, rule: str) -> bool:
    """Whether it sets one way against another, and has a significant word of `rule`."""
    return bool(re.search(_CONTRAST, text) and _stems(text) & _stems(rule))


def singles_out(section: str, folder: str) -> bool:
    """Whether a section is about that folder, or denies something of it."""
    heading, *sentences = re.split(r"\n|[.;] |[。；]", section.lower())
    name = rf"(?<![a-z0-9_-]){re.escape(folder.lower())}(?![a-z0-9_-])"
    named = [part for part in (heading, *sentences) if folder.lower() in part]
    return any(re.search(name, s) and (s is heading or re.search(_NEGATION, s)) for s in named)


def may_exempt(text: str) -> bool:
    """Whether it may make an exception to other rules, or say when they apply."""
    return bool(re.search(_EXEMPTION, text))


def share_a_subject(one: str, other: str) -> bool:
    """Whether they have two significant words in common."""
    return len(_stems(one) & _stems(other)) >= 2


@lru_cache(maxsize=1024)
def _stems(text: str) -> set[str]:
    words = set(re.findall(r"[a-z]{3,}", text.lower())).difference(_COMMON.split())
    pairs = re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)  # Chinese has no spaces.
    return {*(word.removesuffix("s")[:5] for word in words), *pairs}


def is_standalone(folder_name: str) -> bool:
    """Whether the name suggests a folder, such as a template, that is used outside the project."""
    return bool(re.search(_STANDALONE, folder_name))


def holds_foreign_files(folder_name: str) -> bool:
    """Whether it is for test data or other projects' files, which must stay as they are."""
    return bool(re.fullmatch(_FOREIGN, folder_name))


def only_names(title: str, path: str) -> bool:
    """Whether a title says no more than a path: "API guidelines" for `shop/api/AGENTS.md`."""
    if re.search(_NEGATION, title):  # "Deprecated rules" says more than `deprecated/` does.
        return False
    known = {*_GENERIC.split(), *re.findall(r"[^\W_]+", path.lower())}
    if path.count(os.sep) > 1:  # At the root, "Root package" would exclude the other packages.
        known |= {"package", "service", "module"}
    return known.issuperset(re.findall(r"[^\s`*_/.:-]+", title.lower()))
