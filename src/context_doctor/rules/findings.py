"""An audit's findings: those of every rule, with the edits and moves that they advise."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from context_doctor.core.model import Context, Finding, worst_first
from context_doctor.core.settings import Settings
from context_doctor.core.tree import Tree
from context_doctor.rules import size
from context_doctor.rules.copies import REPEATS
from context_doctor.rules.review import Review

if TYPE_CHECKING:
    from context_doctor.rules.proof import Forecast


def find(
    context: Context,
    tree: Tree,
    settings: Settings,
    forecast: "Callable[[Context], Forecast] | None" = None,
) -> list[Finding]:
    """Worst first. For many directories of one tree, keep a `Review`.

    Without a `forecast` to prove and measure them, no finding has edits.
    """
    findings = Review(tree, settings).find(context)
    # Both kinds of advice are slow to load, so only an audit that needs one loads it.
    if forecast and any(finding.rule in REPEATS for finding in findings):
        from context_doctor.rules.advice import with_edits

        findings = with_edits(findings, context, tree, forecast)
    if forecast and size.RULE not in settings.disable and size.may_be_worth_moving(context):
        from context_doctor.rules.movable import with_moves

        findings = with_moves(findings, context, tree, forecast)
    return worst_first(findings)
