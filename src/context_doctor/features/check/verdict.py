"""Judges a revision: what it adds to each request, what is wrong with it, and what is new."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import SEVERITIES, Context, Language, Phrase, is_estimate
from context_doctor.core.rulebook import TITLES
from context_doctor.core.settings import Settings
from context_doctor.features.check.comparison import Comparison
from context_doctor.features.check.findings import distinct_findings
from context_doctor.features.check.reading import Reading
from context_doctor.features.check.result import Gap, OnHost, Problem, Request, Verdict
from context_doctor.features.check.revisions import Revisions
from context_doctor.features.check.tool_lists import at_base
from context_doctor.hosts import open_host
from context_doctor.repository.hosts import ROOT, hosts_served, repository_only, team_settings
from context_doctor.repository.sources import Empty
from context_doctor.repository.view import View
from context_doctor.rules.wording import shown

_UNSEEN = Phrase(
    "It is a submodule or a link that leads out of the repository, so what it holds is not "
    "counted. `context-doctor` shows the request on this machine.",
    "它是子模块或指向仓库之外的链接，其中的内容未计入。运行 `context-doctor` 可查看本机的请求。",
)
_BROKEN = Phrase(
    "It was broken at the base, so the base is read without it.",
    "它在对比基准中已损坏，读取基准时将其忽略。",
)


def judge(
    reading: Reading, revisions: Revisions, settings: Settings, written: Settings, lang: Language
) -> Verdict:
    """Build the verdict. `written` is the settings file; `settings` adds the command's options."""
    comparison = base_settings = None
    if revisions.base and revisions.base_files:
        view = View(revisions.base_files, ROOT, as_checkout=True)
        with suppress(InputError):  # The change may be the one that repairs it.
            base_settings = team_settings(view, ROOT)
        lists = at_base(view, base_settings or Settings(), reading.tools)
        before = Reading(view, f"{revisions.base.ref}:", settings, lists, is_base=True)
        starts = reading.starts | before.starts  # A directory may have lost its last file.
        reading.read(starts)
        before.read(starts)
        comparison = Comparison(before, reading)
    else:
        reading.read(reading.starts)
    stock = _in_empty_project(reading.hosts)
    requests = sorted(_requests(reading, comparison, stock), key=lambda r: (not r.fails, -r.tokens))
    problems = list(_problems(reading, comparison, settings, lang))
    served = [] if settings.hosts else hosts_served(reading.view, ROOT)
    verdict = Verdict(
        passed=not any(r.fails for r in requests) and not any(p.fails for p in problems),
        budget=settings.budget,
        fail_on=settings.fail_on,
        base=revisions.base,
        requests=requests,
        findings=problems,
        unknown=list(_gaps(reading, comparison, stock, lang)),
        other_hosts=tuple(name for name in served if name not in reading.hosts),
        unmatched_patterns=tuple(reading.scope.unmatched(reading.view.source.paths)),
    )
    if not comparison:
        return verdict
    from context_doctor.features.check.changes.loosened import loosened
    from context_doctor.features.check.changes.summary import with_changes

    looser = loosened(base_settings or written, written, comparison, requests)
    return replace(with_changes(verdict, comparison, lang), loosened=tuple(looser))


def _in_empty_project(hosts: Iterable[str]) -> dict[str, Context]:
    """Each host's request in an empty project. What exceeds it is the repository's cost."""
    setup = repository_only(View(Empty(), ROOT))
    return {name: open_host(name, setup).predict(ROOT) for name in hosts}


def _requests(
    reading: Reading, comparison: Comparison | None, stock: dict[str, Context]
) -> Iterator[Request]:
    def cost(host: str, context: Context) -> int:
        return context.tokens - stock[host].tokens

    for start, (context, _) in reading.requests.items():
        if comparison and start not in comparison.pairs:
            continue  # It was renamed, and is listed under its new name.
        tokens, change, renamed_from = cost(start.host, context), None, None
        directory = shown(start.directory, ROOT)
        budget = reading.scope.budget(directory)
        fails = over = budget is not None and tokens > budget
        if comparison:
            old = comparison.pairs[start].before.context
            change = tokens - cost(start.host, old)
            grew = change > 0 and start in reading.starts  # Else the directory above is judged.
            fails = over and grew and not comparison.only_names_grew(old, context)
            renamed_from = shown(old.cwd, ROOT) if old.cwd != context.cwd else None
        yield Request(
            directory=directory,
            host=start.host,
            tokens=tokens,
            change=change,
            estimated=is_estimate(context.host.vocabulary),
            heaviest=_heaviest(reading.view, context),
            over_budget=over,
            fails=fails,
            renamed_from=renamed_from,
            budget=budget,
        )


def _heaviest(view: View, context: Context) -> str | None:
    files = [(file.tokens, file.real_path) for file in context.instructions.files] or [
        (skill.tokens, view.real(skill.origin.path))
        for skill in context.catalog.skills
        if skill.origin.path and not skill.stock
    ]
    return shown(max(files)[1], ROOT) if files else None


def _problems(
    reading: Reading, comparison: Comparison | None, settings: Settings, lang: Language
) -> Iterator[Problem]:
    failing = SEVERITIES[: SEVERITIES.index(settings.fail_on) + 1]
    for finding, directory, hosts, new, by_host in distinct_findings(reading, comparison, settings):
        differs = (
            OnHost(host, own.severity, own.text.say(lang), shown(start, ROOT))
            for own, start, (host,), *_ in by_host
            if (own.severity, own.text, start) != (finding.severity, finding.text, directory)
        )
        yield Problem(
            severity=finding.severity,
            rule=finding.rule,
            title=TITLES[finding.rule].say(lang),
            text=finding.text.say(lang),
            path=shown(finding.path, ROOT) if finding.path else None,
            line=finding.line,
            saves_tokens=finding.saves_tokens,
            directory=shown(directory, ROOT),
            hosts=hosts,
            new=new if comparison else None,
            fails=new and finding.severity in failing,
            differs=tuple(differs),
        )


def _gaps(
    reading: Reading, comparison: Comparison | None, stock: dict[str, Context], lang: Language
) -> Iterator[Gap]:
    in_any_project = {gap for context in stock.values() for gap in context.unknown}
    for gap in reading.unknown:
        if gap not in in_any_project:
            yield Gap(gap.what.say(lang), gap.why.say(lang))
    yield from (Gap(path, _UNSEEN.say(lang)) for path in sorted(reading.unseen))
    if comparison:
        yield from (Gap(path, _BROKEN.say(lang)) for path in comparison.before.broken_configs())
