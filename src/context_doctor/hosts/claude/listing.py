"""From the skills that Claude Code found to the listing that its budget allows."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from context_doctor.core.model import Catalog, LeftOut, OffSwitch, Phrase, Skill
from context_doctor.core.setting_syntax import Setting
from context_doctor.core.tokens import byte_size, count, well_formed
from context_doctor.hosts.claude.settings import Settings, Usage
from context_doctor.hosts.claude.skills import HIDE, Candidate
from context_doctor.hosts.claude.stock import stock
from context_doctor.hosts.shared.javascript import clip
from context_doctor.hosts.shared.skills import BuiltCatalog, name_clashes, shadowed_skill
from context_doctor.hosts.shared.stock import BUILT_IN, Size

_WEEK_MS = 7 * 86_400_000
_SLASH_COMMANDS = """
    add-dir agents batch branch btw bug clear color compact config context copy debug diff doctor
    effort exit export fast feedback fork goal help hooks ide insights keybindings login logout mcp
    memory mobile model output-style passes permissions plan plugin recap release-notes
    reload-plugins rename resume rewind sandbox skills status statusline tasks team-onboarding
    terminal-setup theme usage verify
"""
_OVERRIDDEN = Phrase("skillOverrides hides it from the model.", "skillOverrides 对模型隐藏了它。")
_NO_TOOL = Phrase(
    "permissions.deny removes the Skill tool, so no skill is listed.",
    "permissions.deny 禁用了 Skill 工具，因此不会列出任何技能。",
)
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
) -> BuiltCatalog:
    left_out = [candidate.hidden for candidate in candidates if candidate.hidden]
    visible = [candidate for candidate in candidates if not candidate.hidden]
    if "Skill" in settings.denied:
        left_out += (LeftOut("skill", c.origin.path, c.name, "hidden", _NO_TOOL) for c in visible)
        return BuiltCatalog(left_out=tuple(left_out))
    winners: dict[str, Candidate] = {}
    for candidate in visible:
        if (winner := winners.setdefault(candidate.name, candidate)) is not candidate:
            left_out.append(shadowed_skill(candidate.name, candidate.origin, winner.origin))
    aliased = _with_alias([candidate for candidate in candidates if not candidate.scoped])
    rows = []
    for name, candidate in winners.items():
        if _overridable(candidate) and settings.hides(name):
            left_out.append(LeftOut("skill", candidate.origin.path, name, "hidden", _OVERRIDDEN))
        else:
            rows.append(_own_row(candidate, candidate.real_path in aliased, settings))
    rows += (row for row in _built_in_rows(settings) if row.name not in winners)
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
    return BuiltCatalog(catalog, conflicts, tuple(left_out))


def _overridable(candidate: Candidate) -> bool:
    return not candidate.origin.source.startswith("plugin")


def _with_alias(candidates: Sequence[Candidate]) -> set[str]:
    """The real paths of the skills whose own `name` is free, and so is shown as an alias."""
    taken = {*stock().skills, *_SLASH_COMMANDS.split(), *(c.name for c in candidates)}
    first = {c.title: c.real_path for c in reversed(candidates) if c.title not in taken}
    return {path for title, path in first.items() if re.fullmatch(r"[\w.:-]+", title)}


def _built_in_rows(settings: Settings) -> Iterator[_Row]:
    for name, skill in stock().skills.items():
        if settings.lists_built_in(name):
            bare = settings.overrides.get(name) == "name-only"
            whole = 0 if bare else skill.length - len(f"- {name}")
            extra = min(whole, settings.max_description + len(": "))
            settled = skill.keeps_text or not extra
            yield _Row(name, f"- {name}", extra, settled, None, cut=extra < whole)


def _own_row(candidate: Candidate, alias: bool, settings: Settings) -> _Row:
    name, title, most = candidate.name, candidate.title, settings.max_description
    if _overridable(candidate) and settings.overrides.get(name) == "name-only":
        return _Row(name, f"- {name}", 0, True, candidate)
    head = f"- {name} ({title})" if alias else f"- {name}"
    escaped = candidate.description.replace("<", "&lt;").replace(">", "&gt;")
    text = well_formed(clip(escaped, most, "…")) if len(escaped) > most // 2 else escaped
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
        if described and row.cut:  # Its text is not kept, so it is prorated.
            share = row.extra / (stock().skills[row.name].length - len(row.bare))
            size = bare.bytes + row.extra - 1 + byte_size("…")
            tokens = bare.tokens + round((tokens - bare.tokens) * share)
        return Skill(row.name, BUILT_IN, "", "", tokens, tokens - bare.tokens, stock=True), size
    name, _, description, origin, _, at, body, *_ = row.candidate
    line, text, sent = f"{row.bare}\n", "", ""
    if described:
        line, text = f"{row.bare}: {row.text}\n", row.text
        sent = text.replace("&lt;", "<").replace("&gt;", ">") if row.cut else description
    costs = count(line, "estimate"), count(text, "estimate")
    everywhere = not origin.source.startswith("project")
    off = OffSwitch(origin.path or "", "yaml", (Setting(HIDE, True),), _HOW_TO_HIDE, everywhere)
    clipped = sent != description and not row.settled
    skill = Skill(name, origin, description, sent, *costs, clipped, at, body, off=off)
    return skill, byte_size(line)


def _name_only(skill: Skill, budget: int) -> LeftOut:
    reason = Phrase(
        f"The listing is over its budget of {budget:,} characters, so only the name is sent.",
        f"技能列表超出 {budget:,} 个字符的预算，因此只发送了名称。",
    )
    return LeftOut("skill", skill.origin.path, skill.name, "truncated", reason, skill.line)
