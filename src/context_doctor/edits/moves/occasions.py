"""Says when to read a moved section, by its headings."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from context_doctor.core.model import Phrase
from context_doctor.edits.moves.content import Content
from context_doctor.edits.moves.names import topic

_LARGE_SUBSECTION = 400  # In characters.
_LONGEST_QUOTE = 24  # In bytes. The heading stands just above, so a long one is not repeated.
_THIS_TOPIC = Phrase("When a task involves this topic", "任务涉及本节内容时")

# A heading made only of these words and `_FILLER` has the occasion of the first row that fits.
_OCCASIONS = {
    "commands scripts build building running lint 命令 脚本 构建": Phrase(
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
    "workflow 规范 约定": Phrase("Before you write or change code", "编写或修改代码前"),
    "references resources links further reading help 参考 文档 资料": Phrase(
        "When you need further documentation", "需要查阅更多文档时"
    ),
    "changelog 变更记录 变更日志 更新日志": Phrase(
        "To learn what changed and when", "需要了解变更历史时"
    ),
    "overview about introduction background stack tech 概述 概览 简介 背景 技术栈": Phrase(
        "When you need background on the project", "需要了解项目背景时"
    ),
}
_FILLER = (
    "and the of high level key main core common important essential useful quick reference guide "
    "guidelines notes overview project repo repository monorepo code codebase development workflow "
    "process modules? instructions strategy operations? additional external "
    "项目 仓库 代码 开发 常用 常见 核心 整体 说明 指南 规范 流程 速查 与 和 及"
)


def occasions(parts: Sequence[Content]) -> Phrase:
    """When to read the section. A subsection on another subject adds an occasion of its own."""
    own, known = _occasion(parts[0].section.headings), _OCCASIONS.values()
    sizes = leaving_by_subsection(parts) if own in known else {}
    large = (_occasion((heading,)) for heading, size in sizes.items() if size >= _LARGE_SUBSECTION)
    others = [other for other in dict.fromkeys(large) if other in known and other != own]
    return Phrase(
        ", or ".join([own.en, *(other.en[0].lower() + other.en[1:] for other in others)]),
        "，或".join(phrase.zh for phrase in (own, *others)),
    )


def leaving_by_subsection(parts: Sequence[Content]) -> dict[str, int]:
    """The characters that leave each direct subsection, with all below it, by its heading."""
    sizes, depth = Counter[str](), len(parts[0].section.headings)
    for part in parts[1:]:
        sizes[part.section.headings[depth]] += part.size - sum(map(len, part.staying.values()))
    return +sizes


def is_miscellany(parts: Sequence[Content]) -> bool:
    """Whether the subsections are for so many occasions that one pointer cannot name them."""
    depth = len(parts[0].section.headings) + 1
    children = (p.section.headings for p in parts[1:] if len(p.section.headings) == depth)
    others = {_occasion(path[-1:]) for path in children} - {_occasion(parts[0].section.headings)}
    return len(others.intersection(_OCCASIONS.values())) > 1


@lru_cache(maxsize=1024)
def _occasion(headings: tuple[str, ...]) -> Phrase:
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
    if not own or len(own.encode(errors="replace")) > _LONGEST_QUOTE:
        return _THIS_TOPIC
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
