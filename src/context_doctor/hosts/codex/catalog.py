"""From the skills that Codex found to the catalog that its budget allows."""

import json
import os
from collections.abc import Iterator, Sequence

from context_doctor.hosts.clients.omissions import Settled, name_clashes
from context_doctor.hosts.clients.stock import BUILT_IN
from context_doctor.hosts.codex.config import Config
from context_doctor.hosts.codex.skill_file import Header
from context_doctor.hosts.codex.skills import Candidate, Root
from context_doctor.hosts.codex.stock import Model, stock
from context_doctor.model import Catalog, LeftOut, OffSwitch, Origin, Phrase, Skill
from context_doctor.tokens import byte_size, count

_SCOPES = ("built", "admin", "project", "user")
_MAX_DESCRIPTION, _MAX_BUDGET = 1_024, 10_000
_HOW_TO_HIDE = Phrase("Add these lines to Codex's config.", "把这几行加入 Codex 的配置文件。")


def built_ins(root: Root) -> Iterator[Candidate]:
    """Only the size of their descriptions is kept, and that is all the budget needs."""
    for name, size in stock().skills.items():
        header = Header(name, "x" * (size.bytes - 1), 1, "")
        real = os.path.join(root.path, name, "SKILL.md")
        yield Candidate(name, header, root, f"{name}/SKILL.md", real, True)


def settle(
    candidates: Sequence[Candidate],
    real_roots: dict[Root, str],
    config: Config,
    model: Model,
    config_path: str,
) -> Settled:
    """`real_roots` is in the order in which Codex numbers them."""
    if not candidates or not config.skills.include_instructions:
        return Settled()
    listed = sorted(candidates, key=_rank)
    used = {candidate.root for candidate in listed}
    folders = list(dict.fromkeys(real for root, real in real_roots.items() if root in used))
    places = [f"r{folders.index(real_roots[c.root])}/{c.relative}" for c in listed]
    wanted = [
        "" if config.features.omit_skill_descriptions else _clipped(c.header.description)
        for c in listed
    ]
    budget = _budget(config, model)
    bare = [byte_size(_line(c.name, "", place)) for c, place in zip(listed, places, strict=True)]
    skills, left_out = [], []
    size, tokens = model.catalog
    for candidate, place, sent in zip(listed, places, _share(bare, wanted, budget), strict=True):
        if sent is not None:
            skills.append(_listed(candidate, place, sent, config, config_path))
            size += byte_size(_line(candidate.name, sent, place))
            tokens += skills[-1].tokens
        elif candidate.root.source != "built-in":
            left_out.append(_omitted(candidate, budget))
    table = "".join(f"- `r{n}` = `{f.replace(os.sep, '/')}`\n" for n, f in enumerate(folders))
    more = (byte_size(table), count(table, "o200k")) if skills else stock().unaliased
    catalog = Catalog(tuple(skills), size + more[0], tokens + more[1])
    conflicts = name_clashes(((skill.name, skill.origin) for skill in skills), all_sent=True)
    return Settled(catalog, conflicts, tuple(left_out))


def _rank(candidate: Candidate) -> tuple[int, str, str]:
    scope = candidate.root.source.partition("-")[0]
    return _SCOPES.index(scope), candidate.name, candidate.real_path


def _budget(config: Config, model: Model) -> int:
    if config.skills.max_context_tokens:
        return min(config.skills.max_context_tokens, _MAX_BUDGET)
    return max(min(config.model_context_window or model.window, model.max_window) // 50, 1)


def _clipped(text: str) -> str:
    return text if len(text) <= _MAX_DESCRIPTION else f"{text[: _MAX_DESCRIPTION - 3]}..."


def _line(name: str, description: str, place: str) -> str:
    return f"- {name}: {description}{' ' if description else ''}(file: {place})\n"


def _cost(size: int) -> int:
    return (size + 3) // 4


def _share(bare: list[int], wanted: list[str], budget: int) -> Sequence[str | None]:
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
    sizes, lengths, growing = list(bare), [0] * len(bare), range(len(bare))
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


def _listed(candidate: Candidate, place: str, sent: str, config: Config, config_path: str) -> Skill:
    name, (_, description, line, body) = candidate.name, candidate.header
    if candidate.root.source == "built-in":
        share = round(stock().skills[name].tokens * len(sent) / len(description))
        tokens = count(_line(name, "", place), "o200k") + share
        off = OffSwitch(config_path, _rule("name", name), _HOW_TO_HIDE, True)
        return Skill(name, BUILT_IN, "", "", tokens, share, stock=True, off=off)
    origin = Origin(candidate.root.source, "filesystem", candidate.path)
    costs = count(_line(name, sent, place), "o200k"), count(sent, "o200k")
    clipped = sent != description and not config.features.omit_skill_descriptions
    everywhere = not origin.source.startswith("project")
    off = OffSwitch(config_path, _rule("path", candidate.real_path), _HOW_TO_HIDE, everywhere)
    return Skill(name, origin, description, sent, *costs, clipped, line, body, off=off)


def _rule(key: str, value: str) -> str:
    return f"[[skills.config]]\n{key} = {json.dumps(value, ensure_ascii=False)}\nenabled = false"


def _omitted(candidate: Candidate, budget: int) -> LeftOut:
    reason = Phrase(
        f"The skills before it use up the catalog's budget of {budget:,} tokens.",
        f"排在前面的技能已用完技能目录 {budget:,} token 的预算。",
    )
    return LeftOut("skill", candidate.path, candidate.name, "dropped", reason, 1)
