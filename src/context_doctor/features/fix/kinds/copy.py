"""Removes a repeated section, if it adds nothing to any request that has it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from context_doctor.core.model import Context, InstructionFile, Phrase
from context_doctor.core.sections import Section, split_sections
from context_doctor.core.tree import is_within
from context_doctor.edits.places import IMPORTED, directory_of, is_rule
from context_doctor.edits.repeats import (
    PART_OF_A_SECTION,
    Repeat,
    repeated_sections,
    section_text,
)
from context_doctor.features.fix.edit import Edit, EditKind, Refusal
from context_doctor.features.fix.project import BOM
from context_doctor.features.fix.survey import Survey, cut_files
from context_doctor.hosts import HOSTS
from context_doctor.rules.ignores import in_instructions
from context_doctor.rules.passages import identical_copies
from context_doctor.rules.twins import twins

_RULE = "duplicate-paragraph"
_REMOVED = Phrase("repeated section removed", "删除了重复的章节")
_NOT_STAGED = Phrase(
    "The other copy is not in git, so a fresh clone would have neither.",
    "另一份不在 git 中，新的克隆将两份都没有。",
)
_LINKED_TO = Phrase("Another file may link to this section.", "其他文件可能引用了此章节。")
_OTHER_READER = Phrase(
    "A link gives this file to another tool, which may not get the other copy.",
    "有链接把此文件提供给其他工具，而该工具不一定能收到另一份。",
)
_NAMED = Phrase(
    "Another file names this one, and may read it without the other copy.",
    "有其他文件提到此文件，可能会单独读取它，而收不到另一份。",
)
_MERGES = Phrase(
    "The text around it would join into one section.", "删除后，前后的内容会合并成一个章节。"
)
_TWINS = Phrase(
    "Merging it with its twin would give one host the lines written for another.",
    "与其孪生文件合并，会把写给一个宿主的内容交给另一个宿主。",
)
_LOSES_TEXT = Phrase("A request would lose text.", "某个请求会丢失内容。")
_GROWS = Phrase(
    "A host would then send a file that it skips now.", "删除后，宿主会发送目前被跳过的文件。"
)

Files = tuple[InstructionFile, ...]
Repeats = dict[tuple[str, int], Repeat]  # By the path as the host found it, and the line.


def _propose(survey: Survey) -> Iterator[Edit | Refusal]:
    @cache
    def repeats_in(files: Files) -> Repeats:
        found = repeated_sections(files, survey.root, survey.local.tree)
        return {(repeat.file.path, repeat.section.line): repeat for repeat in found}

    requests = dict.fromkeys(survey.at(p).instructions.files for p in survey.places if p.local)
    candidates: dict[str, dict[Section, Repeat]] = defaultdict(dict)
    for files in requests:
        for repeat in repeats_in(files).values():
            candidates[repeat.file.real_path].setdefault(repeat.section, repeat)
    for path, repeats in candidates.items():
        reasons = {
            section: _obstacle_in_project(survey, repeat) for section, repeat in repeats.items()
        }
        for place in survey.readers(path) if None in reasons.values() else ():
            files = survey.at(place).instructions.files
            for name in (file.path for file in files if file.real_path == path):
                for section in repeats:
                    there = repeats_in(files).get((name, section.line))
                    reasons[section] = reasons[section] or _obstacle_on(survey, place.host, there)
        # What repeats another file goes as a whole, or not at all.
        shared = [s for s, repeat in repeats.items() if repeat.original is not repeat.file]
        run = [section for section in shared if not repeats[section].obstacle]
        if kept := next(filter(None, map(reasons.get, run)), None):
            reasons |= {section: reasons[section] or kept for section in run}
        for section, reason in reasons.items():
            if reason and not _is_ignored(repeats[section].file.text, section.line):
                yield Refusal(path, section.line, reason)
        if spare := [section for section, reason in reasons.items() if not reason]:
            yield _removal(survey, path, sorted(spare, key=lambda section: section.start))
    answered = {
        (path, line)
        for path, repeats in candidates.items()
        for section, repeat in repeats.items()
        for line in _lines(repeat.file.text, section)
    }
    for files in requests:
        others = _other_repeats(files)
        yield from (r for r in others if r.reason is _TWINS or (r.path, r.line) not in answered)


def _lines(text: str, section: Section) -> range:
    return range(section.line, section.line + text.count("\n", section.start, section.end - 1) + 1)


def _obstacle_in_project(survey: Survey, repeat: Repeat) -> Phrase | None:
    file, section = repeat.file, repeat.section
    if not _is_instruction_file(file.real_path):
        return IMPORTED
    if repeat.obstacle:
        return repeat.obstacle
    if isinstance(text := survey.editable_text(file.real_path), Phrase):
        return text
    if repeat.original is file:
        return None
    links = (link for link, real in survey.project.links.items() if is_within(file.real_path, real))
    if not all(map(_is_instruction_file, links)):
        return _OTHER_READER
    headings = (s for s in split_sections(file.text)[1:] if section.start <= s.start < section.end)
    anchors = (r"\W*".join(re.findall(r"\w+", s.headings[-1].lower())) for s in headings)
    linked = any(re.search(anchor, survey.project.references) for anchor in anchors)
    if linked:
        return _LINKED_TO
    return _NAMED if survey.project.is_named(file.real_path) else None


def _obstacle_on(survey: Survey, host: str, repeat: Repeat | None) -> Phrase | None:
    if repeat is None:
        title = HOSTS[host].title
        return Phrase(
            f"{title} does not always get the other copy, here or in a fresh clone.",
            f"{title} 在本机或新的克隆中不一定能收到另一份。",
        )
    if repeat.obstacle or repeat.original is repeat.file:
        return repeat.obstacle
    staged = survey.project.staged_text(repeat.original.real_path)
    return None if section_text(repeat.file.text, repeat.section) in staged else _NOT_STAGED


def _is_instruction_file(path: str) -> bool:
    return bool(directory_of(path)) or is_rule(path)


def _removal(survey: Survey, path: str, spare: Sequence[Section]) -> Edit | Refusal:
    marked = survey.editable_text(path)
    assert isinstance(marked, str)
    old = marked.removeprefix(BOM)
    starts, ends = [0, *(s.end for s in spare)], [*(s.start for s in spare), len(old)]
    kept = [range(start, end) for start, end in zip(starts, ends, strict=True)]
    new = "".join(old[part.start : part.stop] for part in kept)
    others = (s for s in split_sections(old)[1:] if any(s.start in part for part in kept))
    if [s.headings for s in others] != [s.headings for s in split_sections(new)[1:]]:
        return Refusal(path, spare[0].line, _MERGES)
    while not kept[-1] and new.endswith(("\n\n", "\n\r\n")):  # Leave no blank line at the end.
        new = new[:-1].removesuffix("\r")
    return Edit(path, spare[0].line, {path: BOM * marked.startswith(BOM) + new}, _REMOVED)


def _other_repeats(files: Files) -> Iterator[Refusal]:
    """Twin files and repeated paragraphs, which are never edited."""
    near_twins = twins(files)
    for file in near_twins:
        if not _is_ignored(file.text, 1, "twin-files"):
            yield Refusal(file.path, 1, _TWINS)
    for _, *copies in identical_copies(files):
        for file, block in copies:
            if file not in near_twins and not _is_ignored(file.text, block.line):
                reason = PART_OF_A_SECTION if _is_instruction_file(file.real_path) else IMPORTED
                yield Refusal(file.real_path, block.line, reason)


def _is_ignored(text: str, line: int, rule: str = _RULE) -> bool:
    return any(ignore.rule == rule and line in ignore.covers for ignore in in_instructions(text))


def _helps(_edit: Edit, before: Context, after: Context) -> bool:
    return after.tokens < before.tokens or bool(cut_files(before))


def _harm(before: Context, after: Context) -> Phrase | None:
    old, new = ({f.path: f.sent for f in c.instructions.files} for c in (before, after))
    sent = "\n".join(new.values()).replace("\r\n", "\n")
    for text in (text.removeprefix(BOM) for path, text in old.items() if new.get(path) != text):
        parts = (text[s.start : s.own_end].replace("\r\n", "\n") for s in split_sections(text))
        if not all(part.strip().rstrip("\ufffd") in sent for part in parts):
            return _LOSES_TEXT
    # A removal that makes room under a host's budget rightly lets more text in.
    grows = after.tokens > before.tokens or not new.keys() <= old.keys()
    return _GROWS if grows and not cut_files(before) else None


KIND = EditKind(
    name="copy",
    rule=_RULE,
    propose=_propose,
    affects=lambda survey, edit: survey.readers(edit.path),
    helps=_helps,
    harm=_harm,
)
