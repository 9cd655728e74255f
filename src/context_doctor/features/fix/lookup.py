"""Finds the section or skill that the user names, or says which ones could be meant."""

import os
from collections.abc import Iterable
from difflib import get_close_matches

from context_doctor.core.errors import InputError
from context_doctor.core.model import Phrase
from context_doctor.core.sections import Section, split_sections
from context_doctor.core.tree import is_within, kind_of, read_input
from context_doctor.edits.moves.names import name_of, sections_named
from context_doctor.edits.moves.outline import up_to_a_tag
from context_doctor.features.fix.project import BOM, LARGEST
from context_doctor.features.fix.survey import Survey
from context_doctor.rules.wording import shown

_MOST_NAMES = 12


def find_section(survey: Survey, argument: str, folders: Iterable[str]) -> tuple[str, Section]:
    """Resolve FILE#HEADING to a path and a section. FILE may be relative to any of `folders`."""
    tree, bases = survey.local.tree, list(folders)
    # A folder's name, like a heading, may hold a `#`.
    splits = [(argument[:n], argument[n + 1 :]) for n, c in enumerate(argument + "#") if c == "#"]
    named = (
        (os.path.normpath(os.path.join(base, file)), heading.lstrip("# "))
        for file, heading in splits
        for base in bases
    )
    files = [(tree.real(path), name) for path, name in named if kind_of(tree, path) == "file"]
    if not files:
        cause = Phrase("no such file; give FILE#HEADING", "没有这个文件；请按 文件#标题 的格式给出")
        raise _unknown(cause, splits[0][0], _instruction_files(survey), splits[0][0])
    errors = []
    for path, heading in files:
        text = read_input(tree, path, LARGEST).removeprefix(BOM)
        found = sections_named(text, heading)
        if len(found) == 1:
            return path, up_to_a_tag(text, found[0])
        cause = Phrase(f"no heading {heading!r}", f"没有标题 {heading!r}")
        if found:
            cause = Phrase(f"{heading!r} fits several headings", f"{heading!r} 对应多个标题")
        names = [name_of(text, section) for section in found or split_sections(text)[1:]]
        errors.append(_unknown(cause, heading, names, shown(path, survey.root)))
        if found:
            raise errors[-1]
    raise errors[0]


def require_skill(survey: Survey, name: str) -> None:
    """Raise `InputError` for an unknown skill.

    A hidden one is known, so `--hide` can be repeated.
    """
    contexts = [survey.at(place) for place in survey.places]
    listed = {skill.name for catalog in {c.catalog for c in contexts} for skill in catalog.skills}
    left_out = (item for context in contexts for item in context.left_out)
    if name not in listed and not any(i.kind == "skill" and i.name == name for i in left_out):
        raise _unknown(
            Phrase(f"no skill {name!r}", f"没有名为 {name!r} 的技能"), name, sorted(listed)
        )


def _instruction_files(survey: Survey) -> list[str]:
    paths = {f.real_path for place in survey.places for f in survey.at(place).instructions.files}
    return sorted(shown(path, survey.root) for path in paths if is_within(path, survey.root))


def _unknown(cause: Phrase, given: str, names: list[str], path: str | None = None) -> InputError:
    nearest = names
    if len(names) > _MOST_NAMES:
        nearest = get_close_matches(given, names, n=_MOST_NAMES, cutoff=0)
    if not nearest:
        return InputError(cause, path)
    listed = ", ".join(map(repr, nearest)) + ", …" * (len(nearest) < len(names))
    return InputError(
        Phrase(f"{cause.en}: choose from {listed}", f"{cause.zh}：可选 {listed}"), path
    )
