"""From the skills that Claude Code found to the listing that its budget allows."""

import re
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from context_doctor.hosts.claude.settings import Settings, Usage
from context_doctor.hosts.claude.skills import HIDE, Candidate
from context_doctor.hosts.claude.stock import stock
from context_doctor.hosts.clients.omissions import Settled, name_clashes
from context_doctor.hosts.clients.stock import BUILT_IN, Size
from context_doctor.hosts.javascript import clip
from context_doctor.hosts.lookalikes import shadowed_skill
from context_doctor.model import Catalog, LeftOut, OffSwitch, Phrase, Skill
from context_doctor.tokens import byte_size, count, well_formed

_MAX_TEXT = 1_536
_WEEK_MS = 7 * 86_400_000
_OFF = ("off", "user-invocable-only")
_SLASH_COMMANDS = """
    add-dir agents batch branch btw bug clear color compact config context copy debug diff doctor
    effort exit export fast feedback fork goal help hooks ide insights keybindings login logout mcp
    memory mobile model output-style passes permissions plan plugin recap release-notes
    reload-plugins rename resume rewind sandbox skills status statusline tasks team-onboarding
    terminal-setup theme usage verify
"""
_OVERRIDDEN = Phrase("skillOverrides hides it from the model.", "skillOverrides 对模型隐藏了它。")
_HOW_TO_HIDE = Phrase(
    "Add this line to its front matter; typing /name still loads it.",
    "把这一行加入它的前置信息；输入 /名称 仍可加载它。",
)


class _Row(NamedTuple):
    name: str
    bare: str  # Its line without a description.
    extra: int  # The characters that the description adds.
    settled: bool  # The budget has no say in it.
    candidate: Candidate | None  # None for a built-in.
    text: str = ""  # The description as the listing spells it.
    cut: bool = False


def settle(
    candidates: Sequence[Candidate], settings: Settings, usage: Mapping[str, Usage]
) -> Settled:
    left_out = [candidate.hidden for candidate in candidates if candidate.hidden]
    visible = [candidate for candidate in candidates if not candidate.hidden]
    winners: dict[str, Candidate] = {}
    for candidate in visible:
        if (winner := winners.setdefault(candidate.name, candidate)) is not candidate:
            left_out.append(shadowed_skill(candidate.name, candidate.origin, winner.origin))
    aliased = _with_alias([candidate for candidate in candidates if not candidate.scoped])
    rows = []
    for name, candidate in winners.items():
        if _override(settings, name, candidate) in _OFF:
            left_out.append(LeftOut("skill", candidate.origin.path, name, "hidden", _OVERRIDDEN))
        else:
            rows.append(
                _own_row(
                    candidate, candidate.real_path in aliased, _override(settings, name, candidate)
                )
            )
    for name, (_, size, keeps_text) in stock().skills.items():
        override = settings.overrides.get(name)
        if name not in winners and override not in _OFF:
            extra = 0 if override == "name-only" else size - len(f"- {name}")
            rows.append(_Row(name, f"- {name}", extra, keeps_text or not extra, None))
    described = _described(rows, settings.listing_budget, usage)
    skills, (size, tokens) = [], stock().listing
    for row in rows:
        skill, line_bytes = _listed(row, row.name in described)
        skills.append(skill)
        size, tokens = size + line_bytes, tokens + skill.tokens
        if skill.clipped and not skill.sent:
            left_out.append(_name_only(skill, settings.listing_budget))
    conflicts = name_clashes(((c.name, c.origin) for c in visible), all_sent=False)
    catalog = Catalog(tuple(skills), size, tokens) if skills else Catalog()
    return Settled(catalog, conflicts, tuple(left_out))


def _override(settings: Settings, name: str, candidate: Candidate) -> str | None:
    return None if candidate.origin.source.startswith("plugin") else settings.overrides.get(name)


def _with_alias(candidates: Sequence[Candidate]) -> set[str]:
    """The real paths of the skills whose own `name` is free, and so is shown as an alias."""
    taken = {*stock().skills, *_SLASH_COMMANDS.split(), *(c.name for c in candidates)}
    first = {c.title: c.real_path for c in reversed(candidates) if c.title not in taken}
    return {path for title, path in first.items() if re.fullmatch(r"[\w.:-]+", title)}


def _own_row(candidate: Candidate, alias: bool, override: str | None) -> _Row:
    name, title = candidate.name, candidate.title
    if override == "name-only":
        return _Row(name, f"- {name}", 0, True, candidate)
    head = f"- {name} ({title})" if alias else f"- {name}"
    escaped = candidate.description.replace("<", "&lt;").replace(">", "&gt;")
    text = well_formed(clip(escaped, _MAX_TEXT, "…")) if len(escaped) > _MAX_TEXT // 2 else escaped
    return _Row(name, head, _width(text) + 2, False, candidate, text, text != escaped)


def _width(text: str) -> int:
    """The budget counts terminal columns."""
    others = re.findall(r"[^\0-~]", text)
    return len(text) + sum(-1 if combining(c) else east_asian_width(c) in "WF" for c in others)


def _described(rows: Sequence[_Row], budget: int, usage: Mapping[str, Usage]) -> set[str]:
    """Every name stays. A description goes whole or not at all, those most in use first."""
    room = budget + 1 - sum(_width(row.bare) + 1 + row.extra * row.settled for row in rows)
    described = {row.name for row in rows if row.settled and row.extra}
    now = time.time() * 1000

    def score(row: _Row) -> float:
        used = usage.get(row.name, Usage())
        weeks = max(now - used.last_used_at, 0) / _WEEK_MS
        return float(used.usage_count * max(0.5**weeks, 0.1))

    for row in sorted((row for row in rows if not row.settled), key=score, reverse=True):
        if row.extra <= room:
            room -= row.extra
            described.add(row.name)
    return described


def _listed(row: _Row, described: bool) -> tuple[Skill, int]:
    """The skill, and the bytes of its line with its line break."""
    if row.candidate is None:
        bare = Size(len(row.bare) + 1, count(f"{row.bare}\n", "estimate"))
        size, tokens = stock().skills[row.name].line if described else bare
        return Skill(row.name, BUILT_IN, "", "", tokens, tokens - bare.tokens, stock=True), size
    name, _, description, origin, _, at, body, *_ = row.candidate
    line, text, sent = f"{row.bare}\n", "", ""
    if described:
        line, text = f"{row.bare}: {row.text}\n", row.text
        sent = text.replace("&lt;", "<").replace("&gt;", ">") if row.cut else description
    costs = count(line, "estimate"), count(text, "estimate")
    everywhere = not origin.source.startswith("project")
    off = OffSwitch(origin.path or "", f"{HIDE}: true", _HOW_TO_HIDE, everywhere)
    clipped = sent != description and not row.settled
    skill = Skill(name, origin, description, sent, *costs, clipped, at, body, off=off)
    return skill, byte_size(line)


def _name_only(skill: Skill, budget: int) -> LeftOut:
    reason = Phrase(
        f"The listing is over its budget of {budget:,} characters, so only the name is sent.",
        f"技能列表超出 {budget:,} 个字符的预算，因此只发送了名称。",
    )
    return LeftOut("skill", skill.origin.path, skill.name, "truncated", reason, skill.line)
