"""What to do so that a host sends something. A host's own reason often says it already."""

import os
import re
from collections.abc import Callable

from context_doctor.core.model import Phrase
from context_doctor.features.explain.entries import Entry
from context_doctor.features.explain.result import Kind
from context_doctor.hosts import HOSTS

CONFIG = Phrase(
    "Correct this config file; nothing can be predicted without it.",
    "请修正这个配置文件，否则无法预测。",
)
_SETTING = Phrase("To have it sent, change that setting.", "如需发送，请修改该设置。")


def remedy(
    entry: Entry, kind: Kind, host: str, short: Callable[[str], str], text: str
) -> Phrase | None:
    """What to change so that the host sends the entry. `text` is an instruction file's content."""
    if kind not in ("instruction", "skill") or entry.path is None:
        return None
    file = short(entry.path)
    match entry.state, kind:
        case "hidden", _ if entry.line:
            return Phrase(
                f"To have it in every request, remove the key at {file}:{entry.line}.",
                f"如需随每次请求发送，请删除 {file}:{entry.line} 处的键。",
            )
        case "hidden", _:
            return _SETTING
        case "dropped" | "truncated", "instruction":
            file, command = short(entry.blame or entry.path), f"context-doctor fix --host {host}"
            return Phrase(
                f"Shorten {file}. In the session's directory, `{command} --target 0%` proposes "
                "moves that make the files fit.",
                f"请缩短 {file}。在会话目录运行 `{command} --target 0%`，可得到不超预算的方案。",
            )
        case "dropped", _ if entry.blame:
            return Phrase(f"Correct {short(entry.blame)}.", f"请修正 {short(entry.blame)}。")
        case "dropped" | "truncated", _:
            return Phrase(
                "Shorten the descriptions, or hide other skills: `context-doctor fix --hide NAME`.",
                "请缩短描述，或隐藏其他技能：`context-doctor fix --hide 名称`。",
            )
        case "shadowed", "skill":
            return Phrase("Give one of them another name.", "请给其中一个改名。")
        case "not-read", "skill":
            return where_it_belongs(kind, host)
        case "not-read" | "shadowed", _ if re.fullmatch(r"\s*+(?:@\S++\s*+)++", text):
            return Phrase(
                "It holds only imports: what matters is whether those files are sent.",
                "它只包含导入：关键在于被导入的文件是否被发送。",
            )
        case "not-read", _ if os.path.basename(file) not in HOSTS[host].instruction_names:
            return where_it_belongs(kind, host)
    return None


def where_it_belongs(kind: Kind, host: str) -> Phrase | None:
    entry = HOSTS[host]
    if kind == "instruction":
        names = [name for name in entry.instruction_names if re.fullmatch(r"\w+\.md", name)]
        return Phrase(
            f"To have it in every request, put its text in the project's {' or '.join(names)}.",
            f"如需随每次请求发送，请把内容放入项目的 {' 或 '.join(names)}。",
        )
    if kind == "skill":
        places = [f"{folder}/skills/NAME/SKILL.md" for folder in entry.skill_folders]
        return Phrase(
            f"Put it at {' or '.join(places)} in the project's root; NAME may be a link.",
            f"请把它放到项目根目录的 {' 或 '.join(places)}；NAME 可以是链接。",
        )
    if kind == "agent" and entry.agent_folder:
        return Phrase(f"Put it in {entry.agent_folder}.", f"请把它放到 {entry.agent_folder}。")
    if kind == "server":
        return Phrase(
            f"Add it to the MCP servers of {entry.title}, or turn it on there.",
            f"请把它加入 {entry.title} 的 MCP 服务器，或在那里启用它。",
        )
    return None
