"""Accepts an edit only once every host has been predicted with it, and none has lost anything."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from context_doctor.fix.edit import BOM, Edit
from context_doctor.fix.survey import Place, Survey
from context_doctor.model import Catalog, Context
from context_doctor.rules.blocks import Block, split_blocks
from context_doctor.rules.passages import block_key


def prove(survey: Survey, edits: list[Edit]) -> tuple[Survey, list[Edit]]:
    """The survey with the edits that stand, and those edits. All are of one kind."""
    while edits:
        reach = {e: survey.places if e.kind == "repair" else survey.readers(e.path) for e in edits}
        involved: dict[Place, list[Edit]] = defaultdict(list)
        for edit, places in reach.items():
            for place in places:
                involved[place].append(edit)
        after = survey.edited({edit.path: edit.text for edit in edits}, involved)
        refused = {
            edit
            for edit in edits
            if not any(_helps(edit, survey.at(place), after.at(place)) for place in reach[edit])
        }
        for place, suspects in involved.items():
            if refused.isdisjoint(suspects) and _harms(
                suspects[0], survey.at(place), after.at(place)
            ):
                refused.update(_culprits(suspects, survey, place))
        if not refused:
            return after, edits
        edits = [edit for edit in edits if edit not in refused]
    return survey, []


def _culprits(suspects: list[Edit], survey: Survey, place: Place) -> list[Edit]:
    """Those that do harm on their own or, if it takes several, the last."""
    alone = (
        edit
        for edit in suspects
        if len(suspects) == 1
        or _harms(edit, survey.at(place), survey.edited({edit.path: edit.text}, [place]).at(place))
    )
    return list(alone) or suspects[-1:]


def _helps(edit: Edit, before: Context, after: Context) -> bool:
    if edit.kind == "repair":
        return edit.path in _invalid(before) and edit.path not in _invalid(after)
    return after.tokens < before.tokens or (edit.kind == "copy" and _is_cut(before))


def _harms(edit: Edit, before: Context, after: Context) -> bool:
    # A removal that makes room under a host's budget rightly lets more text in.
    grows = edit.kind == "copy" and after.tokens > before.tokens and not _is_cut(before)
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
