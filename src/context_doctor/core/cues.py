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
    r"|(AGENTS|CLAUDE)\.md)\b|\]\(<?#|\]:\s*<?#"
    r"|[上下前后][文面述方列]|以[上下]|如[上下]|[上下]一|其余|章节|[本此该小][节章]|本文|这里|此处|继承"
    r"|忽略|上级|外层|根目录"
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
    r"(?i)\b(this|these|current|same|our) ([\w-]+ )?(director|folder|package|module|crate|app"
    r"|service|librar|component|workspace|subtree|project|repo|code)"
    r"|(本|此|该|当前|这个)(目录|文件夹|包|模块|应用|服务|组件|项目|仓库)"
    r"|\[|(?<!\S)@\S|[/\\]|\w\.[a-z]|(?<![^\s`])\.[\w.]|\s\.(?![^\s`])"
)
_ABSOLUTE = r"\[[^\[\]\n]*+\]\(https?://[^\s()]*+\)|https?://[^\s<>()]*+|\[[ xX]\] "
_RULE = r"[-=*_ ]+"
_STANDALONE = (
    r"(?i)_*(template|preset|starter|example|sample|fixture|snapshot|vendor|skill|boilerplate"
    r"|scaffold|skeleton)s?_*"
)
_EXEMPTION = (
    r"(?i)\b(except\w*|exempt\w*|optional\w*|unless|skip\w*|waive\w*|relax\w*|any(thing|one)"
    r"|no (longer|need)|needs? no\w*|not (required|needed|necessary)|appl(y|ies)|only (for|if|when)"
    r"|stop|dropped|retired|obsolete|deprecated|legacy|archive\w*|old|polic(y|ies)|rules?)\b"
    r"|例外|除外|除非|豁免|可选|跳过|无需|不必|不再|适用|废弃|过时|规则"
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


def refers_back(section: str) -> bool:
    """Whether its heading or first line continues the text before it."""
    lines = (line for line in section[:2000].split("\n") if line.strip("-= \r"))
    return any(re.match(_BACK, line) for line, _ in zip(lines, range(2), strict=False))


def is_relative(text: str, names: Iterable[str]) -> bool:
    """Whether the text depends on its directory.

    The signs are a link, an import, a path, "this package", or one of the directory's `names`.
    """
    text = re.sub(_ABSOLUTE, "", " ".join(text.split()))
    return bool(re.search(_RELATIVE, text)) or not set(
        re.findall(r"[\w-]+", text, re.A)
    ).isdisjoint(names)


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
    return bool(re.fullmatch(_STANDALONE, folder_name))


def only_names(title: str, path: str) -> bool:
    """Whether a title says no more than a path: "API guidelines" for `shop/api/AGENTS.md`."""
    known = {*_GENERIC.split(), *re.findall(r"[^\W_]+", path.lower())}
    if path.count(os.sep) > 1:  # At the root, "Root package" would exclude the other packages.
        known |= {"package", "service", "module"}
    return known.issuperset(re.findall(r"[^\s`*_/.:-]+", title.lower()))
