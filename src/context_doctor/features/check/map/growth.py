"""How a session that starts at the root grows as it reads files in deeper directories."""

from typing import NamedTuple

from context_doctor.features.check.result import DirectoryCost, HostBreakdown

_WORST_READS = 3


class Step(NamedTuple):
    directory: str | None  # Where the session reads a file. None stands for all the others.
    files: int  # The instruction files that have joined so far.
    tokens: int  # The root's figure and their text, without the host's own lines around it.


def growth(host: HostBreakdown) -> list[Step]:
    """The reads that add the most, in turn, and then all other files and scoped rules."""
    root = next(d for d in host.directories if d.parent is None)
    directories = host.directories
    written = {file.path: file.tokens for file in host.files}
    sent = {use.path for use in root.files if use.tokens}
    waiting: dict[str, int] = {}
    for directory in directories:
        for use in directory.files:
            if use.tokens and use.path not in sent:
                waiting[use.path] = max(use.tokens, waiting.get(use.path, 0))

    scoped = {use.path for d in host.directories for use in d.files if use.on_demand}
    rules = [written[path] for path in scoped - sent - waiting.keys()]

    def joining(directory: DirectoryCost) -> set[str]:
        return {use.path for use in directory.files if use.tokens and use.path in waiting}

    steps: list[Step] = []
    files, tokens = len(waiting), root.tokens
    while waiting and len(steps) < _WORST_READS:
        worst = max(directories, key=lambda d: sum(waiting[path] for path in joining(d)))
        tokens += sum(waiting.pop(path) for path in joining(worst))
        steps.append(Step(worst.directory, files - len(waiting), tokens))
    if waiting or rules:
        steps.append(Step(None, files + len(rules), tokens + sum(waiting.values()) + sum(rules)))
    return steps
