"""Findings of one rule, folded into one card. The terminal, the model and the panel show these."""

from collections.abc import Iterable, Sequence
from typing import Literal

from context_doctor.core.model import SEVERITIES, Severity, Value
from context_doctor.features.audit.result import Suggestion
from context_doctor.features.audit.switches import Switch
from context_doctor.features.wording import grouped

# These are about cost even where no saving could be measured.
_TOOL_COSTS = {"on-demand", "server-size", "tool-count", "duplicate-tool"}
_TEXT_COSTS = {"instructions-size", "catalog-size", "twin-files", "duplicate-paragraph"}


class Entry(Value, frozen=True):
    text: str
    path: str | None = None
    line: int | None = None
    saves_tokens: int = 0
    switches: tuple[Switch, ...] = ()  # The settings that `text` says to apply.
    command: str = ""  # The shell command that `text` says to run.


class Card(Value, frozen=True):
    rule: str
    title: str
    kind: Literal["fault", "saving"]
    severity: Severity  # Of the worst entry.
    saves_tokens: int  # The sum over the entries, each of which was measured alone.
    entries: tuple[Entry, ...]
    edits_text: bool  # Its saving comes from editing an instruction file or a skill.


def card(rule: str, title: str, severity: Severity, entries: Sequence[Entry]) -> Card:
    saves = sum(entry.saves_tokens for entry in entries)
    is_saving = saves > 0 or rule in _TOOL_COSTS or rule in _TEXT_COSTS
    has_settings = any(entry.switches for entry in entries)
    return Card(
        rule=rule,
        title=title,
        kind="saving" if is_saving else "fault",
        severity=severity,
        saves_tokens=saves,
        entries=tuple(sorted(entries, key=lambda entry: -entry.saves_tokens)),
        edits_text=is_saving and not has_settings and rule not in _TOOL_COSTS,
    )


def cards_of(suggestions: Iterable[Suggestion], switches: Iterable[Switch] = ()) -> list[Card]:
    """One card a rule, from `suggestions` sorted worst first. A shared saving is counted once."""
    by_name = {(off.kind, name): off for off in switches for name in off.names}
    advised: set[tuple[str, str]] = set()

    def entry(found: Suggestion) -> Entry:
        kind: Literal["skill", "server"] = "skill" if found.rule == "catalog-size" else "server"
        keys = [(kind, name) for name in found.names]
        if keys and advised.issuperset(keys):
            return Entry(found.text, found.path, found.line)
        advised.update(keys)
        settings = tuple(by_name[key] for key in keys if key in by_name)
        return Entry(
            found.text,
            found.path,
            found.line,
            saves_tokens=found.saves_tokens,
            switches=settings,
            command=found.command,
        )

    return in_order(
        card(group[0].rule, group[0].title, group[0].severity, [*map(entry, group)])
        for group in grouped(suggestions, lambda found: found.rule)
    )


def in_order(cards: Iterable[Card]) -> list[Card]:
    """Alternate faults and savings, starting with the worst fault and the largest saving.

    In each pair, the more severe comes first.
    """
    worst_first = sorted(cards, key=lambda card: SEVERITIES.index(card.severity))
    faults = [card for card in worst_first if card.kind == "fault"]
    savings = [card for card in worst_first if card.kind == "saving"]
    savings.sort(key=lambda card: -card.entries[0].saves_tokens)
    ranked = [*enumerate(faults), *enumerate(savings)]
    ranked.sort(key=lambda pair: (pair[0], SEVERITIES.index(pair[1].severity)))
    return [card for _, card in ranked]
