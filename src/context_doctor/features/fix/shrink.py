"""Carries out `--move`, `--hide` and `--target`."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate

from msgspec.structs import replace

from context_doctor.core.model import Context, Language, Phrase
from context_doctor.core.settings import Settings
from context_doctor.core.tree import is_within
from context_doctor.edits.moves.choice import Candidate, candidates, in_order, price
from context_doctor.edits.moves.names import name_of
from context_doctor.edits.moves.outline import main_sections
from context_doctor.edits.moves.rewrite import Mover
from context_doctor.features.fix.edit import Refusal
from context_doctor.features.fix.kinds import copy, hide, move
from context_doctor.features.fix.lookup import find_section, require_skill
from context_doctor.features.fix.plan import Plan
from context_doctor.features.fix.request import Request
from context_doctor.features.fix.result import Fix, Moved
from context_doctor.features.fix.survey import Place, cut_files
from context_doctor.features.fix.target import added_tokens, larger_settings, meets, outcome
from context_doctor.hosts import HOSTS
from context_doctor.rules.movable import unusable_target
from context_doctor.rules.wording import shown

_NO_SAVING = Phrase(
    "The pointer and the hard rules that stay would cost as much as the section.",
    "指引行加上必须保留的硬性规则，不比原章节更省。",
)
_INSIDE = Phrase("It is part of another section that moves.", "它属于另一个要移动的章节。")


def shrink(plan: Plan, request: Request, place: Place, settings: Settings, lang: Language) -> Fix:
    """Apply the moves and hides that the user named, then more moves until the target is met."""
    work = _Shrinker(plan, place)
    for name in request.skills:
        require_skill(plan.start, name)
    if request.sections:
        work.move_named(request.sections)
    if request.skills:
        plan.apply_once(hide.kind_for(request.skills))
    if not request.goal:
        return replace(plan.result(place.directory, lang), moves=tuple(work.moves))
    goal = request.goal.tokens(added_tokens(plan.start.at(place)))
    if copy.KIND.rule not in settings.disable and not meets(work.context, goal):
        plan.apply_until_stable(copy.KIND)
    work.move_until(goal)
    work.hide_unused(goal)
    return replace(
        plan.result(place.directory, lang),
        moves=tuple(work.moves),
        target=outcome(plan, place, goal, work.held_back, lang),
        settings=larger_settings(work.context, lang),
    )


class _Shrinker:
    def __init__(self, plan: Plan, place: Place) -> None:
        self._plan, self._place = plan, place
        self._vocabulary = self.context.host.vocabulary
        self.moves: list[Moved] = []
        self.held_back: dict[str, Phrase] = {}  # Why a file keeps a section that could move.

    @property
    def context(self) -> Context:
        return self._plan.survey.at(self._place)

    def move_named(self, arguments: Iterable[str]) -> None:
        survey = self._plan.survey
        folders = dict.fromkeys((self._plan.scope, self._place.directory, survey.root))
        named = dict.fromkeys(find_section(survey, argument, folders) for argument in arguments)
        mover, chosen, refusals = move.open_mover(survey), [], []
        for path, section in sorted(named, key=lambda pair: pair[1].level):
            reason = move.refusal(survey, mover, path, section)
            if not reason and mover.overlaps(path, section):
                reason = _INSIDE
            if not reason and (priced := price(mover, path, section, self._vocabulary)).saving > 0:
                mover.move(path, section)
                chosen.append(priced)
            else:
                refusals.append(Refusal(path, section.line, reason or _NO_SAVING))
        self._apply(mover, chosen, refusals)

    def move_until(self, goal: int) -> None:
        """Move sections until the goal is met. If one file's moves are refused, try the others."""
        refused: set[str] = set()
        while not meets(self.context, goal):
            mover, pool = self._all_moves(refused)
            number = self._enough(mover, pool, goal)
            newly_refused = self._apply(mover.first(number), pool[:number]) if number else None
            if not newly_refused:
                break
            refused |= newly_refused

    def hide_unused(self, goal: int) -> None:
        excess = added_tokens(self.context) - goal
        root, skills = self._plan.survey.root, self.context.catalog.skills
        ours = [skill for skill in skills if skill.off and is_within(skill.off.file, root)]
        if excess <= 0 or not ours or not HOSTS[self._place.host].has_logs:
            return
        from context_doctor.features.history.work import usage_history  # Slow to load.

        history = usage_history(self._place.directory, host=self._place.host)
        unused = {n for s in history.suggestions if s.rule == "unused-skill" for n in s.names}
        waiting = sorted((s for s in ours if s.name in unused), key=lambda skill: skill.tokens)
        while waiting and excess > 0:
            names = []
            while waiting and excess > 0:
                excess -= waiting[-1].tokens
                names.append(waiting.pop().name)
            self._plan.apply_once(hide.kind_for(names))
            excess = added_tokens(self.context) - goal

    def _enough(self, mover: Mover, pool: list[Candidate], goal: int) -> int:
        """How many of the moves meet the goal, or else all of them."""

        @cache
        def suffice(number: int) -> bool:
            texts = mover.first(number).shortened()
            return meets(self._plan.survey.preview(texts, self._place), goal)

        # The sum of the sections' savings is nearly right, so the search starts there.
        cut = cut_files(self.context)
        returning = sum(item.lost_tokens for item in self.context.left_out if item.path in cut)
        totals = list(accumulate(candidate.saving for candidate in pool))
        excess = added_tokens(self.context) + returning - goal
        high = min(len(pool), bisect_left(totals, excess) + 1)
        low, step = high - 1, 1
        while high < len(pool) and not suffice(high):
            low, high, step = high, min(len(pool), high + step), step * 2
        while low > 0 and suffice(low):
            low, high, step = max(0, low - step), low, step * 2
        return bisect_left(range(high), True, lo=low + 1, key=suffice)

    def _all_moves(self, refused: set[str]) -> tuple[Mover, list[Candidate]]:
        """Every move, best first. A section that identical files share is listed once."""
        survey = self._plan.survey
        sent = (file.real_path for file in self.context.instructions.files)
        paths = dict.fromkeys([*sent, *map(os.path.realpath, cut_files(self.context))])
        mover, pool = move.open_mover(survey), []
        editable = (p for p in paths if is_within(p, self._plan.scope) and p not in refused)
        for candidate in in_order(c for path in editable for c in self._in_file(mover, path)):
            if not mover.overlaps(candidate.path, candidate.section):
                mover.move(candidate.path, candidate.section)
                pool.append(candidate)
        return mover, pool

    def _in_file(self, mover: Mover, path: str) -> Iterator[Candidate]:
        tree, root = self._plan.survey.local.tree, self._plan.survey.root
        for section in main_sections(mover.text(path)):
            for found in candidates(mover, path, section, self._vocabulary):
                if reason := unusable_target(tree, mover.target(path, found.section), root):
                    self.held_back[path] = reason
                else:
                    yield found

    def _apply(
        self, mover: Mover, chosen: Sequence[Candidate], refusals: Sequence[Refusal] = ()
    ) -> set[str]:
        """Prove and record the moves. Returns the files whose moves were refused."""
        plan, root = self._plan, self._plan.survey.root
        sent = [file.real_path for file in self.context.instructions.files]
        lines = [plan.line_on_disk(c.path, c.section.line) for c in chosen]
        edits = plan.apply_once(move.kind_for(mover, refusals))
        edited = {path for edit in edits for path in edit.texts}
        for candidate, made, line in zip(chosen, mover.moves, lines, strict=True):
            if made.target in edited:
                name = name_of(mover.text(made.path), made.section)
                moved = Moved(
                    section=f"{shown(made.path, root)}#{name}",
                    line=line,
                    to=shown(made.target, root),
                    kind=candidate.kind,
                    saved_tokens=candidate.saving * max(1, sum(map(sent.count, made.paths))),
                )
                self.moves.append(moved)
        return {path for made in mover.moves for path in made.paths} - edited
