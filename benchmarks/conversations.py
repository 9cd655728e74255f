"""Run every seeded conversation on the real host: `python -m benchmarks.conversations [WORD ...]`.

Prints a row for each, and the figures in docs/guard.md.
Words keep only the conversations whose name holds them all.
"""

import sys
import tempfile
from pathlib import Path

from tests.guard.conversations import SCENARIOS, Outcome, Scenario, converse

HEADINGS = (
    "DSH",
    "Text",
    "Window",
    "Automatic",
    "Growth",
    "Variant",
    "Advice at",
    "Compacted",
    "If ignored",
    "`turnsLeft` off by",
    "Guard",
    "Plain 0.8",
    "All conditions",
)


def run(scenario: Scenario) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch).resolve() / "project"
        (project / ".git").mkdir(parents=True)
        return converse(scenario, project, project.with_name("home"))


def cells(outcome: Outcome) -> list[str]:
    line, language, window, auto, steady, *_ = outcome.scenario
    return [
        line,
        language,
        f"{window:,}",
        "on" if auto else "off",
        "steady" if steady else "bursty",
        outcome.scenario.variant,
        f"{outcome.earliest:.0%}",
        "yes" if outcome.compacted else "**no**",
        str(outcome.ignored[-1].stop),
        str(outcome.turns_error) if steady else "",
        "in time" if outcome.in_time else "**late**",
        "in time" if outcome.plain_in_time else "late",
        "yes" if outcome.passed else "**no**",
    ]


def main() -> int:
    print("|", " | ".join(HEADINGS), "|\n" + "|---" * len(HEADINGS) + "|")
    outcomes = []
    for scenario in SCENARIOS:
        if all(word in str(scenario) for word in sys.argv[1:]):
            outcomes.append(run(scenario))
            print("|", " | ".join(cells(outcomes[-1])), "|", flush=True)
    if not outcomes:
        sys.exit(f"no conversation has such a name; one is {SCENARIOS[0]}")
    passed = sum(outcome.passed for outcome in outcomes)
    turns = sum(len(outcome.obeyed) + len(outcome.ignored) for outcome in outcomes)
    configured = min(
        (
            idle.advice.used_tokens / outcome.scenario.limit
            for outcome in outcomes
            for idle in (*outcome.obeyed, *outcome.ignored)
            if idle.advice.compact and not outcome.scenario.first_window
        ),
        default=float("nan"),
    )
    print(
        f"\n{passed} of {len(outcomes)} conversations ({turns:,} turns) met every condition; the "
        f"plain rule was in time in {sum(outcome.plain_in_time for outcome in outcomes)}. "
        f"Earliest advice: {min(outcome.earliest for outcome in outcomes):.1%} of the real limit, "
        f"and {configured:.1%} of the configured one. "
        f"Largest turn: {max(outcome.largest_turn for outcome in outcomes):.1%} of that. "
        f"Largest error of `displayPercent`: {max(outcome.ring_error for outcome in outcomes)}. "
        f"Largest error of `usedTokens`: {max(outcome.count_error for outcome in outcomes)}."
    )
    return int(passed < len(outcomes))


if __name__ == "__main__":
    sys.exit(main())
