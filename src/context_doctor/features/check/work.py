"""The gate: what a repository adds to each request, what is wrong with it, and what is new."""

import os
from collections.abc import Iterator

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import SEVERITIES, Context, Language, Phrase, Severity, is_estimate
from context_doctor.core.rulebook import TITLES
from context_doctor.core.settings import FILE_NAME, Settings
from context_doctor.core.tree import Disk, kind_of, project_root, upward
from context_doctor.features.arguments import StrPath, require_choice, working_directory
from context_doctor.features.check.comparison import Comparison
from context_doctor.features.check.findings import distinct_findings
from context_doctor.features.check.reading import Reading, Start
from context_doctor.features.check.result import Gap, Problem, Request, Verdict
from context_doctor.features.check.revisions import Revisions, choose_revisions
from context_doctor.hosts import HOSTS, open_host
from context_doctor.repository.git import Git
from context_doctor.repository.hosts import ROOT, repository_only, team_settings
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


def check_repository(
    path: StrPath = ".",
    *,
    budget: int | None = None,
    base: str | None = None,
    staged: bool = False,
    fail_on: Severity | None = None,
    breakdown: bool = False,
    lang: Language = "en",
) -> Verdict:
    """Judge every directory of the project that holds `path`, from the repository alone.

    `budget` and `fail_on` replace those of `context-doctor.toml`. With `base`, a git ref, only
    what is new since then fails. `staged` checks the index in place of the working tree.
    `breakdown` splits every figure into files, sections, skills and tools.
    Raises `InputError` if no verdict can be given.
    """
    if budget is not None and budget < 0:
        raise InputError(
            Phrase(
                f"the budget must be 0 or more tokens, not {budget}",
                f"预算必须是 0 或更多 token，不能是 {budget}",
            )
        )
    if fail_on is not None:
        require_choice("severity", fail_on, Severity)
    root = _root(working_directory(path))
    with Git(root) as git:
        revisions = choose_revisions(git, base, staged=staged)
        settings = team_settings(View(revisions.files, root), root)
        budget = settings.budget if budget is None else budget
        settings = replace(settings, budget=budget, fail_on=fail_on or settings.fail_on)
        return _check(root, revisions, settings, lang, breakdown=breakdown)


def _root(directory: str) -> str:
    """In an unpacked archive there is no `.git`, so the settings file marks the root."""
    disk = Disk()
    for marker in (".git", FILE_NAME):
        root = project_root(disk, directory, (marker,))
        if kind_of(disk, os.path.join(root, marker)):
            return root
    # Not the names under a folder such as `.claude`: the home has those too.
    names = {name for host in HOSTS.values() for name in host.instruction_names if "/" not in name}
    for folder in list(upward(directory))[1:]:
        if any(kind_of(disk, os.path.join(folder, name)) for name in names):
            cause = Phrase(
                f"the project root is unclear: there is no .git, and {folder} has instructions "
                f"too; check that folder, or put a {FILE_NAME} at the root",
                f"无法确定项目根目录：没有 .git，而 {folder} 中也有指令文件；"
                f"请检查那个目录，或在根目录放一个 {FILE_NAME}",
            )
            raise InputError(cause, directory)
    return directory


def _check(
    root: str, revisions: Revisions, settings: Settings, lang: Language, *, breakdown: bool
) -> Verdict:
    files, base, base_files = revisions
    after = Reading(files, os.path.join(root, ""), settings)
    starts, comparison = after.starts, None
    if base and base_files:
        before = Reading(base_files, f"{base.ref}:", settings, is_base=True)
        starts = starts | before.starts  # A directory that has lost its last file has changed too.
        after.read(starts)
        before.read(starts)
        comparison = Comparison(before, after)
    else:
        after.read(starts)
    stock = _in_empty_project(starts)
    requests = sorted(
        _requests(after, comparison, stock, settings.budget), key=lambda r: (not r.fails, -r.tokens)
    )
    problems = list(_problems(after, comparison, settings, lang))
    gaps = list(_gaps(after, comparison, stock, lang))
    passed = not any(r.fails for r in requests) and not any(p.fails for p in problems)
    verdict = Verdict(passed, settings.budget, settings.fail_on, base, requests, problems, gaps)
    if breakdown:
        from context_doctor.features.check.breakdown import break_down

        return replace(verdict, breakdown=break_down(after, requests, lang))
    return verdict


def _in_empty_project(starts: set[Start]) -> dict[Start, Context]:
    """The requests without the repository's files and settings. All beyond them is its cost."""
    setup = repository_only(View(Empty(), ROOT))
    hosts = {name: open_host(name, setup) for name in {start.host for start in starts}}
    return {start: hosts[start.host].predict(start.directory) for start in starts}


def _requests(
    reading: Reading, comparison: Comparison | None, stock: dict[Start, Context], budget: int | None
) -> Iterator[Request]:
    def cost(host: str, context: Context) -> int:
        return context.tokens - stock[Start(host, context.cwd)].tokens

    for start, (context, _) in reading.requests.items():
        if comparison and start not in comparison.pairs:
            continue  # It was renamed, and is listed under its new name.
        tokens, change, renamed_from = cost(start.host, context), None, None
        fails = over = budget is not None and tokens > budget
        if comparison:
            old = comparison.pairs[start].before.context
            change = tokens - cost(start.host, old)
            grew = change > 0 and start in reading.starts  # Else the directory above is judged.
            fails = over and grew and not comparison.only_names_grew(old, context)
            renamed_from = shown(old.cwd, ROOT) if old.cwd != context.cwd else None
        yield Request(
            directory=shown(start.directory, ROOT),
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
    for finding, directory, hosts, new in distinct_findings(reading, comparison, settings):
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
        )


def _gaps(
    reading: Reading, comparison: Comparison | None, stock: dict[Start, Context], lang: Language
) -> Iterator[Gap]:
    in_any_project = {gap for context in stock.values() for gap in context.unknown}
    for gap in reading.unknown:
        if gap not in in_any_project:
            yield Gap(gap.what.say(lang), gap.why.say(lang))
    yield from (Gap(path, _UNSEEN.say(lang)) for path in sorted(reading.unseen))
    if comparison:
        yield from (Gap(path, _BROKEN.say(lang)) for path in comparison.before.broken_configs())
