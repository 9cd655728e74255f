"""Writes the line that says when to read a linked file, and what it holds."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from context_doctor.core.blocks import Block, split_blocks
from context_doctor.core.model import Language, Phrase
from context_doctor.edits.moves.content import Content
from context_doctor.edits.moves.names import plain
from context_doctor.edits.moves.signs import has_hard_rule
from context_doctor.edits.moves.staying import is_label

_HAN_LEAD_BYTES = range(0xE4, 0xEA)  # In UTF-8. A pattern for them is slow to compile.
_MOST_TERMS, _LONGEST_TERM = 8, 60
_LONGEST_QUOTE = 72  # In bytes.
_CHARACTERS_PER_TERM = 500  # A short section gets a short list.

# A heading made only of these words and `_FILLER` has the occasion of the first row that fits.
_OCCASIONS = {
    "commands scripts build running 命令 脚本 构建": Phrase(
        "Before you build, test or run the project", "构建、测试或运行项目前"
    ),
    "tests? testing 测试": Phrase("Before you write or run tests", "编写或运行测试前"),
    "structure layout map tree organization directory files folders 目录 结构 布局": Phrase(
        "To find where code lives or belongs", "查找代码或决定新文件的位置时"
    ),
    "architecture architectural design components 架构 设计": Phrase(
        "Before a change that spans components", "进行跨模块的改动前"
    ),
    "setup install installation prerequisites quickstart start getting started 安装 搭建": Phrase(
        "When you set up the project", "搭建开发环境时"
    ),
    "config configuration settings environment variables 配置 环境变量": Phrase(
        "Before you add or change a setting", "新增或修改配置前"
    ),
    "releases? releasing publishing deployment deploying 发布 发版 部署": Phrase(
        "Before you release or deploy", "发布或部署前"
    ),
    "troubleshooting debugging pitfalls gotchas issues faq 故障 排除 排障 排查 调试 问题": Phrase(
        "When something fails or behaves oddly", "遇到报错或异常行为时"
    ),
    "git commits? prs? pull requests? branching contributing 提交 分支": Phrase(
        "Before you commit or open a pull request", "提交代码或发起 PR 前"
    ),
    "style coding naming conventions formatting patterns standards 风格 命名 编码": Phrase(
        "Before you write or change code", "编写或修改代码前"
    ),
    "规范 约定": Phrase("Before you write or change code", "编写或修改代码前"),
    "references resources links further reading help 参考 文档 资料": Phrase(
        "When you need further documentation", "需要查阅更多文档时"
    ),
    "overview about introduction background stack tech 概述 概览 简介 背景 技术栈": Phrase(
        "When you need background on the project", "需要了解项目背景时"
    ),
}
_FILLER = (
    "and the of high level key main core common important essential useful quick reference guide "
    "guidelines notes overview project repo repository monorepo code codebase development workflow "
    "process modules? 项目 仓库 代码 开发 常用 常见 核心 整体 说明 指南 规范 流程 速查 与 和 及"
)
_LEADING_TERM = r"(?m)^(?:(?:[-*+]|\d+[.)]) +)?(\*\*[^*\n]+\*\*|`[^`\n]+`)"
_ITEM_NAME = r"\A *(?:[-*+]|\d+[.)]) +\[?([^\n:：\[\]`,.，。]{2,30}(?:\.md)?)(?:: |：|\]\()"
_FIRST_CELL = r"(?m)^\| *([^|\n]+)"
_FORMS = {
    "tree": Phrase("the directory tree", "目录树"),
    "commands": Phrase("the commands", "具体命令"),
    "code": Phrase("the code listings", "相关代码"),
    "table": Phrase("a reference table", "速查表"),
}


@lru_cache(maxsize=16)
def language_of(text: str) -> Language:
    prose = "".join(block.text for block in split_blocks(text) if block.kind != "code")
    han = 0 if prose.isascii() else sum(map(prose.encode().count, _HAN_LEAD_BYTES))
    return "zh" if han * 12 > len(prose) else "en"


def pointer(parts: Sequence[Content], link: str, language: Language) -> str:
    """The sentence that links to a moved section. `parts` are the section and its subsections."""
    when, terms = _occasions(parts), _terms(parts)
    forms = dict.fromkeys(_form(block) for part in parts for block in part.blocks)
    named = [_FORMS[form].say(language) for form in forms if form in _FORMS]
    # A summary such as "the commands" says more than names from the prose.
    if terms and not (named and terms[0].startswith("`") and "table" not in forms):
        holds = Phrase(f"It covers {_listed(terms).en}.", f"内容包括：{_listed(terms).zh}。")
    elif named:
        holds = Phrase(f"It has {_listed(named).en}.", f"其中列出了{_listed(named).zh}。")
    else:
        holds = _opening(parts)
    return (
        Phrase(
            f"{when.en}, read {link} (from the repo root). {holds.en}",
            f"{when.zh}，请先阅读 {link}（相对仓库根目录）。{holds.zh}",
        )
        .say(language)
        .rstrip()
    )


def _opening(parts: Sequence[Content]) -> Phrase:
    """Quote the first words of the moved text, for a section without terms to list."""
    leaving = (b for p in parts for n, b in enumerate(p.blocks) if n not in p.staying)
    first = next((b.text for b in leaving if b.kind in ("paragraph", "item", "quote")), "")
    words = re.sub(r"^(?:[-+>]|\d+[.)]) |[<>\[\]@\"“”]", "", plain(first[: _LONGEST_TERM * 8]))
    words = re.split(r"[.!?](?: |$)|[。！]", words)[0].strip(" :：")
    if len(words.encode(errors="replace")) > _LONGEST_QUOTE:
        cut = words.encode(errors="replace")[:_LONGEST_QUOTE].decode(errors="ignore")
        words = (cut.rsplit(" ", 1)[0] if cut.isascii() else cut) + "…"
    return Phrase(f'It begins "{words}".', f"开头是“{words}”。") if words else Phrase("", "")


@lru_cache(maxsize=2048)
def topic(heading: str) -> str:
    """A heading without its number, emoji and remark in brackets."""
    words = re.sub(r"^\W*(?:\d+(?:\.\d+)*[.)、]? |[一二三四五六七八九十]+、)", "", plain(heading))
    words = re.sub(r" \([^()]*\)|（[^（）]*）|[<>\[\]@]", "", words)
    return re.sub(r"^[^\w.$/\"“]+|[^\w)\"”+#/]+$", "", words)


def _occasions(parts: Sequence[Content]) -> Phrase:
    """When to read the section. A subsection on another subject adds an occasion of its own."""
    own, known = _occasion(parts[0].section.headings), _OCCASIONS.values()
    depth = len(parts[0].section.headings) + 1
    children = (p for p in parts[1:] if len(p.section.headings) == depth and not p.staying)
    large = (p for p in children if own in known and p.size >= _CHARACTERS_PER_TERM)
    others = (_occasion(part.section.headings[-1:]) for part in large)
    if other := next((other for other in others if other in known and other != own), None):
        return Phrase(
            f"{own.en}, or {other.en[0].lower()}{other.en[1:]}", f"{own.zh}，或{other.zh}"
        )
    return own


def _occasion(headings: Sequence[str]) -> Phrase:
    own = topic(headings[-1])
    # Under "Billing", a heading "Testing" is not about all tests.
    parent = topic(headings[-2]) if len(headings) > 2 else ""
    if _without(parent, _FILLER, *_OCCASIONS):
        colon = ": " if parent.isascii() else "："
        own = parent + colon + own if len(own.split()) < 3 and len(own) < 16 else own
    elif not _without(own, _FILLER, *_OCCASIONS):
        for words, occasion in _OCCASIONS.items():
            if _without(own) != _without(own, words):
                return occasion
    return Phrase(f'When a task involves "{own}"', f"任务涉及“{own}”时")


def _without(heading: str, *word_lists: str) -> str:
    """What is left of a heading without these words. `tests?` stands for both forms."""
    words, chinese = _words(word_lists)
    rest = " ".join(word for word in re.findall(r"\w+", heading.lower()) if word not in words)
    for word in () if rest.isascii() else chinese:
        rest = rest.replace(word, "")
    return rest.strip()


@cache
def _words(word_lists: tuple[str, ...]) -> tuple[set[str], list[str]]:
    """The words of the lists as a set, and the Chinese ones as a list with the longest first."""
    listed = " ".join(word_lists).split()
    words = {form for word in listed for form in (word.rstrip("?"), word.removesuffix("s?"))}
    return words, sorted((w for w in listed if not w.isascii()), key=len, reverse=True)


def _terms(parts: Sequence[Content]) -> list[str]:
    """The subheadings of what leaves; failing those, its labels, or its items' leading terms."""
    leaving = [[b for n, b in enumerate(p.blocks) if p.staying.get(n) != b.text] for p in parts]
    blocks = [block for own in leaving for block in own]
    below = [p.section for p, own in zip(parts[1:], leaving[1:], strict=True) if own]
    depth = len(parts[0].section.headings)
    labels = [block.text for block in blocks if is_label(block)]
    sources = (
        (section.headings[depth] for section in below),
        [*(section.headings[-1] for section in below), *labels],
        (term for term in _leading_terms(blocks) if term.count(" ") < 4),
        (term for block in blocks if block.kind == "item" for term in _item_name(block)),
        _identifiers(blocks),
    )
    terms = next((found for found in map(_usable, sources) if len(found) > 1), [])
    most = min(_MOST_TERMS, 2 + sum(len(block.text) for block in blocks) // _CHARACTERS_PER_TERM)
    return terms if len(terms) <= most else [*terms[:most], ""]


def _leading_terms(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if block.kind == "table":
            yield from re.findall(_FIRST_CELL, block.text)[2:]
        elif block.kind in ("item", "paragraph") and (term := re.match(_LEADING_TERM, block.text)):
            yield term[1]


def _item_name(item: Block) -> list[str]:
    """The few words before a colon, or the label of a link that opens the item."""
    return re.findall(_ITEM_NAME, item.text)


def _identifiers(blocks: Iterable[Block]) -> Iterator[str]:
    """The names in code marks, the most frequent first."""
    prose = "\n".join(block.text for block in blocks if block.kind != "code")
    names = Counter(name for name in re.findall(r"`[^`\n]+`", prose) if 5 < len(name) < 32)
    yield from (name for name, _ in names.most_common(_MOST_TERMS * 2))


def _usable(terms: Iterable[str]) -> list[str]:
    """The terms that may be quoted. A rule never is, since part of one would mislead."""
    cleaned = (t.strip() if re.fullmatch(r"`[^`]+` *", t) else topic(t) for t in terms)
    short = (t for t in cleaned if 1 < len(t) <= _LONGEST_TERM and not t.isdigit())
    return list(dict.fromkeys(term for term in short if not has_hard_rule(term)))


def _listed(terms: list[str]) -> Phrase:
    """Join the terms into a list. An empty last term becomes "and more"."""
    *first, last = terms
    if not first:
        return Phrase(last, last)
    comma = "; " if any("," in term or " and " in term for term in terms) else ", "
    space = " " * first[-1][-1].isascii()
    return Phrase(
        f"{comma.join(first)}{comma if comma == '; ' else ' '}and {last or 'more'}",
        "、".join(terms) if last else f"{'、'.join(first)}{space}等",
    )


def _form(block: Block) -> str:
    if block.kind == "code" and len(re.findall(r"[├└]─|\w/\s", block.text)) > 2:
        return "tree"
    is_shell = re.match(r" *[`~]+ *(?:bash|sh|shell|zsh|console|powershell)\b", block.text)
    return "commands" if block.kind == "code" and is_shell else block.kind
