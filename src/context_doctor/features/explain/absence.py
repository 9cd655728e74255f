"""Why a host does not find a file, skill or tool at all from the working directory."""

import os
import re

from context_doctor.core.model import Context, Phrase
from context_doctor.core.tree import is_within, kind_of, project_root, upward
from context_doctor.edits.places import directory_of
from context_doctor.features.explain.entries import Entry
from context_doctor.features.explain.remedies import where_it_belongs
from context_doctor.features.explain.subjects import is_markdown, key
from context_doctor.features.explain.verdicts import Judge
from context_doctor.hosts import HOSTS
from context_doctor.output.terminal import short_path

_NOT_MODELLED = Phrase(
    "It is one of the host's own files, and what the host makes of it is not predicted.",
    "它是宿主自己的文件，宿主如何使用它不在预测范围内。",
)
_TURNED_OFF = Phrase(
    "It comes with the host, but your profile, preset or settings leave it out. Turn it on there.",
    "它是宿主自带的，但你的配置档、预设或设置未包含它。请在那里启用。",
)


def sent_elsewhere(judge: Judge, directory: str) -> Entry:
    subject, host = judge.subject, HOSTS[judge.host]
    place = short_path(directory, judge.project.root)
    en = f"It is sent from the start only to some sessions, such as those in {place}."
    zh = f"只有部分会话（如从 {place} 启动的）一开始就会收到它。"
    is_nested = subject.kind == "instruction" and directory_of(subject.path or "") == directory
    if is_nested and host.adds_nested and is_within(directory, judge.project.cwd):
        en += f" From here, {host.title} adds it once the agent reads a file there."
        zh += f"从这里启动时，{host.title} 会在智能体读取该目录的文件后追加它。"
    remedy = Phrase(
        "Start the session there, or move it to the project's root.",
        "请从该目录启动会话，或把它移到项目根目录。",
    )
    return Entry(subject.name, subject.path, "not-read", Phrase(en, zh), remedy=remedy)


def sent_nowhere(judge: Judge) -> Entry:
    subject, title = judge.subject, HOSTS[judge.host].title
    context = judge.project.at(judge.host, judge.project.cwd)
    path = subject.path if subject.is_file else None
    if path and isinstance(context, Context) and (why := _by_its_role(judge, path, context)):
        return Entry(subject.name, path, "not-read", why)
    if subject.kind == "tool" and key(subject.name) in map(
        key, judge.project.stock_tools(judge.host)
    ):
        return Entry(subject.name, None, "hidden", _TURNED_OFF)
    reason = {
        "instruction": Phrase(
            f"{title} does not load this file by itself.", f"{title} 不会自行加载这个文件。"
        ),
        "skill": Phrase(
            f"It is not in a folder that {title} searches for skills.",
            f"它不在 {title} 查找技能的目录中。",
        ),
        "agent": Phrase(
            f"{title} loads no sub-agent from this file.", f"{title} 不会从这个文件加载子代理。"
        ),
        "tool": Phrase(
            f"{title} has no tool of this name, with these settings.",
            f"在当前设置下，{title} 没有这个名称的工具。",
        ),
        "server": Phrase(
            f"{title} has no enabled MCP server of this name.",
            f"{title} 没有启用这个名称的 MCP 服务器。",
        ),
    }[subject.kind]
    if subject.path is None and subject.kind in ("skill", "agent"):
        reason = Phrase("It is built into another host.", "它是其他宿主内置的。")
        return Entry(subject.name, None, "not-read", reason)
    if subject.kind == "instruction" and path and not is_markdown(path):
        if HOSTS[judge.host].home_folder in path.removesuffix(".json").split(os.sep)[-4:]:
            return Entry(subject.name, None, "unknown", _NOT_MODELLED)
        return Entry(subject.name, None, "not-read", reason)
    remedy = where_it_belongs(subject.kind, judge.host)
    return Entry(subject.name, None, "not-read", reason, remedy=remedy)


def _by_its_role(judge: Judge, path: str, context: Context) -> Phrase | None:
    project = judge.project
    if path in context.config_files:
        return Phrase(
            "It is a config file: it is applied, and its text is not sent.",
            "它是配置文件：设置会生效，但文本不会被发送。",
        )
    if not is_within(path, project.root):
        other = project_root(project.tree, os.path.dirname(path))
        if other != project.home and kind_of(project.tree, os.path.join(other, ".git")):
            return Phrase(
                f"It belongs to another project. Run explain in {other}.",
                f"它属于另一个项目。请在 {other} 中运行 explain。",
            )
    if judge.subject.kind != "instruction":
        return None
    if kind_of(project.tree, path) == "file" and not judge.text.strip():
        return Phrase("It is empty.", "它是空文件。")
    for folder in upward(os.path.dirname(path)):
        if is_within(folder, project.root) and kind_of(project.tree, f"{folder}{os.sep}SKILL.md"):
            name = os.path.basename(folder)
            return Phrase(
                f"It belongs to the skill {name}. The model reads it only if that skill says to.",
                f"它属于技能 {name}。只有该技能要求时，模型才会读取它。",
            )
    for file in context.instructions.files:
        for base in (os.path.dirname(file.path), project.root):
            name = os.path.relpath(path, base).replace(os.sep, "/")
            if found := re.search(rf"(?<![\w/.-])(?:\./)?{re.escape(name)}(?![\w/-])", file.text):
                line = file.text.count("\n", 0, found.start()) + 1
                place = f"{short_path(file.path, project.root)}:{line}"
                return Phrase(
                    f"{place} names it, so the model reads it only if it chooses to.",
                    f"{place} 提到了它，模型只有在自己决定时才会读取它。",
                )
    return None
