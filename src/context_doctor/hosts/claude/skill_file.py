"""One skill, command or workflow file, as Claude Code reads it for its listing."""

import os
import re
from collections.abc import Iterator

from context_doctor.core.model import LeftOut, Loss, Origin, Phrase
from context_doctor.hosts.claude.folders import Folder
from context_doctor.hosts.claude.ignored import ignored_fields
from context_doctor.hosts.claude.markdown import parse_document
from context_doctor.hosts.shared.javascript import SPACE, clip
from context_doctor.hosts.shared.skills import Candidate

HIDE = "disable-model-invocation"

_FIELDS = {key: key for key in (HIDE, "description", "when_to_use", "paths")}
_INVISIBLE = (
    "[\x00-\x1f\x7f-\x9f\xad\u061c\u200b-\u200f\u2028-\u202e\u2060-\u206f\ue000-\uf8ff"
    "\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]+"
)
_JS_STRING = r"""(?s)\b{}['"]?\s*:\s*(['"`])((?:\\.|(?!\1)[^\\])*+)\1"""
_MAX_META = 20_000
_HIDDEN = Phrase(
    f"{HIDE} hides it from the model; only typing /name loads it.",
    f"{HIDE} 对模型隐藏了它，只有输入 /名称 才会加载。",
)
_SCOPED = Phrase(
    "It has paths, so it is listed only once a matching file is read.",
    "它设置了 paths，读取匹配的文件后才会列出。",
)
_UNDESCRIBED = Phrase(
    "A plugin's skill or command is listed only if it has a description.",
    "插件的技能或命令只有写了 description 才会列出。",
)
_BROKEN = Phrase(
    "The front matter is not valid YAML, so Claude Code ignores all its keys, the description "
    "included. Correct it.",
    "前置信息不是合法的 YAML，Claude Code 会忽略其中所有的键，包括 description。请修正。",
)
_NO_META = Phrase(
    "Claude Code does not load this workflow. Start it with export const meta = "
    "{ name, description }.",
    "Claude Code 不会加载这个工作流。请以 export const meta = { name, description } 开头。",
)


class ClaudeCandidate(Candidate, frozen=True, kw_only=True):
    real_path: str
    title: str = ""  # The `name` in the front matter.
    scoped: bool = False  # It has `paths`.


def read_skill(
    folder: Folder, kind: str, name: str, path: str, real_path: str, data: bytes
) -> Iterator[ClaudeCandidate | Loss]:
    """Read a skill or a command, as `kind` says. Claude Code lists it even if it is broken."""
    document = parse_document(data.decode(errors="replace"))
    title = document.text("name") if kind == "skill" else ""
    if os.path.dirname(path) == folder.path:  # A plugin that is a single skill.
        name, title = title or name, ""
    name, own, when = (
        folder.prefix + name,
        document.text("description"),
        document.text("when_to_use"),
    )
    fallback = "Skill" if kind == "skill" else "Custom command"
    description = own or _first_line(document.body) or fallback
    hidden, scoped = None, kind == "skill" and document.scoped
    if document.text(HIDE).lower() in ("true", "yes", "on", "1"):
        hidden = LeftOut("skill", path, name, "hidden", _HIDDEN, line=document.key_line(HIDE))
    elif scoped:
        hidden = LeftOut("skill", path, name, "hidden", _SCOPED, line=document.key_line("paths"))
    elif folder.source == "plugin" and not own and not when:
        hidden = LeftOut("skill", path, name, "hidden", _UNDESCRIBED, line=1)
    source = folder.source if kind == "skill" else f"{folder.source}-command"
    yield ClaudeCandidate(
        name,
        _one_line(f"{description} - {when}" if when else description),
        Origin(source, "filesystem", path),
        line=document.key_line("description"),
        body=document.body.strip(SPACE),
        hidden=hidden,
        real_path=real_path,
        title=title and folder.prefix + title,
        scoped=scoped,
    )
    if folder.source != "plugin":
        yield from ignored_fields(path, document, _FIELDS)
        yield from [Loss("ignored-key", _BROKEN, path, 1)] if document.broken else []


def read_workflow(folder: Folder, path: str, real_path: str, data: bytes) -> ClaudeCandidate | Loss:
    """Reads the strings in the script's `meta` object, and runs nothing."""
    meta = data.decode(errors="replace").partition("export const meta")[2][:_MAX_META]

    def field(key: str) -> str:
        found = re.search(_JS_STRING.format(key), meta)
        return (
            re.sub(r"(?s)\\(.)", lambda m: " " if m[1] in "nt" else m[1], found[2]) if found else ""
        )

    name, description, when = field("name"), field("description"), field("whenToUse")
    if not (name and description):
        return Loss("ignored-file", _NO_META, path, 1)
    return ClaudeCandidate(
        folder.prefix + name,
        _one_line(f"{description} - {when}" if when else description),
        Origin(f"{folder.source}-workflow", "filesystem", path),
        real_path=real_path,
    )


def _first_line(body: str) -> str:
    line = body.lstrip(SPACE).partition("\n")[0].strip(SPACE)
    return clip(re.sub(r"^#+\s+", "", line), 100)


def _one_line(text: str) -> str:
    return text if text.isprintable() and "\ufe0f" not in text else re.sub(_INVISIBLE, " ", text)
