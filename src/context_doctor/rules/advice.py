"""Replaces findings about repeated text with an edit, where one is proved to lose nothing."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count, islice

from msgspec.structs import replace

from context_doctor.core.blocks import split_blocks
from context_doctor.core.errors import InputError
from context_doctor.core.model import Context, Finding, InstructionFile, LineEdit, Phrase
from context_doctor.core.sections import Section
from context_doctor.core.tree import Tree, is_within, kind_of
from context_doctor.edits import cues
from context_doctor.edits.repeats import Repeat, repeated_sections
from context_doctor.rules.copies import REPEATS
from context_doctor.rules.line_edits import edited_texts, line_ranges, removals
from context_doctor.rules.passages import current_files
from context_doctor.rules.paths import git_holds, git_ignores
from context_doctor.rules.proof import Forecast, Reader, loses_nothing
from context_doctor.rules.wording import place, shown

_MOST_FILES = 8  # Each takes a prediction of every request that holds it.
_NO_SAVING = Phrase(
    " The request does not shrink, because text that the budget cut is sent again.",
    "请求不会变小，因为原先被预算截去的内容会重新发送。",
)


def with_edits(
    findings: list[Finding],
    context: Context,
    tree: Tree,
    open_forecast: Callable[[Context], Forecast],
) -> list[Finding]:
    """Attach a proven edit to each finding about repeated text. The others keep their wording."""
    reported = {f.path for f in findings if f.rule in REPEATS}
    by_file: dict[str, list[Repeat]] = {}
    for repeat in repeated_sections(current_files(context), context.root, tree):
        if repeat.file.path in reported and _may_edit(repeat, context.root):
            by_file.setdefault(repeat.file.path, []).append(repeat)
    if not by_file:
        return findings
    forecast = open_forecast(context)
    for repeats in islice(by_file.values(), _MOST_FILES):
        # A config that a host cannot read, or a file that has just changed, leaves no proof.
        with suppress(InputError, OSError):
            findings = _with_edit(findings, repeats, context.root, tree, forecast)
    return findings


def _with_edit(
    findings: list[Finding], repeats: list[Repeat], root: str, tree: Tree, forecast: Forecast
) -> list[Finding]:
    file = repeats[0].file
    # The copy that stays must be one that every clone has.
    others = {repeat.original.real_path for repeat in repeats} - {file.real_path}
    if not all(is_within(path, root) and git_holds(tree, path, root) for path in others):
        return findings
    readers = forecast.readers(file.path)
    # A session may hold an older text of the file, whose lines are not those on disk.
    if not any(file.text == sent.text for r in readers for sent in r.context.instructions.files):
        return findings
    for edits, text in _proposals(repeats, readers, root, tree):
        texts = edited_texts(tree, edits)
        if loses_nothing(forecast, readers, texts):
            return _replaced(findings, edits, text, forecast.saving(texts))
    return findings


def _may_edit(repeat: Repeat, root: str) -> bool:
    file = repeat.file
    return (
        (repeat.obstacle is None or _can_move(repeat))
        and file.path == file.real_path
        and is_within(file.path, root)
    )


def _can_move(repeat: Repeat) -> bool:
    """Whether a section that two files of one directory share reads the same in a third file."""
    file, section, original = repeat.file, repeat.section, repeat.original
    if file is original or os.path.dirname(file.path) != os.path.dirname(original.path):
        return False
    own = file.text[section.start : section.end]
    return (
        file.scope == original.scope == "project"
        and own.count("](") == own.count("](http")  # A relative link would break.
        and _stands_apart(file.text, section)
        and _stands_apart(original.text, repeat.original_section)
    )


def _stands_apart(text: str, section: Section) -> bool:
    """Whether no title, tag or neighbouring sentence qualifies the section.

    Comments are ignored.
    """
    before = [b for b in split_blocks(text) if b.start < section.start and b.kind != "html"]
    last = before[-1].text if before else ""
    return (
        len(section.headings) == 1
        and not cues.has_markup(re.sub(r"<!--[^>]*+>", "", text[: section.start]))
        and not any(block.kind != "heading" and not block.headings for block in before)
        and not (cues.leads_on(last) or cues.refers_forward(last))
        and not (cues.sets_order(section.headings[0]) or cues.refers_back(section.headings[0]))
        and not cues.refers_back(text[section.end :])
    )


def _proposals(
    repeats: list[Repeat], readers: Sequence[Reader], root: str, tree: Tree
) -> Iterator[tuple[tuple[LineEdit, ...], Phrase]]:
    """The edits to try on one file, the simpler one first."""
    file = repeats[0].file
    if removable := _removable_everywhere(repeats, readers, root, tree):
        spans = (range(r.section.start, r.section.end) for r in removable)
        edits = removals(file.path, file.text, spans, None)
        where, lines = _originals(removable, root), line_ranges(edits)
        yield (
            edits,
            Phrase(
                f"Lines {lines} repeat {where} word for word. Remove them: every host that reads "
                "them also gets the other copy.",
                f"第 {lines} 行与 {where} 一字不差。请删除：读取这些行的每个宿主也都会收到另一份。",
            ),
        )
    movable = [repeat for repeat in repeats if _can_move(repeat)]
    sole = next((r for r in readers if movable and not _gets(r, movable[0].original)), None)
    if sole and sole.own_folder:
        target = _unused_name(tree, os.path.join(os.path.dirname(file.path), sole.own_folder))
        if git_ignores(tree, target, root) or git_ignores(tree, file.path, root):
            return  # The text would leave the repository, or a private file.
        edits = removals(file.path, file.text, map(_without_closing_html, movable), target)
        where, lines, to = _originals(movable, root), line_ranges(edits), shown(target, root)
        yield (
            edits,
            Phrase(
                f"Lines {lines} repeat {where} word for word, but {sole.title} reads only this "
                f"copy. Unless other text qualifies them, move them to {to}, which no other host "
                "reads, and commit that file.",
                f"第 {lines} 行与 {where} 一字不差，但 {sole.title} 只读取这一份。"
                f"若没有其他内容限定它们，请把它们移到其他宿主不会读取的 {to}，并提交该文件。",
            ),
        )


def _removable_everywhere(
    repeats: list[Repeat], readers: Sequence[Reader], root: str, tree: Tree
) -> list[Repeat]:
    """Whether the section is redundant in every request that has it. `fix` uses the same test."""
    path = repeats[0].file.path
    lines = {repeat.section.line for repeat in repeats if repeat.obstacle is None}
    for files in {reader.context.instructions.files for reader in readers} if lines else ():
        found = repeated_sections(files, root, tree)
        lines &= {r.section.line for r in found if r.file.real_path == path and not r.obstacle}
    return [repeat for repeat in repeats if repeat.section.line in lines]


def _gets(reader: Reader, file: InstructionFile) -> bool:
    return any(sent.real_path == file.real_path for sent in reader.context.instructions.files)


def _originals(repeats: list[Repeat], root: str) -> str:
    firsts = {r.original.path: r.original_section.line for r in reversed(repeats)}
    return ", ".join(place(path, line, root) for path, line in sorted(firsts.items()))


def _without_closing_html(repeat: Repeat) -> range:
    """The section's span without trailing comments, which may close a region opened earlier."""
    section = repeat.section
    blocks = (b for b in split_blocks(repeat.file.text) if section.start <= b.start < section.end)
    return range(section.start, max(block.end for block in blocks if block.kind != "html"))


def _unused_name(tree: Tree, folder: str) -> str:
    paths = (os.path.join(folder, f"shared-{n}.md" if n > 1 else "shared.md") for n in count(1))
    return os.path.normpath(next(p for p in paths if not (kind_of(tree, p) or tree.is_link(p))))


def _replaced(
    findings: list[Finding], edits: tuple[LineEdit, ...], text: Phrase, saving: int
) -> list[Finding]:
    """One finding for the edit, in place of those about the paragraphs that it takes away."""

    def is_covered(finding: Finding) -> bool:
        if finding.path != edits[0].path or finding.rule not in REPEATS:
            return False
        line = finding.line or 1
        edit = edits[max(0, bisect_right(edits, line, key=lambda edit: edit.line) - 1)]
        return finding.rule == "twin-files" or edit.line <= line < edit.line + edit.line_count

    if not (first := next(filter(is_covered, findings), None)):
        return findings  # The project has turned them off.
    if saving <= 0:
        text = Phrase(text.en + _NO_SAVING.en, text.zh + _NO_SAVING.zh)
    advice = replace(first, text=text, line=edits[0].line, saves_tokens=max(0, saving), edits=edits)
    return [advice, *(finding for finding in findings if not is_covered(finding))]
