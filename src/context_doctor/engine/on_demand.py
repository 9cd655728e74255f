"""The panel's card for tools on demand."""

from collections.abc import Collection

from context_doctor.core.deferral import LOAD_TOOLS, Plan
from context_doctor.core.model import Context, Language, Phrase, Value
from context_doctor.features.audit.switches import Switch
from context_doctor.features.wording import grouped
from context_doctor.hosts.dsh.tools.on_demand.additions import keeps_cache
from context_doctor.hosts.dsh.tools.on_demand.deferral import EVERYDAY, Deferral

_EFFECT = Phrase("Every tool stays callable.", "所有工具仍可调用。")


class Move(Value, frozen=True):
    name: str
    tools: int  # Of a server; 0 for a tool.


class Proposal(Value, frozen=True):
    patterns: tuple[str, ...]
    saves_tokens: int
    tools: int
    moves: list[Move]
    everyday: list[str]
    regular: list[str]
    switch: Switch  # For a page that cannot save settings.


class Offer(Value, frozen=True):
    applies: bool
    patterns: tuple[str, ...] = ()
    moved_tools: int = 0  # By those patterns.
    saved_tokens: int = 0  # Negative if the index costs more than the tools in it.
    cache_miss: bool = False  # Loading a tool rewrites the prompt.
    plan: Proposal | None = None


def offer_for(context: Context, regular: Collection[str], lang: Language) -> Offer:
    deferral = context.tools.deferral
    if not isinstance(deferral, Deferral):
        return Offer(applies=False)
    plan, patterns = deferral.move(regular), deferral.patterns
    names = [tool.name for tool in context.tools.items if tool.name != LOAD_TOOLS]
    kept = [name for name in names if not deferral.covers(name)]
    return Offer(
        applies=True,
        patterns=patterns,
        moved_tools=len(names) - len(kept),
        saved_tokens=deferral.tokens(()) - deferral.tokens(patterns),
        cache_miss=not keeps_cache(deferral.line, context.host.model or ""),
        plan=plan and _proposal(context, plan, kept, regular, lang),
    )


def _proposal(
    context: Context, plan: Plan, sent: list[str], regular: Collection[str], lang: Language
) -> Proposal:
    names, off = set(plan.tools), plan.switch
    moved = [tool for tool in context.tools.items if tool.name in names]
    servers = grouped((tool for tool in moved if tool.server), lambda tool: tool.server)
    return Proposal(
        patterns=plan.patterns,
        saves_tokens=off.saves_tokens,
        tools=len(names),
        moves=[Move(tools[0].server or "", len(tools)) for tools in servers]
        + [Move(tool.name, 0) for tool in moved if not tool.server],
        everyday=[name for name in sent if name in EVERYDAY],
        regular=[name for name in sent if name in regular and name not in EVERYDAY],
        switch=Switch(
            kind="tool",
            names=(),
            saves_tokens=off.saves_tokens,
            file=off.file,
            setting=off.setting,
            how=off.how.say(lang),
            effect=_EFFECT.say(lang),
            takes_effect=off.takes_effect,
        ),
    )
