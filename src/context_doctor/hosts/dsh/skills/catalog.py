"""Builds the catalog that DSH sends from the skills that it found."""

from collections.abc import Iterable
from functools import lru_cache

from context_doctor.core.model import Catalog, Conflict, LeftOut, OffSwitch, Phrase, Skill
from context_doctor.core.setting_syntax import Setting
from context_doctor.core.tokens import byte_size
from context_doctor.hosts.dsh.tokens import count
from context_doctor.hosts.shared.javascript import clip
from context_doctor.hosts.shared.skills import BuiltCatalog, Candidate, shadowed_skill

_WRAPPER_BYTES, _WRAPPER_TOKENS = 683, 145
RESENT_FEWER_BYTES, RESENT_FEWER_TOKENS = 137, 28
_HIDE = (Setting("disable-model-invocation", True),)
_HOW_TO_HIDE = Phrase(
    "Add this line to the skill's front matter; typing /name still loads it.",
    "把这一行加入该技能的前置信息；输入 /名称 仍可加载它。",
)
_HIDDEN = Phrase(
    "disable-model-invocation hides it from the model; only typing /name loads it.",
    "disable-model-invocation 对模型隐藏了它，只有输入 /名称 才会加载。",
)


def hidden(name: str, path: str | None, line: int) -> LeftOut:
    return LeftOut("skill", path, name, "hidden", _HIDDEN, line=line)


def build_catalog(candidates: Iterable[Candidate], max_length: int) -> BuiltCatalog:
    """Build the catalog. The first candidate of each name wins, even if it is hidden."""
    rivals: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        rivals.setdefault(candidate.name, []).append(candidate)
    skills, conflicts, left_out = [], [], []
    size = _WRAPPER_BYTES
    for name in sorted(rivals):
        winner, *losers = rivals[name]
        if winner.hidden:
            left_out.append(winner.hidden)
        else:
            skills.append(listed(winner, clip(winner.description, max_length)))
            size += _price(name, skills[-1].sent)[0]
        if losers:
            conflicts.append(Conflict(name, winner.origin, tuple(c.origin for c in losers)))
            left_out += (shadowed_skill(name, loser.origin, winner.origin) for loser in losers)
    tokens = _WRAPPER_TOKENS + sum(skill.tokens for skill in skills)
    catalog = Catalog(tuple(skills), size, tokens) if skills else Catalog()
    return BuiltCatalog(catalog, tuple(conflicts), tuple(left_out))


def with_skills(built: BuiltCatalog, more: Iterable[tuple[Skill, int]]) -> BuiltCatalog:
    """Add DSH's own skills, each given with its line's bytes. A skill on disk wins a name clash."""
    catalog = built.catalog
    taken = {skill.name for skill in catalog.skills} | {item.name for item in built.left_out}
    added = {skill: size for skill, size in more if skill.name not in taken}
    if not added:
        return built
    skills = tuple(sorted((*catalog.skills, *added), key=lambda skill: skill.name))
    size = (catalog.block_bytes or _WRAPPER_BYTES) + sum(added.values())
    tokens = _WRAPPER_TOKENS + sum(skill.tokens for skill in skills)
    return BuiltCatalog(Catalog(skills, size, tokens), built.conflicts, built.left_out)


def stock_tokens(catalog: Catalog) -> int:
    """What the catalog costs in an empty project."""
    own = sum(skill.tokens for skill in catalog.skills if skill.stock)
    return own and own + _WRAPPER_TOKENS


def resent(catalog: Catalog) -> Catalog:
    """The catalog in the shorter wrapper that the host uses for every copy but the first."""
    if not catalog.skills:
        return catalog
    size = catalog.block_bytes - RESENT_FEWER_BYTES
    return Catalog(catalog.skills, size, catalog.block_tokens - RESENT_FEWER_TOKENS)


def listed(candidate: Candidate, sent: str) -> Skill:
    """The skill as the catalog shows it, with `sent` for its description."""
    name, description, origin = candidate.name, candidate.description, candidate.origin
    _, tokens, description_tokens = _price(name, sent)
    everywhere = not origin.source.startswith("project")
    off = None
    if origin.path and not candidate.hidden:
        off = OffSwitch(
            origin.path, "yaml", _HIDE, _HOW_TO_HIDE, everywhere, takes_effect="new-session"
        )
    return Skill(
        name,
        origin,
        description,
        sent=sent,
        tokens=tokens,
        description_tokens=description_tokens,
        clipped=sent != description,
        line=candidate.line,
        body=candidate.body,
        off=off,
    )


@lru_cache(maxsize=4096)
def _price(name: str, description: str) -> tuple[int, int, int]:
    """Bytes and tokens of a skill's line, and tokens of the description in it."""
    escaped = description.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    line = f"- `{name}`: {escaped}\n"
    return byte_size(line), count(line), count(escaped)
