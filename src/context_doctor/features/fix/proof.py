"""Accepts an edit only once every host has been predicted with it, and none has lost anything."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from context_doctor.core.model import Catalog, Context
from context_doctor.features.fix.edit import BOM, Edit, Kind
from context_doctor.features.fix.survey import Place, Survey
from context_doctor.rules.blocks import Block, split_blocks
from context_doctor.rules.passages import block_key


def prove(survey: Survey, edits: list[Edit]) -> tuple[Survey, list[Edit]]:
    """The survey with the edits that stand, and those edits. All are of one kind."""
    while edits:
        kind, reach = edits[0].kind, _reach(survey, edits)
        after = survey.edited(_texts(edits), reach)
        refused = set(edits)
        for place, involved in reach.items():
            refused.difference_update(_of_use(involved, survey.at(place), after.at(place)))
        for place, involved in reach.items():
            if refused.isdisjoint(involved) and _harms(kind, survey.at(place), after.at(place)):
                refused |= set(involved).difference(_harmless(survey, place, [], involved))
        if not refused:
            return after, edits
        edits = [edit for edit in edits if edit not in refused]
    return survey, []


def _reach(survey: Survey, edits: list[Edit]) -> dict[Place, list[Edit]]:
    """The edits that can change each place."""
    if edits[0].kind == "repair":
        return dict.fromkeys(survey.places, edits)
    reach = defaultdict(list)
    for edit in edits:
        for place in survey.readers(edit.path):
            reach[place].append(edit)
    return reach


def _harmless(survey: Survey, place: Place, accepted: list[Edit], edits: list[Edit]) -> list[Edit]:
    """`accepted`, and as many of `edits` as can join them. Halving finds the others quickly."""
    together = [*accepted, *edits]
    after = survey.edited(_texts(together), survey.places).at(place)
    if not _harms(edits[0].kind, survey.at(place), after):
        return together
    if half := len(edits) // 2:
        accepted = _harmless(survey, place, accepted, edits[:half])
        accepted = _harmless(survey, place, accepted, edits[half:])
    return accepted


def _texts(edits: list[Edit]) -> dict[str, str]:
    return {edit.path: edit.text for edit in edits}


def _of_use(edits: list[Edit], before: Context, after: Context) -> list[Edit]:
    kind = edits[0].kind
    if kind == "repair":
        mended = _invalid(before) - _invalid(after)
        return [edit for edit in edits if edit.path in mended] if mended else []
    if kind == "twin":
        spared = {os.path.dirname(i.path or "") for i in after.left_out if i.state == "duplicate"}
        edits = [edit for edit in edits if os.path.dirname(edit.path) in spared]
    return edits if after.tokens < before.tokens or (kind == "copy" and _is_cut(before)) else []


def _harms(kind: Kind, before: Context, after: Context) -> bool:
    # A removal that makes room under a host's budget rightly lets more text in.
    grows = kind == "copy" and after.tokens > before.tokens and not _is_cut(before)
    return grows or any(_lost_blocks(before, after)) or _loses_skill(before.catalog, after.catalog)


def _invalid(context: Context) -> set[str | None]:
    return {item.path for item in context.left_out if item.state == "invalid"}


def _is_cut(context: Context) -> bool:
    return any(
        item.kind == "instruction" and item.state in ("dropped", "truncated")
        for item in context.left_out
    )


def _lost_blocks(before: Context, after: Context) -> Iterator[Block]:
    sent = {file.path: file.sent for file in after.instructions.files}
    for file in before.instructions.files:
        if sent.get(file.path) == file.sent:
            continue
        blocks, folder = _blocks(file.sent), os.path.dirname(file.path)
        beside = [text for path, text in sent.items() if os.path.dirname(path) == folder]
        for key in set(blocks).difference(*map(_blocks, sent.values())):
            if not any(_within(blocks[key], text) for text in beside):
                yield blocks[key]


@lru_cache(maxsize=2048)
def _blocks(text: str) -> dict[str, Block]:
    return {block_key(block).lstrip("# "): block for block in split_blocks(text.removeprefix(BOM))}


def _within(block: Block, text: str) -> bool:
    """A block may gain lines from a twin, or regain the end that a budget had cut off."""
    position = 0
    for line in block.text.split("\n"):
        if (position := text.find(line.strip().rstrip("\ufffd"), position)) < 0:
            return False
    return True


@lru_cache(maxsize=64)
def _loses_skill(before: Catalog, after: Catalog) -> bool:
    described = {skill.origin.path or skill.name: bool(skill.sent) for skill in after.skills}
    return any(
        described.get(skill.origin.path or skill.name, -1) < bool(skill.sent)
        for skill in before.skills
    )
