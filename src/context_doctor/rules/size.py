"""Instructions and catalogs that are too large. `movable.py` adds the sections to move."""

import os
import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from context_doctor.core.model import Context, Finding, Phrase, Skill
from context_doctor.core.tree import Tree, read_if_there
from context_doctor.rules.wording import figure

RULE = "instructions-size"
INSTRUCTION_TOKENS = 8_000
WORTH_MOVING, _LEAST_SEARCHED = 1_000, 2_000  # A saving, and the instructions that may hold it.
CATALOG_TOKENS = 3_000
# Not into skills: each of those adds a catalog line to the requests of every directory.
MOVE_TO_LINKED_FILE = Phrase(
    "move what few tasks need into a linked file, and leave a line that says when to read it",
    "把只有少数任务用到的内容移到单独的文件，并留下一行链接，说明何时去读它",
)
_SHORTEN = Phrase("Shorten the descriptions.", "请缩短描述。")
_ALL_NAMED = Phrase(
    "The instructions name them all, so merge related skills and update those names.",
    "指令提到了所有这些技能，请合并相关的技能，并更新指令中的名称。",
)
_MERGE = Phrase("Merge related skills.", "请合并相关的技能。")
_SEARCHED_BYTES = 1 << 20
_NAMES_SHOWN = 3
_WORD = "[a-z0-9-]+"
_LONG_TEXT = 2_000


def instructions_size(context: Context) -> Iterator[Finding]:
    files = context.instructions.files
    if sum(file.tokens for file in files) > INSTRUCTION_TOKENS:
        size = size_sentence(context)
        text = Phrase(
            f"{size.en} To get under {INSTRUCTION_TOKENS:,}, {MOVE_TO_LINKED_FILE.en}.",
            f"{size.zh}要降到 {INSTRUCTION_TOKENS:,} 以内，请{MOVE_TO_LINKED_FILE.zh}。",
        )
        yield Finding(RULE, "medium", text, max(files, key=lambda file: file.tokens).path, 1)


def may_be_worth_moving(context: Context) -> bool:
    """Whether the project's files are large enough to justify the slow search for moves."""
    files = (file for file in context.instructions.files if file.scope == "project")
    return sum(file.tokens for file in files) >= _LEAST_SEARCHED


def size_sentence(context: Context) -> Phrase:
    sizes, vocabulary = [f.tokens for f in context.instructions.files], context.host.vocabulary
    total = figure(context.instructions.block_tokens, vocabulary)  # As in the table of parts.
    part = figure(max(sizes), vocabulary)
    share = Phrase("", "")
    if max(sizes) < sum(sizes) and sum(sizes) > INSTRUCTION_TOKENS:
        share = Phrase(f", {part} of them here", f"，此文件占 {part}")
    return Phrase(
        f"Instructions cost {total} tokens a request{share.en}.",
        f"指令在每次请求中占 {total} token{share.zh}。",
    )


def catalog_size(
    tree: Tree, context: Context, all_instructions: Callable[[str], str | None]
) -> Iterator[Finding]:
    """Report a skill catalog that is too large. The host's own skills do not count."""
    catalog, vocabulary = context.catalog, context.host.vocabulary
    added = [skill for skill in catalog.skills if not skill.stock]
    tokens = catalog.block_tokens - sum(skill.tokens for skill in catalog.skills if skill.stock)
    if not added or tokens <= CATALOG_TOKENS:
        return
    named = _named_skills(added, _instruction_texts(tree, context))
    largest = sorted(added, key=lambda skill: -skill.tokens)
    elsewhere = all_instructions(context.root)  # A skill is hidden for every directory at once.
    unnamed = (s for s in largest if s.name not in named and not _names(elsewhere or "", s))
    hideable = next(unnamed, None)
    top = hideable or largest[0]
    total, part = figure(tokens, vocabulary), figure(top.tokens, vocabulary)
    remedies = [_SHORTEN] if any(skill.sent for skill in added) else []
    is_safe = bool(hideable) and elsewhere is not None
    remedies += [_how_to_hide(top, named)] if is_safe else []
    if hideable and top.off and not top.off.all_projects:
        remedies += [_command_to_hide(top, is_safe=is_safe)]
    en, zh = zip(*remedies or [_MERGE if hideable else _ALL_NAMED], strict=True)
    text = Phrase(
        f"{len(added):,} skills cost {total} tokens a request, over the limit of "
        f"{CATALOG_TOKENS:,}; {top.name} costs {part}. {' '.join(en)}",
        f"{len(added):,} 个技能在每次请求中占 {total} token，超过 {CATALOG_TOKENS:,} 的上限；"
        f"{top.name} 占 {part}。{''.join(zh)}",
    )
    names = (top.name,) if is_safe else ()
    yield Finding("catalog-size", "medium", text, top.origin.path, top.line, names=names)


def _named_skills(skills: Iterable[Skill], instructions: Iterable[str]) -> list[str]:
    """The skills that the instructions, or another skill's description, mention by name."""
    listed = list(skills)
    text = "\n".join(instructions).lower()
    descriptions = "\n".join(skill.sent for skill in listed).lower()

    def is_named(skill: Skill) -> bool:
        own = mentions(skill.name, skill.sent.lower())
        return bool(mentions(skill.name, text)) or mentions(skill.name, descriptions) > own

    return [skill.name for skill in listed if is_named(skill)]


def _names(lowered: str, skill: Skill) -> bool:
    """Whether a long text names the skill. The plain search first spares counting its words."""
    return skill.name.lower().rpartition(":")[2] in lowered and bool(mentions(skill.name, lowered))


def mentions(skill_name: str, lowered: str) -> int:
    """How often the name occurs in a lower-case text, other than inside a longer name."""
    name = skill_name.lower().rpartition(":")[2]  # Without a plugin's prefix.
    if len(lowered) > _LONG_TEXT and re.fullmatch(_WORD, name):
        return _word_counts(lowered)[name]  # One pass over the text serves every skill.
    parts = lowered.split(name) if name else [lowered]
    ends = (before[-1:] + after[:1] for before, after in pairwise(parts))
    return sum(not re.search(_WORD, around) for around in ends)


@lru_cache(maxsize=4)
def _word_counts(text: str) -> Counter[str]:
    return Counter(re.findall(_WORD, text))


def _instruction_texts(tree: Tree, context: Context) -> Iterator[str]:
    """The texts of all instruction files, even unsent ones, since another host may send them."""
    yield from (file.text for file in context.instructions.files)
    for item in context.left_out:
        if item.kind == "instruction" and item.path:
            yield read_if_there(tree, item.path, _SEARCHED_BYTES)


def _command_to_hide(skill: Skill, *, is_safe: bool) -> Phrase:
    command = f"`context-doctor fix --hide {shlex.quote(skill.name)}`"
    if is_safe:
        return Phrase(f"{command} hides it on every host.", f"{command} 可对所有宿主隐藏它。")
    return Phrase(
        f"If you seldom use it, {command} hides it, unless some directory's instructions name it.",
        f"如果不常用，{command} 可隐藏它；若某个目录的指令提到了它，则不会隐藏。",
    )


def _how_to_hide(skill: Skill, named: list[str]) -> Phrase:
    how = keep = Phrase("", "")
    if (off := skill.off) and skill.origin.path:
        folder = os.path.join(os.path.dirname(skill.origin.path), "")
        file = off.file.removeprefix(folder).replace(os.sep, "/")
        setting = " / ".join(line.strip() for line in off.setting.split("\n"))
        how = Phrase(f" (`{setting}` in {file})", f"（在 {file} 中写 `{setting}`）")
    if named:
        names = ", ".join(named[:_NAMES_SHOWN])
        end = Phrase(", …", " 等。") if len(named) > _NAMES_SHOWN else Phrase(".", "。")
        keep = Phrase(
            f" Keep those that this request names ({len(named):,}): {names}{end.en}",
            f"请保留本次请求提到的 {len(named):,} 个：{names}{end.zh}",
        )
    return Phrase(
        f"Hide a skill that you seldom use{how.en}, "
        f"unless an instruction file or another skill names it.{keep.en}",
        f"可隐藏不常用的技能{how.zh}，但指令文件或其他技能提到的除外。{keep.zh}",
    )
