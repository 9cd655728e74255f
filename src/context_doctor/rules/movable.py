"""Names the largest movable sections, the command that moves them, and its measured saving."""

import os
import shlex
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context, Finding, InstructionFile, Phrase, Value
from context_doctor.core.secrets import mask
from context_doctor.core.tree import Tree, is_within, kind_of
from context_doctor.edits.moves.choice import Candidate, candidates
from context_doctor.edits.moves.names import name_of
from context_doctor.edits.moves.outline import main_sections
from context_doctor.edits.moves.rewrite import Mover
from context_doctor.rules.ignores import in_instructions
from context_doctor.rules.paths import git_excludes, git_ignores, git_tracks
from context_doctor.rules.proof import Forecast
from context_doctor.rules.size import RULE, WORTH_MOVING, size_sentence
from context_doctor.rules.wording import figure, shown

_MOST_SECTIONS = 3
_LARGEST = 256 * 1024  # As in `fix`.


class Moves(Value, frozen=True):
    moves: tuple[str, ...]  # Arguments of `fix --move`.
    saving: int
    first: Candidate


def with_moves(
    findings: list[Finding],
    context: Context,
    tree: Tree,
    open_forecast: Callable[[Context], Forecast],
) -> list[Finding]:
    """Add the moves to the size finding or, under the size limit, to a finding of their own."""
    over_limit = next((finding for finding in findings if finding.rule == RULE), None)
    if not over_limit and any(finding.edits for finding in findings):
        return findings  # A repeated section is better removed than moved.
    files, least = context.instructions.files, 1 if over_limit else WORTH_MOVING
    if not (plan := best_moves(context, files, tree, open_forecast, least=least)):
        return findings
    text, command = _advice(context, plan.saving), mask(move_command(plan.moves))
    finding = over_limit or Finding(RULE, "low", text, plan.first.path, plan.first.section.line)
    advice = replace(
        finding, text=text, saves_tokens=plan.saving, moves=plan.moves, command=command
    )
    return [advice, *(other for other in findings if other is not over_limit)]


def best_moves(
    context: Context,
    files: Iterable[InstructionFile],
    tree: Tree,
    open_forecast: Callable[[Context], Forecast],
    least: int = 1,
) -> Moves | None:
    """The moves in `files` that save the most. None unless they save at least `least` tokens."""
    mover = Mover(tree, context.root, cache(lambda path: _text(tree, path, context.root)))
    chosen, saving = _best(mover, context, files, tree), 0
    if sum(candidate.saving for candidate in chosen) >= least:
        with suppress(InputError, OSError):  # A config or a file that has just changed.
            saving = open_forecast(context).saving(mover.shortened())
    if saving < least:
        return None
    moves = tuple(
        f"{shown(c.path, context.root)}#{name_of(mover.text(c.path), c.section)}" for c in chosen
    )
    return Moves(moves, saving, chosen[0])


def move_command(moves: Iterable[str]) -> str:
    return shlex.join(["context-doctor", "fix", *(w for move in moves for w in ("--move", move))])


def unusable_target(tree: Tree, target: str, root: str) -> Phrase | None:
    """Why a linked file at this path would not reach a fresh clone."""
    folder, name = os.path.dirname(target), shown(os.path.dirname(target), root)
    if tree.is_link(folder) or kind_of(tree, folder) not in (None, "directory"):
        return Phrase(f"{name} exists and is not a folder.", f"{name} 已存在，且不是文件夹。")
    if git_ignores(tree, target, root) or git_excludes(tree, target, root):
        return Phrase(f"Git would ignore a new file in {name}.", f"git 会忽略 {name} 中的新文件。")
    return None


def _text(tree: Tree, path: str, root: str) -> str:
    """The file's text, with any BOM. Empty unless `fix` may edit the file."""
    if not is_within(path, root) or tree.is_link(path):
        return ""
    try:
        kind, size = tree.stat(path)
        text = tree.read(path, size).decode() if kind == "file" and size <= _LARGEST else ""
        return text if "\0" not in text and git_tracks(tree, path, root) else ""
    except (OSError, UnicodeDecodeError):
        return ""


def _best(
    mover: Mover, context: Context, files: Iterable[InstructionFile], tree: Tree
) -> list[Candidate]:
    """Choose the sections that save the most, and record their moves in `mover`."""
    sections = [
        (
            file.tokens * (section.end - section.start) / (len(file.sent) or 1),
            file.real_path,
            section,
        )
        for file in files
        if mover.text(file.real_path)
        if not any(ignore.rule == RULE for ignore in in_instructions(file.text))
        for section in main_sections(mover.text(file.real_path))
    ]
    found: list[Candidate] = []
    for rough_tokens, path, section in sorted(sections, key=lambda item: -item[0]):
        if len(found) >= _MOST_SECTIONS and rough_tokens <= found[_MOST_SECTIONS - 1].saving:
            break
        found += candidates(mover, path, section, context.host.vocabulary)
        found.sort(key=lambda candidate: -candidate.saving)
    chosen: list[Candidate] = []
    for candidate in found:
        path, section = candidate.path, candidate.section
        if len(chosen) < _MOST_SECTIONS and not (
            mover.overlaps(path, section)
            or unusable_target(tree, mover.target(path, section), context.root)
        ):
            mover.move(path, section)
            chosen.append(candidate)
    return chosen


def _advice(context: Context, saving: int) -> Phrase:
    size, saved = size_sentence(context), figure(saving, context.host.vocabulary)
    return Phrase(
        f"{size.en} Move large sections that few tasks need to linked files, and save {saved}; "
        "their hard rules stay. At the project root, the command below prints the diff. "
        "Add `| git apply` to apply it.",
        f"{size.zh}把较大且只有少数任务用到的章节移到被链接的文件，可节省 {saved}；"
        "硬性规则保留在原处。在项目根目录运行下方的命令可查看 diff，加上 `| git apply` 即可应用。",
    )
