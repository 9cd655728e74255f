"""From the tally of the sessions to the history report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from context_doctor.core.model import Language, Severity
from context_doctor.core.sessions import Key
from context_doctor.features.history import words
from context_doctor.features.history.evidence import Cut, Judged, Verdict
from context_doctor.features.history.on_demand import Advice
from context_doctor.features.history.result import (
    Billed,
    CacheBreak,
    Day,
    History,
    Idle,
    ItemUsage,
    OtherUse,
    Prices,
    ServerUsage,
    Skipped,
    Suggestion,
)
from context_doctor.features.history.tally import Tally

_HIGH_TOKENS, _MEDIUM_TOKENS = 2_000, 500


def build_history(
    here: Tally,
    elsewhere: Tally,
    judged: dict[Key, Judged],
    cuts: Sequence[Cut],
    *,
    host: str,
    on_demand: Sequence[Advice],
    root: str | None,
    min_days: int,
    prices: Prices | None,
    lang: Language,
) -> History:
    rows = sorted(
        judged.values(), key=lambda r: (-r.account.carried_tokens, str(r.account.item.key))
    )
    items = tuple(_items(rows))
    requests, resident = here.requests.total(), here.resident.total()
    billed = here.hit + here.miss
    unused, too_new = _idle(items, "unused", resident), _idle(items, "new", resident)
    suggestions = (_suggestion(cut, here, elsewhere, root, lang) for cut in cuts)
    return History(
        host=host,
        root=root,
        since=_moment(here.since) if here.since else None,
        min_days=min_days,
        headline=words.headline(unused, too_new, requests, resident, partial=here.partial).say(
            lang
        ),
        sessions=here.sessions,
        subagent_sessions=here.subagent_sessions,
        requests=requests,
        summary_requests=here.summaries,
        billed_prompt_tokens=billed,
        resident_tokens=resident,
        billed=_billed(here.hit, here.miss, billed, prices),
        billed_resident=_billed(here.resident_hit, here.resident_miss, billed, prices),
        prices=prices,
        unused=unused,
        too_new=too_new,
        items=items,
        servers=tuple(_servers(rows, items)),
        other_uses=tuple(
            OtherUse(key.kind, key.name, uses)
            for key, uses in sorted(here.ledger.uses.items(), key=lambda u: (-u[1], u[0][:2]))
            if here.lacks and key not in judged
        ),
        cache_breaks=tuple(
            CacheBreak(b.session, _moment(b.time), b.changes, b.rebilled_tokens, b.added_tokens)
            for b in sorted(here.breaks, key=lambda b: (b.time, b.session))
        ),
        trend=tuple(
            Day(day, count, round(here.resident[day] / count))
            for day, count in sorted(here.requests.items())
        ),
        estimated_models=tuple(sorted(here.estimated_models)),
        gaps=tuple(words.gap(*lack).say(lang) for lack in sorted(here.lacks.items())),
        skipped=tuple(
            Skipped(path, reason.say(lang))
            for path, reason in sorted(here.problems + elsewhere.problems)
        ),
        suggestions=(
            *(_on_demand(advice, lang) for advice in on_demand),
            *sorted(suggestions, key=lambda s: (-s.saves_tokens, s.names)),
        ),
        resident_is_partial=here.partial,
        regular_tools=here.habits.regular,
    )


def _usage(row: Judged) -> dict[str, Any]:
    account, uses, verdict = row
    return {
        "name": account.item.key.name,
        "tokens": account.item.tokens,
        "requests": account.requests,
        "sessions": account.sessions,
        "carried_tokens": account.carried_tokens,
        "uses": uses,
        "tokens_per_use": round(account.carried_tokens / uses) if uses else None,
        "verdict": verdict,
        "first_seen": _moment(account.first),
    }


def _items(rows: list[Judged]) -> Iterator[ItemUsage]:
    for row in rows:
        item = row.account.item
        kind, _, path = item.key
        if kind != "server":
            yield ItemUsage(
                **_usage(row), kind=kind, server=item.server, path=path, stock=item.stock
            )


def _servers(rows: list[Judged], items: Sequence[ItemUsage]) -> Iterator[ServerUsage]:
    tools = Counter(item.server for item in items if item.verdict != "gone")
    used = Counter(item.server for item in items if item.uses)
    for row in rows:
        kind, name, _ = row.account.item.key
        if kind == "server":
            yield ServerUsage(**_usage(row), tools=tools[name], used_tools=used[name])


def _idle(items: Sequence[ItemUsage], verdict: Verdict, resident: int) -> Idle:
    idle = [item for item in items if item.verdict == verdict]
    kinds = Counter(item.kind for item in idle)
    carried = sum(item.carried_tokens for item in idle)
    return Idle(kinds["tool"], kinds["skill"], carried, _share(carried, resident), kinds["agent"])


def _billed(hit: int, miss: int, whole: int, prices: Prices | None) -> Billed:
    cost = round((hit * prices.cache_hit + miss * prices.cache_miss) / 1e6, 6) if prices else None
    return Billed(hit + miss, hit, miss, _share(hit + miss, whole), cost)


def _suggestion(
    cut: Cut, here: Tally, elsewhere: Tally, root: str | None, lang: Language
) -> Suggestion:
    saves = min(item.saves_tokens for item in cut.items)
    shared = cut.off.all_projects
    text = words.advice(
        cut,
        saves,
        _moment(max(cut.first, here.since))[:10],
        elsewhere.requests.total() if root and shared else None,
        len({path for path, _ in here.problems + (elsewhere.problems if shared else [])}),
    )
    return Suggestion(
        severity=_severity(saves),
        text=text.say(lang),
        rule=words.rule_of(cut),
        names=tuple(item.key.name for item in cut.items),
        saves_tokens=saves,
        file=cut.off.file,
        setting=cut.off.setting,
        syntax=cut.off.syntax,
        how=cut.off.directions.say(lang),
    )


def _on_demand(advice: Advice, lang: Language) -> Suggestion:
    switch = advice.plan.switch
    return Suggestion(
        severity=_severity(switch.saves_tokens),
        text=advice.text.say(lang),
        rule=advice.rule,
        names=advice.plan.tools,
        saves_tokens=switch.saves_tokens,
        file=switch.file,
        setting=switch.setting,
        syntax=switch.syntax,
        how=switch.directions.say(lang),
    )


def _severity(saves: int) -> Severity:
    return "high" if saves >= _HIGH_TOKENS else "medium" if saves >= _MEDIUM_TOKENS else "low"


def _share(part: int, whole: int) -> float:
    return round(part / whole, 4) if whole else 0.0


@lru_cache(maxsize=1024)
def _moment(time: int) -> str:
    """The time in ISO 8601, in the local zone."""
    seconds = min(max(time // 1000, 86_400), 2**34)  # The range that Windows can convert.
    return datetime.fromtimestamp(seconds, UTC).astimezone().isoformat()
