"""Tells the user what a probe is about to run, with secrets masked."""

import re
import shlex

from context_doctor.core.model import Phrase
from context_doctor.core.secrets import MASK, mask_name, mask_strictly
from context_doctor.hosts.shared.mcp.listing import ServerSpec


def announcement(spec: ServerSpec) -> Phrase:
    name = mask_name(spec.name)
    if spec.command is not None:
        command = _masked(shlex.join([spec.command, *spec.args]), spec)
        return Phrase(
            f"starting MCP server {name}: {command}", f"正在启动 MCP 服务器 {name}：{command}"
        )
    # Any other part of a URL can be the credential.
    address = re.sub(r"(?s)^(\w+://)?(?:[^/]*@)?([^/?#]*).*", r"\1\2", spec.url or "")
    en, zh = f"connecting to MCP server {name}: {address}", f"正在连接 MCP 服务器 {name}：{address}"
    if spec.headers_command:
        command = _masked(spec.headers_command, spec)
        return Phrase(f"{en}, after running: {command}", f"{zh}，此前先运行：{command}")
    return Phrase(en, zh)


def _masked(command: str, spec: ServerSpec) -> str:
    """The command with its secrets masked, including the values of expanded variables."""
    for variable, value in spec.env.items():
        if len(value) >= 4 and re.search(r"(?i)KEY|PASS|SECRET|TOKEN|CREDENTIAL", variable):
            command = command.replace(value, MASK)
    return mask_strictly(command)
