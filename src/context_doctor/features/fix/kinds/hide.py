"""Takes a skill out of the catalog, by the setting that each host reads."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import partial

from context_doctor.core.model import Context, OffSwitch, Phrase, Skill
from context_doctor.core.setting_syntax import Setting
from context_doctor.core.tree import is_within, read_if_there
from context_doctor.edits.moves.signs import FOLDER
from context_doctor.features.fix.edit import Edit, EditKind, Refusal
from context_doctor.features.fix.project import BOM, LARGEST
from context_doctor.features.fix.survey import Survey
from context_doctor.rules.paths import git_ignores
from context_doctor.rules.size import mentions
from context_doctor.rules.wording import shown

_FRONT_MATTER = r"(?ms)\A(---[ \t]*\r?\n)(.*?)^(?=---[ \t]*\r?$)"
_NOT_OURS = Phrase(
    "The skill is not part of this repository. Turn it off in the host's own settings.",
    "该技能不属于本仓库，请在宿主自己的设置中关闭它。",
)
_IGNORED = Phrase("Git would ignore this new file.", "git 会忽略这个新文件。")
_BREAKS = Phrase(
    "A host could not read the file with this setting added.",
    "加入此设置后，宿主将无法读取该文件。",
)


def kind_for(names: Iterable[str]) -> EditKind:
    hidden = frozenset(names)
    return EditKind(
        name="hide",
        rule="catalog-size",
        propose=partial(_propose, hidden),
        affects=lambda survey, _edit: survey.places,
        helps=_helps,
        harm=_harm,
        hides=hidden,
    )


def _propose(names: frozenset[str], survey: Survey) -> Iterator[Edit | Refusal]:
    contexts = [survey.at(place) for place in survey.places]
    listed = {skill for catalog in {c.catalog for c in contexts} for skill in catalog.skills}
    texts = _texts_that_may_name(survey, contexts, listed)
    for name in sorted(names):
        copies = sorted((s for s in listed if s.name == name), key=lambda s: s.origin.path or "")
        ours = [s for s in copies if s.off and is_within(s.off.file, survey.root)]
        own = {skill.origin.path for skill in copies}
        namers = (path for path, text in texts if path not in own and mentions(name, text))
        if copies and not ours:
            yield Refusal(copies[0].origin.path or name, copies[0].line, _NOT_OURS)
        elif ours and (namer := next(namers, None)):
            where = shown(namer, survey.root)
            reason = Phrase(
                f"{where} names this skill, so the model must be able to find it.",
                f"{where} 提到了此技能，模型必须能找到它。",
            )
            yield Refusal(ours[0].origin.path or name, ours[0].line, reason)
        elif ours:
            yield _edit(survey, ours)


def _texts_that_may_name(
    survey: Survey, contexts: list[Context], skills: Iterable[Skill]
) -> list[tuple[str, str]]:
    """The lower-cased texts that may mention a skill: instructions, linked files, descriptions."""
    texts = {(file.path, file.text) for c in contexts for file in c.instructions.files}
    linked = (name for name in survey.project.paths if f"/{FOLDER}/" in f"/{name}")
    for path in (os.path.join(survey.root, name) for name in linked):
        texts.add((path, read_if_there(survey.local.tree, path, LARGEST)))
    texts |= set(survey.texts.items())
    texts |= {(skill.origin.path or skill.name, skill.sent) for skill in skills}
    return sorted((path, text.lower()) for path, text in texts)


def _edit(survey: Survey, copies: list[Skill]) -> Edit | Refusal:
    """The edit that hides a skill for every host.

    Each may have its own copy and its own setting.
    """
    tree, texts = survey.local.tree, dict[str, str]()
    switches: dict[str, OffSwitch] = {tree.real(s.off.file): s.off for s in copies if s.off}
    for path, off in switches.items():
        old = survey.editable_text(path) if os.path.lexists(path) else ""
        if not is_within(path, survey.root):
            return Refusal(off.file, 1, _NOT_OURS)
        if isinstance(old, Phrase):
            return Refusal(path, 1, old)
        if not os.path.lexists(path) and git_ignores(tree, path, survey.root):
            return Refusal(path, 1, _IGNORED)
        change = _in_front_matter if path.endswith(".md") else _in_yaml
        text, newline = old.removeprefix(BOM), "\r\n" if "\r\n" in old else "\n"
        for setting in off.changes:
            text = change(text, setting, newline)
        texts[path] = BOM * old.startswith(BOM) + text
    what = Phrase("skill hidden from the catalog", "已从技能目录中隐藏此技能")
    return Edit(tree.real(copies[0].origin.path or ""), copies[0].line, texts, what)


def _in_front_matter(text: str, setting: Setting, newline: str) -> str:
    if not (fenced := re.match(_FRONT_MATTER, text)):
        return f"---{newline}{_in_yaml('', setting, newline)}---{newline}{text}"
    return fenced[1] + _in_yaml(fenced[2], setting, newline) + text[fenced.end() :]


def _in_yaml(yaml: str, setting: Setting, newline: str) -> str:
    """Set the key by editing lines, so that comments and layout stay.

    The proof checks the result.
    """
    line = setting._replace(table=()).text("yaml")
    indent = " +" if setting.table else ""
    key = rf"(?m)^({indent}){re.escape(setting.key)} *:[^\r\n#]*?(?= *(#|\r?$))"
    changed, found = re.subn(key, lambda old: old[1] + line, yaml, count=1)
    if found:
        return changed
    yaml += newline * (yaml[-1:] not in ("", "\n"))
    if not setting.table:
        return yaml + line + newline
    (table,) = setting.table
    if opening := re.search(rf"(?m)^{re.escape(table)}: *(?:#.*)?\r?\n(?=( *))", yaml):
        indent = opening[1] or "  "
        return f"{yaml[: opening.end()]}{indent}{line}{newline}{yaml[opening.end() :]}"
    if opening := re.search(rf"(?m)^{re.escape(table)}: *\{{", yaml):
        return f"{yaml[: opening.end()]}{line}, {yaml[opening.end() :]}"
    return f"{yaml}{table}:{newline}  {line}{newline}"


def _helps(edit: Edit, before: Context, after: Context) -> bool:
    gone = {s.name for s in before.catalog.skills} - {s.name for s in after.catalog.skills}
    switches = (s.off for s in before.catalog.skills if s.off and s.name in gone)
    return any(os.path.realpath(off.file) in edit.texts for off in switches)


def _harm(before: Context, after: Context) -> Phrase | None:
    """Refuse an edit that makes a skill invalid: the user could no longer run it as `/name`."""
    broken = [
        {item.path for item in context.left_out if item.state == "invalid"}
        for context in (before, after)
    ]
    return _BREAKS if broken[1] - broken[0] else None
