"""Decides what one request does with the explained file, skill or tool, and why."""

import os
from collections.abc import Iterator

from context_doctor.core.errors import InputError
from context_doctor.core.model import Conflict, Context, Phrase
from context_doctor.core.tree import read_if_there, upward
from context_doctor.features.explain import remedies
from context_doctor.features.explain.entries import Entry, entries
from context_doctor.features.explain.project import Project
from context_doctor.features.explain.subjects import Subject, key
from context_doctor.hosts import HOSTS
from context_doctor.hosts.shared.files import MAX_BYTES
from context_doctor.output.terminal import short_path


class Judge:
    """Decides what one host does with one subject."""

    def __init__(self, project: Project, subject: Subject, host: str) -> None:
        self.project, self.subject, self.host = project, subject, host
        self._title = HOSTS[host].title
        self._real = project.real(subject.path) if subject.path else None
        self.text = ""
        if subject.kind == "instruction" and subject.path:
            self.text = read_if_there(project.tree, subject.path, MAX_BYTES)

    def at(self, directory: str) -> Entry | None:
        """The subject's entry in this directory's request. None if the host does not find it."""
        context = self.project.at(self.host, directory)
        if isinstance(context, InputError):
            reason = Phrase(context.say("en"), context.say("zh"))
            return Entry(self.subject.name, context.path, "unknown", reason, remedy=remedies.CONFIG)
        own = self._own(context)
        if own and own.state not in ("not-read", "shadowed"):
            return self._with_remedy(own)
        found = self._stand_in(context) or own or self._passed_over(context)
        return found and self._with_remedy(found)

    def notes(self) -> Iterator[Phrase]:
        """Other problems with the subject in the working directory."""
        context = self.project.at(self.host, self.project.cwd)
        if isinstance(context, InputError):
            return
        kind, own = self.subject.kind, self._own(context)
        path = own.path if own else self.subject.path
        for loss in context.losses:
            about = loss.path == path and path is not None
            if kind in ("server", "tool"):  # Others share its file.
                about = about and own is not None and loss.line == own.line
            if about and loss.kind != "rejected-agent":
                yield loss.text
            elif loss.unparsed or (loss.kind == "rejected-config" and kind == "server" and not own):
                name = self._short(loss.path or "")
                yield Phrase(f"{name}: {loss.text.en}", f"{name}：{loss.text.zh}")
        for other in entries(context, kind) if own and kind in ("skill", "agent") else ():
            if own and other.name == own.name and other.path not in (None, path) and other.reason:
                name = self._short(other.path or "")
                yield Phrase(f"{name}: {other.reason.en}", f"{name}：{other.reason.zh}")
        for clash in context.conflicts if own and kind == "skill" else ():
            if own and clash.all_sent and clash.name == own.name:
                yield self._listed_together(clash)
        for skill in context.catalog.skills if kind == "skill" and path else ():
            if skill.origin.path == path and skill.clipped and skill.sent:
                sent, whole = len(skill.sent), len(skill.description)
                yield Phrase(
                    f"Only {sent:,} of the description's {whole:,} characters are sent.",
                    f"描述有 {whole:,} 个字符，只发送了 {sent:,} 个。",
                )
        for file in context.instructions.files:
            for item in file.unsent_imports if file.path == path else ():
                name = self._short(item.target)
                yield Phrase(
                    f"Line {item.line} imports {name}, which is not sent.",
                    f"第 {item.line} 行导入的 {name} 未被发送。",
                )

    def _listed_together(self, clash: Conflict) -> Phrase:
        origins = (clash.winner, *clash.shadowed)
        places = ", ".join(self._short(it.path) if it.path else it.source for it in origins)
        return Phrase(
            f"{self._title} lists {len(origins)} skills of this name: {places}.",
            f"{self._title} 会列出 {len(origins)} 个同名技能：{places}。",
        )

    def _own(self, context: Context) -> Entry | None:
        known, subject = list(entries(context, self.subject.kind)), self.subject
        if not subject.is_file:
            own = [entry for entry in known if key(entry.name) == key(subject.name)]
            if not own and subject.kind in ("skill", "agent"):  # Hosts name one file differently.
                own = self._at_path(known)
        else:
            own = self._at_path(known)
        if not own or own[0].state != "sent":
            return next(
                (entry for entry in own if entry.state != "not-read"), own[0] if own else None
            )
        sent = own[0]
        flaws = (e for e in own if e.path == sent.path and e.state in ("truncated", "invalid"))
        return next(flaws, sent)._replace(tokens=sent.tokens)

    def _at_path(self, known: list[Entry]) -> list[Entry]:
        """The entries at the subject's path.

        Links are resolved only if the plain path has no match.
        """
        exact = [entry for entry in known if entry.path and entry.path == self.subject.path]
        if exact and exact[0].state in ("sent", "duplicate"):
            return exact
        return [e for e in known if e.path and self.project.real(e.path) == self._real]

    def _stand_in(self, context: Context) -> Entry | None:
        """An entry for another file that the host sends in place of the subject."""
        subject, text = self.subject, self.text.strip()
        for file in context.instructions.files if text else ():
            if file.text.strip() == text:
                name = self._short(file.path)
                reason = Phrase(
                    f"{name} is sent and has the same text.", f"已发送内容相同的 {name}。"
                )
                return Entry(subject.name, file.path, "duplicate", reason)
        for other in entries(context, "skill") if subject.kind == "skill" else ():
            if other.state == "sent" and other.name == subject.name and other.path:
                name = self._short(other.path)
                reason = Phrase(
                    f"{self._title} gets a skill of this name from {name}.",
                    f"{self._title} 从 {name} 获得同名技能。",
                )
                remedy = Phrase(
                    "Make your changes in that file, or give this skill another name.",
                    "请修改那个文件，或给这个技能换一个名称。",
                )
                return Entry(subject.name, other.path, "shadowed", reason, remedy=remedy)
        return None

    def _passed_over(self, context: Context) -> Entry | None:
        """An entry for a subject that is skipped along with its folder, server or config file."""
        subject = self.subject
        if subject.kind == "tool":
            for server in entries(context, "server"):
                is_own = key(subject.name).startswith(f"mcp__{key(server.name)}__")
                if is_own and server.state != "sent" and (why := server.reason):
                    reason = Phrase(
                        f"Its server is {server.name}. {why.en}",
                        f"它属于服务器 {server.name}。{why.zh}",
                    )
                    return server._replace(reason=reason)
        if subject.path is None:
            return None
        holders = set(upward(subject.path))
        for loss in context.losses:
            if loss.path in holders and loss.kind in ("ignored-file", "rejected-config"):
                return Entry(subject.name, loss.path, "invalid", loss.text, loss.line)
        folders = (e for e in entries(context, subject.kind) if e.path in holders and e.reason)
        if (folder := next(folders, None)) and folder.path and (why := folder.reason):
            name = self._short(folder.path)
            reason = Phrase(f"It is in {name}. {why.en}", f"它位于 {name}。{why.zh}")
            return folder._replace(path=subject.path, reason=reason)
        for file in context.instructions.files:
            for item in file.unsent_imports:
                if item.target == subject.path:
                    place = f"{self._short(file.path)}:{item.line}"
                    reason = Phrase(
                        f"{place} imports it, and {self._title} does not follow that import.",
                        f"{place} 导入了它，而 {self._title} 不会展开这个导入。",
                    )
                    return Entry(subject.name, subject.path, "not-read", reason)
        return None

    def _with_remedy(self, entry: Entry) -> Entry:
        if entry.remedy or entry.state == "sent":
            return entry
        remedy = remedies.remedy(entry, self.subject.kind, self.host, self._short, self.text)
        return entry._replace(remedy=remedy)

    def _short(self, path: str) -> str:
        return short_path(path, self.project.root).replace(os.sep, "/")
