"""Mends a skill's front matter where what its author meant is plain."""

import os
import re
from collections.abc import Iterator

from context_doctor.core.model import Phrase
from context_doctor.features.fix.edit import BOM, Edit, editable_text
from context_doctor.features.fix.survey import Survey
from context_doctor.hosts.shared import front_matter
from context_doctor.rules.ignores import in_instructions

_RULE = "broken-skill"
_MOST_LINES = 200  # More than this between two rules is a body, not front matter.
_LOOSE_FENCES = r"\s*---[ \t]*(\r?\n)(.*?)^---[ \t]*(?=\r?\n|\Z)"
# A value on one line, which does not open with a quote or as a block, an anchor or a comment.
_PLAIN_FIELD = r"^( *(?:- +)?[\w-]+: +)([^\s\"'|>&!#][^\r\n]*?)[ \t]*(?=\r?$)"
_NAME = r"^name:[^\r\n]*"


def repair_edits(survey: Survey) -> Iterator[Edit]:
    # Directories mostly share their skills, so each list of them is looked through once.
    lists = {survey.at(place).left_out for place in survey.places}
    items = {item for left_out in lists for item in left_out}
    broken = {i.path for i in items if i.kind == "skill" and i.state == "invalid" and i.path}
    for path in sorted(broken):
        old = editable_text(survey, path)
        if old is None or any(ignore.rule == _RULE for ignore in in_instructions(old)):
            continue
        if (new := _repaired(old, _spec_name(path))) != old:
            yield Edit("repair", path, new, Phrase("front matter repaired", "修复了前置信息"))


def _spec_name(path: str) -> str:
    """A skill is to be named as its folder is, or as its file if it has no folder."""
    folder, name = os.path.split(path)
    return os.path.basename(folder) if name == "SKILL.md" else os.path.splitext(name)[0]


def _repaired(text: str, name: str) -> str:
    unmarked = text.removeprefix(BOM)
    fenced = re.match(_LOOSE_FENCES, unmarked, re.DOTALL | re.MULTILINE)
    if not fenced or fenced[2].count("\n") > _MOST_LINES:
        return text
    newline, yaml = fenced.groups()
    if _fields(yaml) is None:
        yaml = re.sub(_PLAIN_FIELD, _quoted_if_broken, yaml, flags=re.MULTILINE)
    if (fields := _fields(yaml)) is None or "description" not in fields:
        return text
    if "name" not in fields:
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
    if '"' in value or "\\" in value:
        return "{}'{}'".format(key, value.replace("'", "''"))
    return f'{key}"{value}"'


def _in_block_scalar(field: re.Match[str]) -> bool:
    """Under `key: |`, or inside a value that runs on, a line is prose whatever it looks like."""
    indent = _indent(field[0])
    for line in reversed(field.string[: field.start()].split("\n")):
        if line.strip() and _indent(line) < indent:
            if not (line.rstrip().endswith(":") or _is_sibling(line, indent)):
                return True
            indent = _indent(line)
    return False


def _is_sibling(line: str, indent: int) -> bool:
    """`- name: x` opens the mapping whose other keys stand under `name`."""
    return len(line) - len(line.lstrip("- ")) == indent and line.lstrip().startswith("- ")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _slug(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", name.strip().lower())
