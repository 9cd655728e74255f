"""Builds the audit's report from a Context and its findings."""

from collections.abc import Sequence

from msgspec.structs import replace

from context_doctor.core.model import (
    Catalog,
    Context,
    Finding,
    Language,
    Skill,
    Tool,
    Tools,
    is_estimate,
)
from context_doctor.core.rulebook import TITLES
from context_doctor.core.tokens import byte_size, count
from context_doctor.features.audit import result as r
from context_doctor.rules import duplicates

YELLOW_FROM, RED_FROM = 10_000, 30_000


def build_report(
    context: Context,
    findings: Sequence[Finding],
    *,
    lang: Language = "en",
    detail: r.Detail = "summary",
    skill_bodies: int | None = None,
) -> r.Report:
    repeats = duplicates.duplicate_blocks(context)
    injected = r.Injected(
        r.System(context.system_tokens, context.system_parts),
        r.Later(sum(block.tokens for block in context.later), context.later),
        _instructions(context, repeats),
        _skills(context, skill_bodies),
        _tools(context.tools, lang),
    )
    turned_off = _turned_off(context.tools)
    report = r.Report(
        tool="context_audit",
        version=1,
        cwd=context.cwd,
        host=context.host,
        total=_total(context),
        injected=injected,
        left_out=[
            r.Omission(
                i.kind, i.path, i.name, state=i.state, reason=i.reason.say(lang), line=i.line
            )
            for i in context.left_out
        ],
        unknown=[r.Gap(u.what.say(lang), u.why.say(lang), u.rough) for u in context.unknown],
        conflicts=[
            r.NameClash(c.name, c.winner, c.shadowed, c.all_sent) for c in context.conflicts
        ],
        suggestions=[
            _suggestion(finding, lang)
            for finding in findings
            if not turned_off.intersection(finding.names)
        ],
    )
    if detail == "developer":
        return replace(report, receipt=_receipt(context, report, repeats))
    return report


def _total(context: Context) -> r.Total:
    tokens = context.tokens
    colour: r.Colour = (
        "red" if tokens >= RED_FROM else "yellow" if tokens >= YELLOW_FROM else "green"
    )
    exact = not context.unknown and not is_estimate(context.host.vocabulary)
    return r.Total(tokens, context.stock_tokens, colour, exact, context.billed_tokens)


def _suggestion(finding: Finding, lang: Language) -> r.Suggestion:
    return r.Suggestion(
        severity=finding.severity,
        text=finding.text.say(lang),
        rule=finding.rule,
        title=TITLES[finding.rule].say(lang),
        path=finding.path,
        line=finding.line,
        saves_tokens=finding.saves_tokens,
        edits=finding.edits,
        moves=finding.moves,
        names=finding.names,
        setting=finding.setting,
        command=finding.command,
    )


def _instructions(context: Context, repeats: list[duplicates.DuplicateBlock]) -> r.InstructionCosts:
    block = context.instructions
    return r.InstructionCosts(
        context.root,
        total_tokens=sum(file.tokens for file in block.files),
        block_bytes=block.block_bytes,
        block_tokens=block.block_tokens,
        files=[
            r.FileCost(f.path, f.bytes, f.sent_bytes, f.tokens, f.superseded) for f in block.files
        ],
        duplicate_blocks=[r.Repeat(repeat.tokens, repeat.paths) for repeat in repeats],
    )


def _skills(context: Context, bodies: int | None) -> r.SkillCosts:
    catalog = context.catalog
    sources: dict[str, list[Skill]] = {}
    for skill in catalog.skills:
        sources.setdefault(skill.origin.source, []).append(skill)
    return r.SkillCosts(
        catalog_count=len(catalog.skills),
        catalog_description_tokens=sum(skill.description_tokens for skill in catalog.skills),
        block_bytes=catalog.block_bytes,
        block_tokens=catalog.block_tokens,
        items=[
            r.SkillCost(s.name, s.origin.source, s.origin.path, s.tokens, s.stock)
            for s in catalog.skills
        ],
        by_source=[
            r.SourceCost(source, len(skills), sum(skill.description_tokens for skill in skills))
            for source, skills in sources.items()
        ],
        duplicate_descriptions=duplicates.duplicate_descriptions(context),
        bodies=None if bodies is None else _bodies(context, catalog, bodies),
    )


def _bodies(context: Context, catalog: Catalog, most: int) -> r.Bodies:
    largest = sorted((s for s in catalog.skills if s.body), key=lambda s: -byte_size(s.body))[:most]
    items = [r.BodyCost(s.name, count(s.body, context.host.vocabulary)) for s in largest]
    items.sort(key=lambda item: -item.tokens)
    return r.Bodies(len(items), sum(item.tokens for item in items), items)


def _tools(tools: Tools, lang: Language) -> r.ToolCosts:
    served: dict[str, list[Tool]] = {server.name: [] for server in tools.servers}
    for tool in tools.items:
        if tool.server is not None:
            served.setdefault(tool.server, []).append(tool)
    own = {server.name: server.own_tokens for server in tools.servers}
    savings = {server.name: server.saves_tokens for server in tools.servers}
    listings = {s.name: s.listing.say(lang) for s in tools.servers if s.listing}
    turned_off = _turned_off(tools)
    servers = [
        r.ServerCost(
            name,
            tools=len(items),
            schema_tokens=own.get(name, 0) + sum(tool.tokens for tool in items),
            on_demand_tokens=sum(tool.on_demand_tokens for tool in items),
            saves_tokens=savings.get(name, 0),
            listing=listings.get(name),
            turned_off=name in turned_off,
        )
        for name, items in served.items()
    ]
    mcp = r.McpCosts(servers, sum(s.tools for s in servers), sum(s.schema_tokens for s in servers))
    return r.ToolCosts(
        visible_count=len(tools.items),
        schema_tokens=tools.tokens,
        native_count=len(tools.items) - mcp.total_tools,
        native_tokens=tools.tokens - mcp.total_tokens,
        mcp=mcp,
        items=[
            r.ToolCost(t.name, t.tokens, t.server, t.stock, t.on_demand_tokens) for t in tools.items
        ],
        on_demand_tokens=sum(tool.on_demand_tokens for tool in tools.items),
    )


def _turned_off(tools: Tools) -> set[str]:
    return {server.name for server in tools.servers if server.turned_off}


def _receipt(
    context: Context, report: r.Report, repeats: list[duplicates.DuplicateBlock]
) -> r.Receipt:
    tools = context.tools.items
    return r.Receipt(
        kind="context-audit-receipt",
        version=1,
        detail="developer",
        agents_files=[
            r.FileReceipt(f.path, f.bytes, f.tokens, n, [b for b in repeats if f.path in b.paths])
            for n, f in enumerate(context.instructions.files, 1)
        ],
        skills=[
            r.SkillReceipt(s.name, s.origin.source, s.origin.provider, byte_size(s.sent))
            for s in context.catalog.skills
        ],
        tool_schemas=r.SchemaReceipts(
            sum(tool.bytes for tool in tools),
            [r.SchemaReceipt(t.name, t.bytes, t.tokens, t.schema_hash, t.server) for t in tools],
        ),
        duplicate_mcp_entries=duplicates.duplicate_tools(context),
        shadowed_skills=[clash for clash in report.conflicts if not clash.all_sent],
        repair_plan=report.suggestions,
        trimmed=r.Trimmed(
            "predicted" if context.host.source == "disk" else "observed",
            [item for item in report.left_out if item.state in ("dropped", "truncated")],
        ),
    )
