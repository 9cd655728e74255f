"""Combine what a session really sent with the prediction from disk.

Token counts come from what was sent. The disk adds what a log lacks: paths, sources and shadowing.
"""

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import Carried, Catalog, Context, HostInfo, Origin
from context_doctor.core.tokens import byte_size, well_formed
from context_doctor.hosts.dsh import plugin_text
from context_doctor.hosts.dsh.config.profile import default_profile
from context_doctor.hosts.dsh.host import Dsh
from context_doctor.hosts.dsh.observed import Block, Observed, SkillCandidate
from context_doctor.hosts.dsh.skills.catalog import (
    build_catalog,
    hidden,
    listed,
    resent,
    stock_tokens,
)
from context_doctor.hosts.dsh.skills.discovery import distinct
from context_doctor.hosts.dsh.tokens import count_recent
from context_doctor.hosts.dsh.tools import observe_tools
from context_doctor.hosts.dsh.tools.on_demand.setting import with_faults
from context_doctor.hosts.dsh.unread import SKILLS_OFF
from context_doctor.hosts.interface import Setup
from context_doctor.hosts.shared.javascript import clip, one_line
from context_doctor.hosts.shared.logs import skipped_part
from context_doctor.hosts.shared.skills import BuiltCatalog, Candidate

_CATALOG_STATES = ("hidden", "shadowed", "dropped")


def host_for(setup: Setup, observed: Observed) -> Dsh:
    """Open the host with the session's profile. A log names none, but a preset hints at it."""
    likely = default_profile(setup) if observed.preset else "headless"
    profile = setup.profile or observed.profile or likely
    try:
        return Dsh(
            replace(setup, profile=profile, preset=setup.preset or observed.preset), observed.line
        )
    except InputError:
        if setup.preset or not observed.preset:
            raise
        return Dsh(replace(setup, profile=profile), observed.line)  # Its preset is gone from disk.


def observe(host: Dsh, observed: Observed, cwd: str | None = None) -> Context:
    """The session's latest request. For another `cwd`, a prediction with the session's tools."""
    cwd = cwd or observed.cwd
    context = with_faults(_with_prelude(host, host.predict_files(cwd), observed), host.profile)
    if cwd != observed.cwd:
        return context
    candidates = host.skills_of(cwd)[0].candidates
    if observed.skills is not None:
        candidates = distinct(host.setup.tree, _live_candidates(observed.skills, candidates))
        context = _with_live_skills(context, build_catalog(candidates, host.max_description), host)
    if observed.blocks is None:
        return replace(context, catalog=resent(context.catalog)) if observed.compacted else context
    return _with_messages(host, context, observed, candidates)


def observe_host_part(host: Dsh, observed: Observed, predicted: Context) -> Context:
    """`predicted`, with the system prompt, tools, catalog and plugins' text that were sent."""
    context = _with_prelude(host, predicted, observed)
    catalogs = _of_kind(observed, "skill-catalog")
    entries = {(e["name"], e["description"]) for b in catalogs for e in b.source.get("entries", ())}
    foreseen = entries <= {(skill.name, skill.sent) for skill in predicted.catalog.skills}
    candidates = [] if foreseen else host.skills_of(predicted.cwd)[0].candidates
    context = observe_catalog(host, context, catalogs, candidates)
    stock = context.stock_tokens + stock_tokens(context.catalog)
    later = tuple(plugin_text.carried(observed.blocks or ()))
    return replace(context, stock_tokens=stock, later=later)


def sent_tokens(host: Dsh, observed: Observed) -> int:
    """The total of `observe`, without reading the project. It needs `observed.blocks`."""
    info = HostInfo("dsh", observed.line, vocabulary="deepseek")
    context = Context(observed.cwd, observed.cwd, info)
    return _with_messages(host, _with_prelude(host, context, observed), observed, []).tokens


def _with_prelude(host: Dsh, context: Context, observed: Observed) -> Context:
    prelude = observe_tools(host.profile, observed, host.server_tools)
    info = replace(
        context.host,
        version=observed.version or observed.line,
        preset=observed.preset,
        model=observed.model,
        source=observed.source,
    )
    return replace(
        context,
        host=info,
        system_tokens=prelude.system_tokens,
        system_parts=prelude.system_parts,
        tools=prelude.tools,
        unknown=(*prelude.unknown, *(skipped_part(each, "DSH") for each in observed.problems)),
        stock_tokens=prelude.stock_tokens,
        plugin_texts=plugin_text.texts(observed),
    )


def _with_messages(
    host: Dsh, context: Context, observed: Observed, candidates: list[Candidate]
) -> Context:
    from context_doctor.hosts.dsh.instructions.sent import observe_instructions  # Not for a check.

    context = observe_instructions(host, context, _of_kind(observed, "agent-instructions"))
    context = observe_catalog(host, context, _of_kind(observed, "skill-catalog"), candidates)
    outdated = (Carried("system", count_recent(text), True) for text in observed.system[:-1])
    return replace(
        context,
        later=(*context.later, *outdated, *plugin_text.carried(observed.blocks or ())),
        stock_tokens=context.stock_tokens + stock_tokens(context.catalog),
        billed_tokens=observed.billed_tokens,
    )


def _of_kind(observed: Observed, kind: str) -> list[Block]:
    return [block for block in observed.blocks or () if block.source.get("kind") == kind]


def _live_candidates(live: tuple[SkillCandidate, ...], disk: list[Candidate]) -> list[Candidate]:
    """The host's own list, with the lines and bodies of the skills that are on disk."""
    on_disk = {(c.name, c.origin.source, c.description): c for c in reversed(disk)}
    by_path = {c.origin.path: c for c in disk}
    candidates = []
    for skill in live:
        description = one_line(skill.description)
        twin = by_path.get(skill.path) or on_disk.get((skill.name, skill.source, description))
        twin = twin or Candidate(skill.name, description, Origin("", "", skill.path))
        origin = Origin(skill.source, skill.provider, twin.origin.path)
        line = (twin.hidden and twin.hidden.line) or 1
        hiding = None if skill.model_invocable else hidden(skill.name, origin.path, line)
        candidates.append(
            Candidate(
                skill.name, description, origin, line=twin.line, body=twin.body, hidden=hiding
            )
        )
    return candidates


def _with_live_skills(context: Context, built: BuiltCatalog, host: Dsh) -> Context:
    if not built.catalog.skills and not built.left_out:
        return replace(context, catalog=Catalog())  # Keep the reasons found on disk.
    kept = (i for i in context.left_out if i.kind != "skill" or i.state not in _CATALOG_STATES)
    return replace(
        context,
        catalog=built.catalog if host.profile.skills else Catalog(),
        conflicts=built.conflicts,
        left_out=(*kept, *built.left_out),
    )


def observe_catalog(
    host: Dsh, context: Context, blocks: list[Block], candidates: list[Candidate]
) -> Context:
    """Report the newest catalog. Older ones are still sent, so they count as outdated."""
    if not blocks:
        return replace(context, catalog=Catalog())
    *outdated, newest = blocks
    predicted = {skill.name: skill for skill in context.catalog.skills}
    winners = {candidate.name: candidate for candidate in reversed(candidates)}
    skills = []
    for entry in newest.source.get("entries", ()):
        name, sent = entry["name"], entry["description"]
        if name in predicted and well_formed(predicted[name].sent) == sent:
            skills.append(predicted[name])
            continue
        winner = winners.get(name) or Candidate(name, sent, Origin("unknown", "unknown", None))
        clipped = clip(winner.description, host.max_description)  # It may end in half an emoji.
        if well_formed(clipped) != sent:  # The skill was edited after the request.
            winner, clipped = replace(winner, description=sent), sent
        stock = name in predicted and predicted[name].stock
        skills.append(replace(listed(winner, clipped), stock=stock))
    names = {skill.name for skill in skills} - predicted.keys()  # Sent, but not predicted.
    return replace(
        context,
        catalog=Catalog(tuple(skills), byte_size(newest.text), count_recent(newest.text)),
        later=(*context.later, *(Carried("skill", count_recent(b.text), True) for b in outdated)),
        left_out=tuple(
            item
            for item in context.left_out
            if item.kind != "skill" or item.state == "shadowed" or item.name not in names
            if item.reason != SKILLS_OFF
        ),
    )
