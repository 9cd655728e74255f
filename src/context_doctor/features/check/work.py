"""The gate: what a repository adds to each request, what is wrong with it, and what is new."""

import os
from collections.abc import Iterator

from msgspec.structs import replace

from context_doctor.core.errors import InputError
from context_doctor.core.model import SEVERITIES, Language, Phrase, Severity
from context_doctor.core.rulebook import TITLES
from context_doctor.core.settings import Settings
from context_doctor.core.tree import Disk, project_root
from context_doctor.features.arguments import StrPath, require_choice, working_directory
from context_doctor.features.check.comparison import distinct_findings
from context_doctor.features.check.reading import Reading
from context_doctor.features.check.result import Base, Gap, Problem, Request, Verdict
from context_doctor.repository.directories import distinct_directories
from context_doctor.repository.git import Git
from context_doctor.repository.hosts import ROOT, team_settings
from context_doctor.repository.sources import Commit, working_files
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
    fail_on: Severity | None = None,
    lang: Language = "en",
) -> Verdict:
    """Judge every directory of the project that holds `path`, from the repository alone.

    `budget` and `fail_on` replace those of `context-doctor.toml`. With `base`, a git ref, only
    what is new since then fails. Raises `InputError` if no verdict can be given.
    """
    if budget is not None and budget < 0:
        raise InputError(f"the budget must be 0 or more tokens, not {budget}")
    if fail_on is not None:
        require_choice("severity", fail_on, Severity)
    root = project_root(Disk(), working_directory(path))
    settings = team_settings(Disk(), root)
    budget = settings.budget if budget is None else budget
    settings = replace(settings, budget=budget, fail_on=fail_on or settings.fail_on)
    return check(root, settings, base, lang)


def check(root: str, settings: Settings, ref: str | None, lang: Language) -> Verdict:
    with Git(root) as git:
        files = working_files(git, stored_line_ends=True)
        now = Reading(files, os.path.join(root, ""), settings)
        base = then = None
        if ref is not None:
            base = Base(ref, git.fork_point(ref))
            then = Reading(Commit(git, base.commit), f"{ref}:", settings, past=True)
        readings = [now, then] if then else [now]
        # The base's paths count too: a directory that has lost its last file has changed.
        paths = [path for reading in readings for path in reading.view.source.paths]
        for name, host in now.hosts.items():
            directories = sorted(distinct_directories(ROOT, paths, host.landmarks()))
            for reading in readings:
                reading.read(name, directories)
        requests = sorted(_requests(now, then, settings), key=lambda r: (not r.fails, -r.tokens))
        problems = list(_problems(now, then, settings, lang))
    gaps = [Gap(gap.what.say(lang), gap.why.say(lang)) for gap in now.unknown]
    gaps += (Gap(path, _UNSEEN.say(lang)) for path in sorted(now.unseen))
    gaps += (Gap(path, _BROKEN.say(lang)) for path in (then.broken_configs() if then else ()))
    passed = not any(r.fails for r in requests) and not any(p.fails for p in problems)
    return Verdict(passed, settings.budget, settings.fail_on, base, requests, problems, gaps)


def _requests(now: Reading, then: Reading | None, settings: Settings) -> Iterator[Request]:
    for (host, directory), (tokens, heaviest, estimated) in now.costs.items():
        change = tokens - then.costs[host, directory].tokens if then else None
        over = settings.budget is not None and tokens > settings.budget
        fails = over and (change is None or change > 0)
        yield Request(
            shown(directory, ROOT), host, tokens, change, estimated, heaviest, over, fails
        )


def _problems(
    now: Reading, then: Reading | None, settings: Settings, lang: Language
) -> Iterator[Problem]:
    failing = SEVERITIES[: SEVERITIES.index(settings.fail_on) + 1]
    for finding, directory, hosts, new in distinct_findings(now, then):
        yield Problem(
            finding.severity,
            finding.rule,
            TITLES[finding.rule].say(lang),
            finding.text.say(lang),
            shown(finding.path, ROOT) if finding.path else None,
            finding.line,
            finding.saves_tokens,
            shown(directory, ROOT),
            hosts,
            new=new if then else None,
            fails=new and finding.severity in failing,
        )
