"""Descriptions that keep the model from picking the right skill."""

from collections.abc import Iterable, Iterator

from context_doctor.core.model import Catalog, Finding, Phrase, Severity, Skill
from context_doctor.rules.duplicates import same_description
from context_doctor.rules.similarity import Index, shingles

_ALIKE = 0.8


def clipped_descriptions(catalog: Catalog) -> Iterator[Finding]:
    """Report descriptions that the host cuts short. The end often says when to use the skill."""
    for skill in catalog.skills:
        if skill.stock or not skill.clipped:
            continue
        name, whole, kept = skill.name, len(skill.description), len(skill.sent)
        if any("\ud800" <= c <= "\udfff" for c in skill.sent[-4:]):
            text = Phrase(
                f"The host cuts the description of {name} inside an emoji, and the provider then "
                "refuses the whole request. Shorten it.",
                f"宿主把 {name} 的描述截断在一个表情符号中间，服务商会因此拒绝整个请求。"
                "请缩短描述。",
            )
            yield _about(skill, "clipped-description", "high", text)
        elif not skill.sent:
            text = Phrase(
                f"The catalog is full, so the model sees only the name {name}. "
                "Shorten descriptions, or hide skills that no instruction file names.",
                f"技能目录已满，模型只能看到 {name} 这个名称。"
                "请缩短描述，或隐藏指令文件没有提到的技能。",
            )
            yield _about(skill, "clipped-description", "medium", text)
        else:
            text = Phrase(
                f"The host cuts the description of {name} from {whole:,} characters to {kept:,}. "
                "Shorten it, and say first when to use the skill.",
                f"宿主把 {name} 的描述从 {whole:,} 个字符截到 {kept:,} 个。"
                "请缩短描述，并先写明何时使用。",
            )
            yield _about(skill, "clipped-description", "low", text)


def repeated_descriptions(listed: Iterable[Skill]) -> Iterator[Finding]:
    """Report skills with the same description, between which the model cannot choose."""
    skills = sorted((s for s in listed if s.sent), key=lambda skill: not skill.stock)
    repeats = set()
    for first, *others in same_description(skills):
        repeats.update(others)
        for skill in others:
            if not skill.stock and skill.name != first.name:  # Else it is a shadowed-skill.
                text = Phrase(
                    f"{skill.name} has the same description as {first.name}. Say how they differ.",
                    f"{skill.name} 与 {first.name} 的描述完全相同。请写明区别。",
                )
                yield _about(skill, "duplicate-description", "medium", text)
    distinct = [skill for skill in skills if skill not in repeats]
    index = Index()
    for skill in distinct:
        own = shingles(skill.sent)
        match = index.closest(own, _ALIKE)
        index.add(own)
        if match and not skill.stock and (other := distinct[match[1]].name) != skill.name:
            text = Phrase(
                f"{skill.name} has nearly the same description as {other}. Say how they differ.",
                f"{skill.name} 与 {other} 的描述几乎相同。请写明区别。",
            )
            yield _about(skill, "similar-description", "low", text)


def _about(skill: Skill, rule: str, severity: Severity, text: Phrase) -> Finding:
    return Finding(rule, severity, text, skill.origin.path, skill.line, subject=skill.name)
