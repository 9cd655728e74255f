"""How a session that starts at the root grows as it reads files in deeper directories."""

from typing import NamedTuple

from context_doctor.features.check.result import DirectoryCost

_WORST_READS = 3


class Step(NamedTuple):
    directory: str | None  # Where the session reads a file. None stands for all the others.
    files: int  # The instruction files that have joined so far.
    tokens: int  # The root's figure and their text, without the host's own lines around it.


def growth(root: DirectoryCost, directories: list[DirectoryCost]) -> list[Step]:
    """The reads that add the most, one after the other, and then all the rest."""
    sent = {use.path for use in root.files if use.tokens}
    waiting: dict[str, int] = {}
    for directory in directories:
        for use in directory.files:
            if use.tokens and use.path not in sent:
                waiting[use.path] = max(use.tokens, waiting.get(use.path, 0))

    def joining(directory: DirectoryCost) -> set[str]:
        return {use.path for use in directory.files if use.tokens and use.path in waiting}

    steps: list[Step] = []
    files, tokens = len(waiting), root.tokens
    while waiting and len(steps) < _WORST_READS:
        worst = max(directories, key=lambda d: sum(waiting[path] for path in joining(d)))
        tokens += sum(waiting.pop(path) for path in joining(worst))
        steps.append(Step(worst.directory, files - len(waiting), tokens))
    if waiting:
        steps.append(Step(None, files, tokens + sum(waiting.values())))
    return steps
