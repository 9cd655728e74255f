"""Builds the catalog from the skills that Codex found, within its budget."""

import os
from collections.abc import Iterator, Sequence

from context_doctor.core.model import Catalog, LeftOut, OffSwitch, Phrase, Skill, Value
from context_doctor.core.setting_syntax import Setting
from context_doctor.core.tokens import byte_size, count
from context_doctor.hosts.codex.config import Config
from context_doctor.hosts.codex.skills import CodexCandidate
from context_doctor.hosts.codex.stock import Model, stock
from context_doctor.hosts.shared.skills import BuiltCatalog, Root, name_clashes
from context_doctor.hosts.shared.stock import BUILT_IN

_SCOPES = ("built", "admin", "project", "user")
_MAX_DESCRIPTION, _MAX_BUDGET = 1_024, 10_000
_HOW_TO_HIDE = Phrase("Add these lines to Codex's config.", "把这几行加入 Codex 的配置文件。")
_HOW_TO_SET_POLICY = Phrase(
    "Set this in the skill's agents/openai.yaml; typing $name still loads it.",
    "在该技能的 agents/openai.yaml 中这样设置；输入 $名称 仍可加载它。",
)


class _Layout(Value, frozen=True):
    """One layout of the catalog: with path aliases or without.

    Codex sends the one that scores higher.
    """

    places: list[str]
    sent: Sequence[str | None]
    score: tuple[int, int, int]  # More skills, then more of their descriptions, then a lower cost.


def built_ins(root: Root) -> Iterator[CodexCandidate]:
    """Built-in skills. Only their descriptions' sizes are recorded, so filler stands in."""
    for name, size in stock().skills.items():
        real = os.path.join(root.path, name, "SKILL.md")
        yield CodexCandidate(
            name,
            "x" * (size.bytes - 1),
            BUILT_IN,
            root=root,
            relative=f"{name}/SKILL.md",
            real_path=real,
        )


def build_catalog(
    candidates: Sequence[CodexCandidate],
    real_roots: dict[Root, str],
    config: Config,
    model: Model,
    config_path: str,
) -> BuiltCatalog:
    """Fit the skills into the budget. `real_roots` is in the order in which Codex numbers them."""
    if not candidates or not config.skills.include_instructions:
        return BuiltCatalog()
    listed = sorted(candidates, key=_rank)
    described, budget = not config.features.omit_skill_descriptions, _budget(config, model)
    wanted = [_clipped(c.description) if described else "" for c in listed]
    roots = {root: real.replace(os.sep, "/") for root, real in real_roots.items()}
    used = {candidate.root for candidate in listed}
    folders = list(dict.fromkeys(real for root, real in roots.items() if root in used))
    table = "".join(f"- `r{n}` = `{folder}`\n" for n, folder in enumerate(folders))
    aliases = {root: f"r{folders.index(roots[root])}" for root in used}
    layout = _lay_out(listed, wanted, aliases, budget, _table_cost(table, described))
    frame = stock().wrappers[model.wrapper].aliased[described]
    if (absolute := _lay_out(listed, wanted, roots, budget, 0)).score >= layout.score:
        layout, frame, table = absolute, stock().wrappers[model.wrapper].absolute[described], ""
    skills, left_out = [], []
    size, tokens = frame.bytes + byte_size(table), frame.tokens + count(table, "o200k")
    for candidate, place, sent in zip(listed, layout.places, layout.sent, strict=True):
        if sent is not None:
            skills.append(_listed(candidate, place, sent, config, config_path))
            size += byte_size(_line(candidate.name, sent, place))
            tokens += skills[-1].tokens
        elif candidate.root.source != "built-in":
            left_out.append(_omitted(candidate, budget))
    conflicts = name_clashes(((skill.name, skill.origin) for skill in skills), all_sent=True)
    return BuiltCatalog(Catalog(tuple(skills), size, tokens), conflicts, tuple(left_out))


def _lay_out(
    listed: list[CodexCandidate], wanted: list[str], roots: dict[Root, str], budget: int, table: int
) -> _Layout:
    places = [f"{roots[candidate.root]}/{candidate.relative}" for candidate in listed]
    bare = [byte_size(_line(c.name, "", place)) for c, place in zip(listed, places, strict=True)]
    sent = _divide_budget(bare, wanted, budget - table)
    kept = [(size, text) for size, text in zip(bare, sent, strict=True) if text is not None]
    spent = table + sum(_cost(size + byte_size(text) + bool(text)) for size, text in kept)
    return _Layout(places, sent, (len(kept), sum(len(text) for _, text in kept), -spent))


def _table_cost(table: str, described: bool) -> int:
    """The net cost of the table of path aliases, which replaces a longer introduction."""
    wrapper, tags = stock().wrappers["short"], len("<skills_instructions></skills_instructions>")
    aliased = _cost(wrapper.aliased[described].bytes + byte_size(table) - tags)
    return max(aliased - _cost(wrapper.absolute[described].bytes - tags), 0)


def _rank(candidate: CodexCandidate) -> tuple[int, str, str]:
    scope = candidate.root.source.partition("-")[0]
    return _SCOPES.index(scope), candidate.name, candidate.real_path


def _budget(config: Config, model: Model) -> int:
    if config.skills.max_context_tokens:
        return min(config.skills.max_context_tokens, _MAX_BUDGET)
    return max(model.window_with(config.model_context_window) // 50, 1)


def _clipped(text: str) -> str:
    return text if len(text) <= _MAX_DESCRIPTION else f"{text[: _MAX_DESCRIPTION - 3]}..."


def _line(name: str, description: str, place: str) -> str:
    return f"- {name}: {description}{' ' if description else ''}(file: {place})\n"


def _cost(size: int) -> int:
    return (size + 3) // 4


def _divide_budget(bare: list[int], wanted: list[str], budget: int) -> Sequence[str | None]:
    """What is sent of each description; None where even the bare line does not fit."""
    pairs = zip(bare, wanted, strict=True)
    if sum(_cost(size + byte_size(text) + bool(text)) for size, text in pairs) <= budget:
        return wanted
    if (room := budget - sum(map(_cost, bare))) < 0:
        kept: list[str | None] = []
        for cost in map(_cost, bare):
            kept.append("" if cost <= budget else None)
            budget -= cost if cost <= budget else 0
        return kept
    # One character for each skill in turn, until none can afford another.
    sizes, lengths, growing = list(bare), [0] * len(bare), list(range(len(bare)))
    while growing:
        grown = []
        for n in growing:
            if character := wanted[n][lengths[n] : lengths[n] + 1]:
                size = sizes[n] + byte_size(character) + (not lengths[n])
                if (step := _cost(size) - _cost(sizes[n])) <= room:
                    room, sizes[n], lengths[n] = room - step, size, lengths[n] + 1
                    grown.append(n)
        growing = grown
    return [text[:length] for text, length in zip(wanted, lengths, strict=True)]


def _listed(
    candidate: CodexCandidate, place: str, sent: str, config: Config, config_path: str
) -> Skill:
    name, description, origin = candidate.name, candidate.description, candidate.origin
    if candidate.root.source == "built-in":
        share = round(stock().skills[name].tokens * len(sent) / len(description))
        tokens = count(_line(name, "", place), "o200k") + share
        off = _off_switch(config_path, ("name", name), all_projects=True)
        return Skill(
            name, BUILT_IN, "", "", tokens=tokens, description_tokens=share, stock=True, off=off
        )
    clipped = sent != description and not config.features.omit_skill_descriptions
    if origin.source.startswith("project"):
        off = _policy_switch(candidate.real_path)
    else:
        off = _off_switch(config_path, ("path", candidate.real_path), all_projects=True)
    return Skill(
        name,
        origin,
        description,
        sent=sent,
        tokens=count(_line(name, sent, place), "o200k"),
        description_tokens=count(sent, "o200k"),
        clipped=clipped,
        line=candidate.line,
        body=candidate.body,
        off=off,
    )


def _policy_switch(skill_file: str) -> OffSwitch:
    """The setting that hides a skill for a whole team.

    Codex ignores a project's `skills.config`.
    """
    path = os.path.join(os.path.dirname(skill_file), "agents", "openai.yaml")
    setting = Setting("allow_implicit_invocation", False, table=("policy",))
    return OffSwitch(path, "yaml", (setting,), _HOW_TO_SET_POLICY, False)


def _off_switch(config_path: str, entry: tuple[str, str], *, all_projects: bool) -> OffSwitch:
    setting = Setting("enabled", False, table=("skills", "config"), entry=entry)
    return OffSwitch(config_path, "toml", (setting,), _HOW_TO_HIDE, all_projects)


def _omitted(candidate: CodexCandidate, budget: int) -> LeftOut:
    reason = Phrase(
        f"The skills before it use up the catalog's budget of {budget:,} tokens.",
        f"排在前面的技能已用完技能目录 {budget:,} token 的预算。",
    )
    return LeftOut("skill", candidate.origin.path, candidate.name, "dropped", reason, line=1)
