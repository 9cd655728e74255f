"""Play a scripted conversation on the real Codex or Claude Code, and keep its logs.

The client is isolated as in `client_oracle`. It runs the script's commands and the hooks of the
scratch home without review: use fixtures only.
"""

import json
import pickle
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from tests.rig import mcp_server
from tests.rig.client_oracle import environment, isolation, launch, program, start_loopback
from tests.rig.client_provider import Provider, Reply
from tests.rig.installed import REPOSITORY

_SKILL = "---\nname: {0}\ndescription: {1}\n---\nTag it, then push.\n"
_HOOK = """import json, sys
name = json.load(sys.stdin)["hook_event_name"]
context = {"hookEventName": name, "additionalContext": f"Context from {name}."}
print(json.dumps({"hookSpecificOutput": context}))
"""


@dataclass(frozen=True)
class Run:
    """One start of the client, which is one turn. In `args`, `{0}` is the first session's id."""

    prompt: str
    args: list[str] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)


def resume(client, session=0):
    return ["--resume" if client == "claude" else "resume", f"{{{session}}}"]


def fork(client, session=0):
    if client == "claude":
        return [*resume(client, session), "--fork-session"]
    return ["fork", f"{{{session}}}"]


@dataclass(frozen=True)
class Stage:
    """A scratch folder with a `home`, a `project` and the provider's record."""

    client: str
    folder: Path

    @property
    def home(self):
        return self.folder / "home"

    @property
    def project(self):
        return self.folder / "project"

    def write(self, files):
        """Names are relative to the folder. A dict is written as JSON."""
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content) if isinstance(content, dict) else content
            (self.folder / name).write_text(text)
        return self

    def furnish(self, hooks=("SessionStart",)):
        """Instructions, two skills, two MCP servers, and hooks that add a line of context."""
        files = {"hook.py": _HOOK, "project/sub/notes.txt": "A line of notes.\n"}
        files["project/.git/HEAD"] = "ref: refs/heads/main\n"
        hook = {"type": "command", "command": shlex.join([sys.executable, "-IS", "../hook.py"])}
        hooked = {"hooks": {event: [{"hooks": [hook]}] for event in hooks}}
        servers = {}
        for name, tool in (("notes", "look_up"), ("tickets", "file_ticket")):
            listed = {"name": tool, "description": "Find one.", "inputSchema": {"type": "object"}}
            self.write({f"{name}.json": {"tools": [listed]}})
            words = mcp_server.command(self.folder / f"{name}.json", instructions=f"Use {name}.")
            servers[name] = {"command": words[0], "args": words[1:]}
        if self.client == "claude":
            allowed = {"allow": ["Bash", "Skill", "mcp__notes"], "defaultMode": "default"}
            files["home/.claude/settings.json"] = hooked | {"permissions": allowed}
            files["home/.claude.json"] = {"mcpServers": servers}
            instructions, skills = "CLAUDE.md", ".claude/skills"
        else:
            approved = {"required": True, "default_tools_approval_mode": "approve"}
            files["home/.codex/config.toml"] = "".join(
                f"[mcp_servers.{name}]\n"
                + "".join(f"{k} = {json.dumps(v)}\n" for k, v in (server | approved).items())
                for name, server in servers.items()
            )
            files["home/.codex/hooks.json"] = hooked
            instructions, skills = "AGENTS.md", ".agents/skills"
        files[f"project/{instructions}"] = "Run the tests first.\n"
        files[f"project/sub/{instructions}"] = "Keep notes short.\n"
        for name, purpose in (("release", "Cut a release."), ("triage", "Sort the open bugs.")):
            files[f"project/{skills}/{name}/SKILL.md"] = _SKILL.format(name, purpose)
        return self.write(files)

    def play(self, *runs, env=None):
        """Play the runs, and return their requests. Later calls can resume earlier sessions."""
        before = len(self.requests())
        self.isolated(_play, runs, env or {})
        return self.requests()[before:]

    def requests(self):
        """Each has `id`, `run`, `session`, `child`, `tokens`, `cached` and `body`, and the
        reply's `tool` and `input`."""
        record = self.folder / "requests.jsonl"
        return list(map(json.loads, record.read_bytes().splitlines())) if record.exists() else []

    def sessions(self):
        """The ids of the sessions so far, without those of subagents."""
        return list(dict.fromkeys(r["session"] for r in self.requests() if not r["child"]))

    def isolated(self, job, *args):
        """Call `job(self, provider, *args)` in a process that can reach only the provider."""
        code = f"from {__name__} import _serve; _serve({bool(isolation())})"
        done = subprocess.run(
            [*isolation(), sys.executable, "-c", code],
            input=pickle.dumps((job, self, args)),
            cwd=REPOSITORY,
            capture_output=True,
            check=False,
        )
        if done.returncode:
            raise RuntimeError(done.stderr.decode(errors="replace"))
        return pickle.loads(done.stdout)

    def environment(self, provider):
        """The client's variables."""
        for folder in (self.home, self.project, self.folder / "temp"):
            folder.mkdir(parents=True, exist_ok=True)
        own = launch(self.client, provider.url, "")[1]
        return environment(self.home, self.folder / "temp", provider.url) | own


def _serve(isolated):
    job, stage, args = pickle.load(sys.stdin.buffer)
    if isolated:
        start_loopback()
    provider = Provider(stage.folder / "requests.jsonl")
    provider.sessions = stage.sessions()
    pickle.dump(job(stage, provider, *args), sys.stdout.buffer)


def _play(stage, provider, runs, env):
    # Codex runs no hook that a user has not reviewed; these are the fixture's own.
    flags = ["--dangerously-bypass-hook-trust"] if stage.client == "codex" else []
    for provider.run, run in enumerate(runs):
        provider.replies = list(run.replies)
        extra = [*flags, *(arg.format(*provider.sessions) for arg in run.args)]
        *words, prompt = launch(stage.client, provider.url, run.prompt)[0]
        words += [*extra, prompt] if stage.client == "codex" else [prompt, *extra]
        status = subprocess.call(
            [program(stage.client), *words],
            env=stage.environment(provider) | env,
            cwd=stage.project,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            timeout=180,
        )
        if status or provider.replies:
            sys.exit(f"{run.prompt!r}: exit {status}, {len(provider.replies)} replies unused")
