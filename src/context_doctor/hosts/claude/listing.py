"""Builds the skill listing, and fits it into its budget as Claude Code does."""

import re
import time
from collections.abc import Iterator, Sequence
from unicodedata import combining, east_asian_width

from context_doctor.core.model import Catalog, LeftOut, OffSwitch, Phrase, Skill, Value
from context_doctor.core.setting_syntax import Setting
from context_doctor.core.tokens import byte_size, count, well_formed
from context_doctor.hosts.claude.config_file import Json, table
from context_doctor.hosts.claude.settings import Settings
from context_doctor.hosts.claude.skill_file import HIDE, ClaudeCandidate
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
_MINIMAL = Phrase(
    "CLAUDE_CODE_SIMPLE turns the listing off.", "CLAUDE_CODE_SIMPLE 关闭了技能列表。"
)
_HOW_TO_HIDE = Phrase(
    "Add this line to its front matter; typing /name still loads it.",
    "把这一行加入它的前置信息；输入 /名称 仍可加载它。",
)


class _Row(Value, frozen=True):
    name: str
    bare: str  # Its line without a description.
    extra: int  # The characters that the description adds.
    fixed: bool  # The budget does not change it.
    candidate: ClaudeCandidate | None  # None for a built-in.
    text: str = ""  # The description as the listing shows it.
    cut: bool = False


def build_catalog(
    candidates: Sequence[ClaudeCandidate], settings: Settings, built_in: Sequence[str], usage: Json
) -> BuiltCatalog:
    left_out = [candidate.hidden for candidate in candidates if candidate.hidden]
    visible = [candidate for candidate in candidates if not candidate.hidden]
    if settings.minimal or settings.denies("Skill"):
        why = _MINIMAL if settings.minimal else _NO_TOOL
        left_out += (LeftOut("skill", c.origin.path, c.name, "hidden", why) for c in visible)
        return BuiltCatalog(left_out=tuple(left_out))
    winners: dict[str, ClaudeCandidate] = {}
    for candidate in visible:
        if (winner := winners.setdefault(candidate.name, candidate)) is not candidate:
            left_out.append(shadowed_skill(candidate.name, candidate.origin, winner.origin))
    aliased = _with_alias([candidate for candidate in candidates if not candidate.scoped], settings)
    rows = []
    for name, candidate in winners.items():
        if _overridable(candidate) and settings.hides(name):
            left_out.append(LeftOut("skill", candidate.origin.path, name, "hidden", _OVERRIDDEN))
        else:
            rows.append(_own_row(candidate, candidate.real_path in aliased, settings))
    rows += (row for row in _built_in_rows(built_in, settings) if row.name not in winners)
    described = _described(rows, settings.listing_budget, usage)
    skills, (size, tokens) = [], settings.family.listing
    for row in rows:
        skill, line_bytes = _listed(row, settings, described=row.name in described)
        skills.append(skill)
        size, tokens = size + line_bytes, tokens + skill.tokens
        if skill.clipped and not skill.sent:
            left_out.append(_name_only(skill, settings.listing_budget))
    conflicts = name_clashes(((c.name, c.origin) for c in visible), all_sent=False)
    catalog = Catalog(tuple(skills), size, tokens) if skills else Catalog()
    return BuiltCatalog(catalog, conflicts, tuple(left_out))


def _overridable(candidate: ClaudeCandidate) -> bool:
    return not candidate.origin.source.startswith("plugin")


def _with_alias(candidates: Sequence[ClaudeCandidate], settings: Settings) -> set[str]:
    """The real paths of the skills that are also listed under their front matter's `name`."""
    taken = {*settings.family.skills, *_SLASH_COMMANDS.split(), *(c.name for c in candidates)}
    first = {c.title: c.real_path for c in reversed(candidates) if c.title not in taken}
    return {path for title, path in first.items() if re.fullmatch(r"[\w.:-]+", title)}


def _built_in_rows(names: Sequence[str], settings: Settings) -> Iterator[_Row]:
    for name in names:
        skill = settings.family.skills[name]
        bare = settings.skill_overrides.get(name) == "name-only"
        whole = 0 if bare else skill.length - len(f"- {name}")
        extra = min(whole, settings.max_description + len(": "))
        fixed = skill.keeps_text or not extra
        yield _Row(name, f"- {name}", extra, fixed, candidate=None, cut=extra < whole)


def _own_row(candidate: ClaudeCandidate, alias: bool, settings: Settings) -> _Row:
    name, title, most = candidate.name, candidate.title, settings.max_description
    if _overridable(candidate) and settings.skill_overrides.get(name) == "name-only":
        return _Row(name, f"- {name}", extra=0, fixed=True, candidate=candidate)
    head = f"- {name} ({title})" if alias else f"- {name}"
    escaped = candidate.description.replace("<", "&lt;").replace(">", "&gt;")
    text = well_formed(clip(escaped, most, "…")) if len(escaped) > most // 2 else escaped
    return _Row(
        name,
        head,
        _width(text) + 2,
        fixed=False,
        candidate=candidate,
        text=text,
        cut=text != escaped,
    )


def _width(text: str) -> int:
    """The width in terminal columns, which is the unit of the listing's budget."""
    others = re.findall(r"[^\0-~]", text)
    return len(text) + sum(-1 if combining(c) else east_asian_width(c) in "WF" for c in others)


def _described(rows: Sequence[_Row], budget: int, usage: Json) -> set[str]:
    """The skills whose description fits the budget. The most used ones are tried first."""
    room = budget + 1 - sum(_width(row.bare) + 1 + row.extra * row.fixed for row in rows)
    described = {row.name for row in rows if row.fixed and row.extra}
    now = time.time() * 1000

    def score(row: _Row) -> float:
        match table(usage, row.name):
            case {"usageCount": int(times), "lastUsedAt": int(last) | float(last)} if (
                max(abs(times), abs(last)) < 1e18
            ):
                return float(times * max(0.5 ** (max(now - last, 0) / _WEEK_MS), 0.1))
        return 0

    for row in sorted((row for row in rows if not row.fixed), key=score, reverse=True):
        if row.extra <= room:
            room -= row.extra
            described.add(row.name)
    return described


def _listed(row: _Row, settings: Settings, *, described: bool) -> tuple[Skill, int]:
    """The skill, and the bytes of its line with its line break."""
    if row.candidate is None:
        bare = Size(len(row.bare) + 1, count(f"{row.bare}\n", settings.vocabulary))
        size, tokens = settings.family.skills[row.name].line if described else bare
        if described and row.cut:  # Its text is not stored, so scale its recorded size.
            share = row.extra / (settings.family.skills[row.name].length - len(row.bare))
            size = bare.bytes + row.extra - 1 + byte_size("…")
            tokens = bare.tokens + round((tokens - bare.tokens) * share)
        built_in = Skill(
            row.name,
            BUILT_IN,
            description="",
            sent="",
            tokens=tokens,
            description_tokens=tokens - bare.tokens,
            stock=True,
        )
        return built_in, size
    found = row.candidate
    description, origin = found.description, found.origin
    line, text, sent = f"{row.bare}\n", "", ""
    if described:
        line, text = f"{row.bare}: {row.text}\n", row.text
        sent = text.replace("&lt;", "<").replace("&gt;", ">") if row.cut else description
    costs = count(line, settings.vocabulary), count(text, settings.vocabulary)
    everywhere = not origin.source.startswith("project")
    off = OffSwitch(origin.path or "", "yaml", (Setting(HIDE, True),), _HOW_TO_HIDE, everywhere)
    clipped = sent != description and not row.fixed
    skill = Skill(
        found.name,
        origin,
        description,
        sent,
        *costs,
        clipped=clipped,
        line=found.line,
        body=found.body,
        off=None if origin.source.endswith("workflow") else off,
    )
    return skill, byte_size(line)


def _name_only(skill: Skill, budget: int) -> LeftOut:
    reason = Phrase(
        f"The listing is over its budget of {budget:,} characters, so only the name is sent.",
        f"技能列表超出 {budget:,} 个字符的预算，因此只发送了名称。",
    )
    return LeftOut("skill", skill.origin.path, skill.name, "truncated", reason, line=skill.line)
