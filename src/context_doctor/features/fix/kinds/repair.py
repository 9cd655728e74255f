"""Repairs a skill's front matter where the author's intent is clear."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache

from context_doctor.core.model import Context, LeftOut, Phrase
from context_doctor.features.fix.edit import Edit, EditKind, Refusal
from context_doctor.features.fix.project import BOM
from context_doctor.features.fix.survey import Survey
from context_doctor.hosts.shared import front_matter
from context_doctor.rules.ignores import in_instructions

_RULE = "broken-skill"
_DONE = Phrase("front matter repaired", "修复了前置信息")
_UNCLEAR = Phrase(
    "The repair needs a choice that only the author can make.", "如何修复只能由作者决定。"
)
_NAMED = Phrase(
    "The repair would rename a skill that other text names.",
    "修复会改变技能的名称，而其他内容提到了这个名称。",
)
_MOST_LINES = 200  # More than this between two rules is a body, not front matter.
_LOOSE_FENCES = r"\s*---[ \t]*(\r?\n)(.*?)^---[ \t]*(?=\r?\n|\Z)"
# A value on one line, which does not open with a quote or as a block, an anchor or a comment.
_PLAIN_FIELD = r"^( *(?:- +)?[\w-]+: +)([^\s\"'|>&!#][^\r\n]*?)[ \t]*(?=\r?$)"
_NAME = r"^name:[^\r\n]*"


def _propose(survey: Survey) -> Iterator[Edit | Refusal]:
    # Directories mostly share their skills, so each list of them is searched once.
    lists = dict.fromkeys(survey.at(place).left_out for place in survey.places)
    broken = {path: line for left_out in lists for path, line in _broken(left_out).items()}
    for path, line in sorted(broken.items()):
        if (real := survey.local.tree.real(path)) != path and real in broken:
            continue  # It is answered under its real name.
        old = survey.editable_text(path)
        if isinstance(old, Phrase):
            yield Refusal(path, line, old)
        elif not any(ignore.rule == _RULE for ignore in in_instructions(old)):
            if (new := _repaired(old, path)) == old:
                yield Refusal(path, line, _UNCLEAR)
            elif _name_in(old) != _name_in(new) and _name_in(old) in survey.project.skill_names:
                yield Refusal(path, line, _NAMED)
            else:
                yield Edit(path, line, {path: new}, _DONE)


def _name_in(text: str) -> str | None:
    field = re.search(_NAME, text, re.MULTILINE)
    return field[0].removeprefix("name:").strip(" \t\"'") if field else None


@lru_cache(maxsize=16)
def _broken(left_out: tuple[LeftOut, ...]) -> dict[str, int]:
    """The line at fault in each invalid skill."""
    invalid = (item for item in left_out if item.kind == "skill" and item.state == "invalid")
    return {item.path: item.line or 1 for item in invalid if item.path}


def _helps(edit: Edit, before: Context, after: Context) -> bool:
    return edit.path in _broken(before.left_out) and edit.path not in _broken(after.left_out)


def _harm(before: Context, after: Context) -> Phrase | None:
    """Refuse a repair that renames a skill which other text mentions by its old name."""
    names = {skill.name for skill in after.catalog.skills}
    if not (gone := [skill for skill in before.catalog.skills if skill.name not in names]):
        return None
    texts = (file.text for file in before.instructions.files)
    said = "\n".join((*texts, *(s.description for s in before.catalog.skills if s not in gone)))
    return _NAMED if any(skill.name in said for skill in gone) else None


def _spec_name(path: str) -> str:
    """The name that the skill should have: its folder's, or its file's if it has no folder."""
    folder, name = os.path.split(path)
    return os.path.basename(folder) if name == "SKILL.md" else os.path.splitext(name)[0]


def _repaired(text: str, path: str) -> str:
    unmarked, name = text.removeprefix(BOM), _spec_name(path)
    fenced = re.match(_LOOSE_FENCES, unmarked, re.DOTALL | re.MULTILINE)
    if not fenced or fenced[2].count("\n") > _MOST_LINES:
        return text
    newline, yaml = fenced.groups()
    if _fields(yaml) is None:
        yaml = re.sub(_PLAIN_FIELD, _quoted_if_broken, yaml, flags=re.MULTILINE)
    if (fields := _fields(yaml)) is None or "description" not in fields:
        return text
    if "name" not in fields:
        if os.path.basename(path) != "SKILL.md":
            return text  # It may be a page of docs that was never meant as a skill.
        yaml = f"name: {name}{newline}{yaml}"
    elif fields["name"] != name and _slug(str(fields["name"])) == name:
        yaml = re.sub(_NAME, f"name: {name}", yaml, count=1, flags=re.MULTILINE)
    return f"---{newline}{yaml}---{unmarked[fenced.end() :]}"


def _fields(yaml: str) -> dict[object, object] | None:
    try:
        return front_matter.parse(yaml)
    except front_matter.BadYaml:
        return None


def _quoted_if_broken(field: re.Match[str]) -> str:
    key, value = field.groups()
    if _fields(f"key: {value}\n") is not None or _in_block_scalar(field):
        return field[0]
    if value[0] in "[{" and not re.search(r"[\]}]", value):
        return field[0]  # A list that is not closed would become a string.
    if '"' in value or "\\" in value:
        return "{}'{}'".format(key, value.replace("'", "''"))
    return f'{key}"{value}"'


def _in_block_scalar(field: re.Match[str]) -> bool:
    """Whether the line only looks like a field, being inside a multi-line value."""
    indent = _indent(field[0])
    for line in reversed(field.string[: field.start()].split("\n")):
        if line.strip() and _indent(line) < indent:
            if not (line.rstrip().endswith(":") or _is_sibling(line, indent)):
                return True
            indent = _indent(line)
    return False


def _is_sibling(line: str, indent: int) -> bool:
    """Whether the line is a `- key: value` item whose key starts at this indentation."""
    return len(line) - len(line.lstrip("- ")) == indent and line.lstrip().startswith("- ")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _slug(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", name.strip().lower())


KIND = EditKind(
    name="repair",
    rule=_RULE,
    propose=_propose,
    affects=lambda survey, _edit: survey.places,
    helps=_helps,
    harm=_harm,
    adds_tokens=True,
)
