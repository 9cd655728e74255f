"""Accepts an edit only after every host is predicted with it, and none has lost anything."""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import lru_cache

from context_doctor.core.model import Catalog, Context, Phrase
from context_doctor.features.fix.edit import Edit, EditKind, Refusal
from context_doctor.features.fix.survey import Place, Survey

_NO_EFFECT = Phrase("The edit would help no request.", "此修改对任何请求都没有帮助。")
_LOSES_FILE = Phrase(
    "A host would then cut or drop another instruction file.",
    "修改后，宿主会截断或丢弃另一个指令文件。",
)
_LOSES_SKILL = Phrase(
    "Another skill would lose its place or its description in the catalog.",
    "另一个技能会从目录中消失，或失去其描述。",
)


def prove(
    survey: Survey, kind: EditKind, edits: list[Edit]
) -> tuple[Survey, list[Edit], list[Refusal]]:
    """The survey after the accepted edits, those edits, and the reasons against the others."""
    refusals: list[Refusal] = []
    while edits:
        by_place = defaultdict(list)
        for edit in edits:
            for place in kind.affects(survey, edit):
                by_place[place].append(edit)
        after = survey.edited(_texts(edits), by_place)
        refused: dict[Edit, Phrase] = {}
        for place, involved in by_place.items():
            harmful = _harm(kind, survey.at(place), after.at(place), _texts(involved))
            if harmful and refused.keys().isdisjoint(involved):
                refused |= _harmful(survey, kind, place, [], involved)
        if not refused:
            refused = dict.fromkeys(edits, _NO_EFFECT)
            for place, involved in by_place.items():
                for edit in involved:
                    if edit in refused and kind.helps(edit, survey.at(place), after.at(place)):
                        del refused[edit]
        if not refused:
            return after, edits, refusals
        refusals += (Refusal(edit.path, edit.line, reason) for edit, reason in refused.items())
        edits = [edit for edit in edits if edit not in refused]
    return survey, [], refusals


def _harmful(
    survey: Survey, kind: EditKind, place: Place, accepted: list[Edit], edits: list[Edit]
) -> dict[Edit, Phrase]:
    """The `edits` that do harm when added to `accepted`, with reasons. Found by bisection."""
    texts = _texts([*accepted, *edits])
    harm = _harm(kind, survey.at(place), survey.edited(texts, survey.places).at(place), texts)
    if not harm or len(edits) == 1:
        return {edits[0]: harm} if harm else {}
    first, second = edits[: len(edits) // 2], edits[len(edits) // 2 :]
    refused = _harmful(survey, kind, place, accepted, first)
    accepted = [*accepted, *(edit for edit in first if edit not in refused)]
    return refused | _harmful(survey, kind, place, accepted, second)


def _texts(edits: Iterable[Edit]) -> dict[str, str]:
    return {path: text for edit in edits for path, text in edit.texts.items()}


def _harm(kind: EditKind, before: Context, after: Context, edited: Container[str]) -> Phrase | None:
    sent = {file.path: file.sent for file in after.instructions.files}
    for file in before.instructions.files:
        whole_characters = file.sent.rstrip("\ufffd")  # A budget may cut through a character.
        if file.real_path not in edited and whole_characters not in sent.get(file.path, ""):
            return _LOSES_FILE
    if _loses_skill(before.catalog, after.catalog, kind.hides):
        return _LOSES_SKILL
    return kind.harm(before, after)


@lru_cache(maxsize=64)
def _loses_skill(before: Catalog, after: Catalog, hidden: frozenset[str]) -> bool:
    described = {skill.origin.path or skill.name: bool(skill.sent) for skill in after.skills}
    return any(
        described.get(skill.origin.path or skill.name, -1) < bool(skill.sent)
        for skill in before.skills
        if skill.name not in hidden
    )
