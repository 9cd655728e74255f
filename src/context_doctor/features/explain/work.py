"""`explain`, as the library and the command line call it."""

import os
from collections.abc import Callable, Iterable

from context_doctor.core.model import Context, Language, Phrase
from context_doctor.core.secrets.results import mask_names
from context_doctor.core.tree import Disk, project_root
from context_doctor.features.arguments import StrPath, require_choice, tool_files, working_directory
from context_doctor.features.audit.probe import probe_request, require_named_servers
from context_doctor.features.explain.absence import sent_elsewhere, sent_nowhere
from context_doctor.features.explain.directories import changes
from context_doctor.features.explain.entries import Entry
from context_doctor.features.explain.listing import begin_listing
from context_doctor.features.explain.project import Project
from context_doctor.features.explain.result import Area, Delivery, Explanation, Item, Reach
from context_doctor.features.explain.subjects import Subject, find_subjects
from context_doctor.features.explain.verdicts import Judge
from context_doctor.hosts import HOSTS, require_host
from context_doctor.hosts.interface import Setup
from context_doctor.repository.git import Git


def explain(
    name: StrPath,
    path: StrPath = ".",
    *,
    host: str = "all",
    profile: str | None = None,
    preset: str | None = None,
    tools: StrPath | Iterable[StrPath] = (),
    probe_mcp: bool = False,
    probe_server: str | Iterable[str] = (),
    on_probe: Callable[[str], object] | None = None,
    lang: Language = "en",
) -> Explanation:
    """What each host does with a file, or with a skill, sub-agent, tool or server of this name.

    `path` is the working directory, at which a relative `name` starts. The other arguments are
    those of `audit`. Raises `InputError`, with the nearest names, if nothing has this one.
    """
    require_choice("lang", lang, Language)
    if host != "all":
        require_host(host)
    cwd, disk = working_directory(path), Disk()
    probe = probe_request(cwd, approved=probe_mcp, named=probe_server, on_probe=on_probe, lang=lang)
    setup = Setup(
        disk, os.environ, profile=profile, preset=preset, tools_files=tool_files(tools), probe=probe
    )
    root = project_root(disk, cwd)
    with Git(root) as git:
        project = Project(setup, cwd=cwd, root=root, host=host, paths=begin_listing(git))
        require_named_servers(probe, project.contexts(project.hosts))
        subjects = find_subjects(project, os.fspath(name))
        items = tuple(_item(project, subject, lang) for subject in subjects)
    return mask_names(Explanation("context_explain", 1, cwd, root, items))


def _item(project: Project, subject: Subject, lang: Language) -> Item:
    judges = [Judge(project, subject, host) for host in project.hosts]
    hosts = tuple(_delivery(judge, lang) for judge in judges)
    item = Item(subject.kind, subject.name, subject.path, hosts)
    if subject.kind != "instruction":
        return item
    from context_doctor.features.explain.contents import with_contents  # Slow to load.

    return with_contents(item, project, judges[0].text)


def _delivery(judge: Judge, lang: Language) -> Delivery:
    def say(phrase: Phrase | None) -> str | None:
        return phrase and phrase.say(lang)

    project, found = judge.project, list(changes(judge))
    met = [(directory, entry) for directory, _, entry in found if entry]
    senders = [directory for directory, entry in met if entry.tokens or entry.state == "sent"]
    absent = sent_elsewhere(judge, senders[0]) if senders else sent_nowhere(judge)
    # Where no directory gets it, the cause is the one that its own directory gives.
    here = judge.at(project.cwd) or (met[0][1] if met and not senders else absent)
    context = project.at(judge.host, project.cwd)
    known = context.host if isinstance(context, Context) else HOSTS[judge.host]

    def area(directory: str, reach: Reach, entry: Entry | None) -> Area:
        entry = entry or Entry(judge.subject.name, None, "not-read")
        return Area(
            path=directory,
            reach=reach,
            state=entry.state,
            reason=say(entry.reason),
            remedy=say(entry.remedy),
            tokens=entry.tokens,
            line=entry.line,
        )

    return Delivery(
        host=judge.host,
        state=here.state,
        reason=say(here.reason),
        remedy=say(here.remedy),
        tokens=here.tokens,
        on_demand_tokens=here.on_demand_tokens,
        vocabulary=known.vocabulary,
        path=here.path,
        line=here.line,
        notes=tuple(note.say(lang) for note in dict.fromkeys(judge.notes()) if note != here.reason),
        directories=tuple(area(*change) for change in found),
    )
