"""Decides whether a repeated section adds nothing to a request, so that it can be removed.

A copy can go only if it is a whole top-level section, equal byte for byte to one that directly
precedes it or is in the previous file, under the same title and introduction. Neither copy may
depend on its place, and the sections around them must be about other things.
"""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from context_doctor.core.model import InstructionFile, Phrase
from context_doctor.core.sections import Section, split_sections
from context_doctor.core.tree import Tree, chain, is_within
from context_doctor.edits import cues
from context_doctor.edits.places import directory_of

_MOST_SECTIONS = 500  # Each repeat is compared with the rest of both files.
# What a folder has only if it is the root of a project.
_ROOT_FILES = (
    *("license", "licence", "copying", ".github", ".gitlab-ci", ".gitrepo", ".gitmodules"),
    *(".claude-plugin", ".codex-plugin", ".devcontainer", "copier.y", "cookiecutter."),
)
TWIN_IMPORTS = ("@AGENTS.md", "@./AGENTS.md")

PART_OF_A_SECTION = Phrase(
    "Only part of the section is repeated, and its heading or neighbours may change its meaning.",
    "只有章节的一部分重复，其标题或上下文可能改变它的含义。",
)
_NOT_ADJACENT = Phrase(
    "Other text is sent between the two copies, so this one may override it or repeat a step.",
    "两份之间还有其他内容，这一份可能是为了覆盖它，或是再次执行某个步骤。",
)
_OTHER_SURROUNDINGS = Phrase(
    "Other text comes before or between the two copies, and may qualify one of them.",
    "两份之前或之间还有其他内容，可能只对其中一份加了限定。",
)
_OTHER_SCOPE = Phrase(
    "The other copy is not in a shared instruction file for this directory or one above it.",
    "另一份不在本目录或上级目录的共享指令文件中。",
)
_CUT = Phrase(
    "A host does not send the whole file that holds the other copy.",
    "有宿主不会完整发送另一份所在的文件。",
)
_STANDALONE = Phrase(
    "Its folder may be used without the rest of the repository.",
    "它所在的目录可能脱离仓库单独使用。",
)
_FOREIGN = Phrase(
    "Its folder seems to hold test data or another project's files.",
    "它所在的目录似乎存放的是测试数据或其他项目的文件。",
)
_COUNTED = Phrase(
    "Other text counts or repeats things, so the section may be there twice on purpose.",
    "其他内容提到了数量或重复，此章节可能是有意写了两遍。",
)
_OTHER_INTRODUCTION = Phrase(
    "The two copies follow different titles or introductions.", "两份之前的标题或引言不同。"
)
_MARKUP = Phrase(
    "One of the files has HTML, template tags or front matter, which may set a condition.",
    "其中一个文件含有 HTML、模板标记或前置信息，可能限定了适用条件。",
)
_TOO_LONG = Phrase(
    f"One of the files has {_MOST_SECTIONS} headings or more.",
    f"其中一个文件的标题达到了 {_MOST_SECTIONS} 个。",
)
_OTHER_LANGUAGE = Phrase(
    "References between sections can be checked only in English and Chinese.",
    "只能检查英文和中文内容中章节之间的引用。",
)
_REFERRED_TO = Phrase(
    "Other text may depend on where this section is.", "其他内容可能依赖此章节所在的位置。"
)
_RELATIVE = Phrase(
    "It has a link, path or phrase whose meaning depends on its file.",
    "其中的链接、路径或措辞的含义取决于所在的文件。",
)


class Repeat(NamedTuple):
    file: InstructionFile
    section: Section  # Remove `file.text[section.start : section.end]`.
    original: InstructionFile  # Holds the nearest earlier copy; it may be `file`.
    original_section: Section
    obstacle: Phrase | None  # Why the copy must stay. None if it adds nothing to this request.


class _Outline(NamedTuple):
    title: Section | None  # A first-level heading that encloses all the others.
    introduction: str  # All before the first section, without the title.
    sections: tuple[Section, ...]  # The top-level ones, below any title.


def repeated_sections(files: Sequence[InstructionFile], root: str, tree: Tree) -> Iterator[Repeat]:
    """The repeats in one request. A copy can go only if every request agrees."""
    latest: dict[str, tuple[int, Section]] = {}
    for n, file in enumerate(files):
        for section in _outline(file.text).sections:
            key = section_text(file.text, section)
            if key in latest:
                at, earlier = latest[key]
                repeat = Repeat(file, section, files[at], earlier, None)
                adjacent = earlier.end == section.start if at == n else _follows(files, at, n)
                obstacle = _obstacle(repeat, root, tree) if adjacent else _NOT_ADJACENT
                yield repeat._replace(obstacle=obstacle)
            latest[key] = n, section


def _follows(files: Sequence[InstructionFile], first: int, second: int) -> bool:
    """Whether no text is sent between two files. A file that only imports its twin has none."""
    return all(files[n].text.strip() in TWIN_IMPORTS for n in range(first + 1, second))


def section_text(text: str, section: Section) -> str:
    """The section's text with LF line ends and no trailing blank lines, for comparing copies."""
    return text[section.start : section.end].replace("\r\n", "\n").rstrip("\n")


@lru_cache(maxsize=2048)
def _outline(text: str) -> _Outline:
    before, *sections = split_sections(text)
    top = [section for section in sections if len(section.headings) == 1]
    title, introduction = None, text[: before.end]
    if len(top) == 1 < len(sections) and top[0].level == 1:
        title, top = top[0], [section for section in sections if len(section.headings) == 2]
        introduction += text[title.body : title.own_end]
    return _Outline(title, introduction.replace("\r\n", "\n").strip("\n"), tuple(top))


def _obstacle(repeat: Repeat, root: str, tree: Tree) -> Phrase | None:
    file, section, original, earlier, _ = repeat
    if max(len(split_sections(f.text)) for f in (file, original)) > _MOST_SECTIONS:
        return _TOO_LONG
    folders = os.path.relpath(os.path.dirname(file.path), root).split(os.sep)
    if is_within(file.path, root) and any(map(cues.holds_foreign_files, folders)):
        return _FOREIGN
    if file is not original and (obstacle := _between_files(repeat, root, tree)):
        return obstacle
    if cues.has_markup(file.text) or cues.has_markup(original.text):
        return _MARKUP
    if cues.is_other_language(file.text) or cues.is_other_language(original.text):
        return _OTHER_LANGUAGE
    if not (_is_independent(file.text, section) and _is_independent(original.text, earlier)):
        return _REFERRED_TO
    if file is original:
        rest = file.text[: earlier.start] + file.text[section.end :]
        return _COUNTED if cues.counts(rest) else None
    if _is_named(file.text, section):
        return _REFERRED_TO
    if section in _repeated_beginning(file.text, original.text):
        return None if _can_go_together(file.text, original.text) else _REFERRED_TO
    if _title(file, root) and section != _outline(file.text).sections[0]:
        return _REFERRED_TO  # Such a title may name a task, whose steps are the sections.
    return _OTHER_SURROUNDINGS if _may_be_qualified(repeat) else None


def _may_be_qualified(repeat: Repeat) -> bool:
    """Whether a section sent before this copy may restrict or override one of the two copies."""
    file, section, original, earlier, _ = repeat
    before = [(original.text, s) for s in _outline(original.text).sections if s != earlier]
    before += [(file.text, s) for s in _outline(file.text).sections if s.start < section.start]
    own = section_text(file.text, section)
    folder = os.path.basename(directory_of(file.path) or "")
    between = [(text, s) for text, s in before if text is file.text or s.start > earlier.start]
    for text, copy in ((file.text, section), (original.text, earlier)):
        leading = (s for s in split_sections(text)[1:] if s.own_end == copy.start)
        if any(cues.ends_with_an_aside(text[s.start : s.own_end]) for s in leading):
            return True
    if any(cues.may_override(section_text(text, other), own) for text, other in between):
        return True
    return any(
        other.headings[-1].lower() == section.headings[-1].lower()
        or cues.may_exempt(section_text(text, other))
        or (text is original.text and cues.singles_out(section_text(text, other), folder))
        or cues.share_a_subject(own, section_text(text, other))
        for text, other in before
    )


@lru_cache(maxsize=256)
def _repeated_beginning(text: str, original: str) -> tuple[Section, ...]:
    """The first sections of `text` if they are all those of `original`, else none."""
    wanted = [section_text(original, section) for section in _outline(original).sections]
    first = _outline(text).sections[: len(wanted)]
    return first if [section_text(text, section) for section in first] == wanted else ()


@lru_cache(maxsize=256)
def _can_go_together(text: str, original: str) -> bool:
    """Whether every section of the repeated beginning can go. They go together or not at all."""
    beginning = _repeated_beginning(text, original)
    return all(_is_independent(text, s) and not _is_named(text, s) for s in beginning)


def _between_files(repeat: Repeat, root: str, tree: Tree) -> Phrase | None:
    file, original = repeat.file, repeat.original
    inner, outer = directory_of(file.path), directory_of(original.path)
    if not (
        inner and outer and original.scope == "project" and is_within(original.real_path, root)
    ):
        return _OTHER_SCOPE
    if not is_within(inner, outer) or file.real_path == original.real_path:
        return _OTHER_SCOPE
    if original.sent.removeprefix("\ufeff").strip() != original.text.strip():
        return _MARKUP if cues.has_markup(original.text) else _CUT
    if any(_may_ship_alone(step, tree) for step in chain(outer, inner)[1:]):
        return _STANDALONE
    own, other = _outline(file.text), _outline(original.text)
    if own.introduction != other.introduction or _title(file, root) != _title(original, root):
        return _OTHER_INTRODUCTION
    beginning = _repeated_beginning(file.text, original.text)
    repeated = beginning if repeat.section in beginning else (repeat.section,)
    body = file.text[repeated[0].start : repeated[-1].end]
    said = f"{_title(file, root)}\n{own.introduction}\n{body}"
    names = tree.entries(inner) if inner != outer else ()
    return _RELATIVE if cues.is_relative(said, names) else None


def _may_ship_alone(folder: str, tree: Tree) -> bool:
    """Whether the folder may be used on its own: by its name, or by a file in it."""
    return cues.is_standalone(os.path.basename(folder)) or any(
        name.lower().startswith(_ROOT_FILES) for name in tree.entries(folder)
    )


def _title(file: InstructionFile, root: str) -> str:
    """The file's title. Empty if it only repeats the path, which the model is told anyway."""
    title = _outline(file.text).title
    place = os.path.relpath(file.path, os.path.dirname(root))
    return "" if not title or cues.only_names(title.headings[0], place) else title.headings[0]


def _is_independent(text: str, section: Section) -> bool:
    """Whether the file reads the same wherever this section is."""
    outline = _outline(text)
    title = outline.title
    before = text[title.body if title else 0 : section.start].rstrip()
    after = text[section.end :]
    return not (
        cues.refers_to_position(text[: title.start] + text[title.body :] if title else text)
        or _is_procedure(text)
        or cues.leads_on(before)
        or cues.refers_back(text[section.start : section.end])
        or cues.refers_back(after)
        or not text[section.body : section.end].strip()
    )


@lru_cache(maxsize=2048)
def _is_procedure(text: str) -> bool:
    outline = _outline(text)
    headings = (section.headings[-1] for section in (outline.title, *outline.sections) if section)
    runs = [name for name, _ in groupby(s.headings for s in outline.sections)]
    returns = len(set(runs)) < len(runs)  # A heading comes again after others, as a step may.
    if outline.title and cues.names_a_task(outline.title.headings[0]):
        return True
    return returns or any(map(cues.sets_order, (outline.introduction, *headings)))


def _is_named(text: str, section: Section) -> bool:
    """Whether the rest of its file mentions one of its headings."""
    rest = text[: section.start] + text[section.end :]
    inside = (s for s in split_sections(text)[1:] if section.start <= s.start < section.end)
    return any(s.headings[-1] in rest for s in inside)
