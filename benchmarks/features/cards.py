"""The panel's first saving cards, followed on the real DSH 0.2.1 in corpus repositories."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row
from tests.plugin.first_cards import follow_first_cards

# Those whose root has sections to move, which gives a second card with a figure.
REPOSITORIES = (
    "deepseek-harness",
    "deer-flow",
    "dsh-better-sidebar",
    "openai-agents-python",
    "ruflo",
    "software-agent-sdk",
)


def run(scratch: Path) -> Iterator[Row]:
    for repo in REPOSITORIES:
        (scratch / repo / "home").mkdir(parents=True)
        for rule, promised, saved in follow_first_cards(repo, scratch / repo):
            yield Row(f"{repo}, {rule}", f"saved {saved:,}", f"{promised:,}", saved == promised)
