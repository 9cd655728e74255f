"""Applies `fix --target 50%` in a directory, and compares the real hosts' requests."""

from typing import NamedTuple

from context_doctor import propose_fix
from tests.fix import move_oracle
from tests.rig import client_oracle, dsh_oracle
from tests.rig.repository import git


class Sent(NamedTuple):
    text: str
    size: int  # Tokens on DSH, and bytes on the others.
    instruction_tokens: int = 0
    paths: tuple[str, ...] = ()


def sent(host, cwd, home):
    if host == "dsh":
        run = dsh_oracle.record(cwd)
        parts = dsh_oracle.figures(run)
        size = sum(parts[name]["tokens"] for name in ("system", "tools", "instructions", "skills"))
        text, own = dsh_oracle.injected(run, "agent-instructions")[0], parts["instructions"]
        return Sent(text, size, own["tokens"], tuple(own["paths"]))
    body = client_oracle.record(host, cwd, home)
    text = "\n".join(_texts(body.get("input") or body["messages"]))
    return Sent(text, len(text.encode()))


def _texts(value):
    if isinstance(value, dict):
        yield from [value["text"]] if "text" in value else _texts(value.get("content"))
    elif isinstance(value, list):
        yield from (text for item in value for text in _texts(item))
    elif isinstance(value, str):
        yield value


def halve(root, cwd, home, hosts):
    """Checks that nothing is lost and each promise holds. Gives the first host's requests."""
    old = move_oracle.markdown_files(root)
    before = {host: sent(host, cwd, home) for host in hosts}

    fix = propose_fix(cwd, target="50%")

    if fix.diff:
        git(root, "apply", stdin=fix.diff.encode())
    new, after = move_oracle.markdown_files(root), {host: sent(host, cwd, home) for host in hosts}
    move_oracle.check_files(old, new)
    promises = {saving.host: saving for saving in fix.savings if saving.directory == fix.directory}
    for host in hosts:
        move_oracle.check_request(root, old, new, before[host].text, after[host].text)
        promise = promises.get(host)
        saved = promise and (promise.saved_tokens if host == "dsh" else promise.saved_bytes)
        assert before[host].size - after[host].size == (saved or 0), (host, saved)
    assert propose_fix(cwd, target=fix.target.after).diff == ""
    return before[hosts[0]], after[hosts[0]]
