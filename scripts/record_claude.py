"""Records Claude Code's stock sizes: for each model, and for each setting that changes them."""

import json
import re
from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from context_doctor.core.model import Vocabulary
from context_doctor.hosts.claude.stock import BuiltIn, Effect, Family, Model, Stock
from context_doctor.hosts.shared.javascript import length
from scripts.recording import UNLISTED, Json, Scratch, less
from tests.rig import client_request as sent
from tests.rig import mcp_server
from tests.rig.client_oracle import VERSIONS

ALIASES = ("opus", "sonnet", "haiku", "fable")
_NEW = "opus-5-5 sonnet-5-5 fable-5-1 fable-5 mythos-5 opus-5 sonnet-5 opus-4-8 opus-4-7"
_OLD = "opus-4-6 opus-4-5 sonnet-4-6 sonnet-4-5 haiku-4-5 sonnet-4"
# The vocabulary changed with Opus 4.7. Other providers' vocabularies are nearer to the old one.
MODELS: dict[str, Vocabulary] = {
    **dict.fromkeys(
        [*ALIASES, *(f"claude-{n}" for n in _NEW.split()), "claude-opus-99"], "estimate"
    ),
    **dict.fromkeys([f"claude-{n}" for n in _OLD.split()], "estimate-old"),
    **dict.fromkeys(["claude-3-7-sonnet-latest", UNLISTED], "estimate-old"),
}
# The models that stand for a whole group, with the group's key in `Stock.models`.
_KEYS = {"claude-opus-99": "claude", "claude-3-7-sonnet-latest": "claude-3", UNLISTED: ""}
_SAMPLE_MODELS = {"short": "opus", "long": "claude-opus-4-6"}  # By the form of the prompt.
_MEMORY = "home/.claude/projects/SLUG/memory/MEMORY.md"
_STYLES = {
    "home/.claude/output-styles/r.md": "x",
    "home/.claude/output-styles/a.md": "---\nkeep-coding-instructions: true\n---\nx",
}


def _on(variable: str, value: str = "1") -> Json:
    return {"env": {variable: value}}


def _deny(tool: str) -> Json:
    return {"permissions": {"deny": [tool]}}


EFFECTS: dict[str, Json] = {
    "no-memory": {"autoMemoryEnabled": False},
    "no-attribution": {"includeCoAuthoredBy": False},
    "no-git": {"includeGitInstructions": False},
    "no-workflow-authoring": {"skillOverrides": {"workflow-authoring": "off"}},
    "no-bundled-skills": {"disableBundledSkills": True},
    "no-workflows": {"disableWorkflows": True},
    "no-cron": _on("CLAUDE_CODE_DISABLE_CRON"),
    "no-background-tasks": _on("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS"),
    "no-built-in-agents": _on("CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS"),
    "no-explore-agents": _on("CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS"),
    "agent-teams": _on("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS"),
    "fixed-effort": _on("CLAUDE_CODE_EFFORT_LEVEL", "high"),
    "forks": _on("CLAUDE_CODE_FORK_SUBAGENT"),
    "no-forks": _on("CLAUDE_CODE_FORK_SUBAGENT", "0"),
    "long-cache": {"promptCacheTtl": "1h"},
    "auto-mode": {"permissions": {"defaultMode": "auto"}},
    "plan-mode": {"permissions": {"defaultMode": "plan"}},
    "language": {"language": "japanese"},
    "deny-bash": _deny("Bash"),
    "deny-skill": _deny("Skill"),
    "deny-workflow": _deny("Workflow"),
    "added-style": {"outputStyle": "a"},
    "replacing-style": {"outputStyle": "r"},
    **{
        f"style-{n}": {"outputStyle": n}
        for n in ("concise", "explanatory", "learning", "proactive")
    },
}
# An effect that includes a smaller one is recorded as the difference from it.
_INCLUDES = dict.fromkeys(["no-git", "deny-bash"], "no-attribution")
_INCLUDES |= dict.fromkeys(["no-bundled-skills", "deny-skill"], "no-workflow-authoring")


def record_claude(scratch: Scratch, only: Sequence[str] = ()) -> Stock:
    """`only` limits it to some of `MODELS`."""
    recorder, aliases, models, families = _Recorder(scratch), {}, {}, {}
    # So many long descriptions fill the listing's budget, which shows the model's window.
    crowd = {
        f"project/.claude/commands/c{n}.md": f"---\ndescription: {'x' * 700}\n---\n"
        for n in range(60)
    }
    for setting in only or MODELS:
        scratch.vocabulary = vocabulary = MODELS[setting]
        request = recorder.run(setting, files=crowd)
        form = "long" if scratch.tool_sizes(request)["Bash"].bytes > 8_000 else "short"
        if (family := f"{form} prompt, {vocabulary}") not in families:
            families[family] = recorder.family(_SAMPLE_MODELS[form])
        budget = -(-length(sent.claude_listing(request).partition("\n\n")[2]) // 1000) * 1000
        window = 1_000_000 if budget >= 10_000 else 200_000
        name = _KEYS.get(setting, request["model"])
        models[name] = Model(family, window, budget * 100 // window, recorder.system(request))
        aliases |= {setting: name} if setting in ALIASES else {}
    return Stock(VERSIONS["claude"], aliases, models, families)


class _Recorder:
    """A request is recorded once, and measured in each vocabulary that needs it."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._record = cache(lambda job: scratch.record(json.loads(job)))

    def run(self, model: str, settings: Json | None = None, files: Json | None = None) -> Json:
        """Without tool search, unless `settings` turns it on."""
        config = {"model": model, **(settings or {})}
        config["env"] = {"ENABLE_TOOL_SEARCH": "false", **config.get("env", {})}
        files = {"home/.claude/settings.json": json.dumps(config), **_STYLES, **(files or {})}
        return self._record(json.dumps(files))

    def system(self, request: Json) -> int:
        listing = sent.claude_listing(request)
        return self._scratch.tokens(text.replace(listing, "") for text in sent.texts(request))

    def family(self, model: str) -> Family:
        size, tool_sizes = self._scratch.size, self._scratch.tool_sizes
        plain, searching = self.run(model), self.run(model, _on("ENABLE_TOOL_SEARCH", "true"))
        tools, resident = tool_sizes(plain), tool_sizes(searching)
        deferred = {name: size(f"{name}\n") for name in tools if name not in resident}
        names = sum(line.tokens for line in deferred.values())
        agents = re.findall(r"(?m)^(- ([\w-]+): .* \(Tools: .*\)\n)", "\n".join(sent.texts(plain)))
        resources = {
            n: s for n, s in tool_sizes(self._with_resources(model)).items() if n not in tools
        }
        minimal = self.run(model, _on("CLAUDE_CODE_SIMPLE"))
        return Family(
            vocabulary=self._scratch.vocabulary,
            tools=tools,
            search_tools={name: tool for name, tool in resident.items() if name not in tools},
            resource_tools=resources,
            deferred=deferred | {name: size(f"{name}\n") for name in resources},
            deferred_heading=self.system(searching) - self.system(plain) - names,
            agents={name: size(line).tokens for line, name in agents},
            minimal=Effect(self.system(minimal), added_tools=tool_sizes(minimal)),
            effects={name: self._effect(model, name) for name in EFFECTS},
            **self._wrappers(model),
        )

    def _with_resources(self, model: str) -> Json:
        command, *args = mcp_server.command(self._scratch.folder / "tools.json", resources=True)
        state = {"mcpServers": {"s": {"command": command, "args": args}}}
        return self.run(model, files={"home/.claude.json": json.dumps(state)})

    def _effect(self, model: str, name: str) -> Effect:
        base = EFFECTS.get(_INCLUDES.get(name, ""), {})
        before, after = self.run(model, base), self.run(model, base | EFFECTS[name])
        old, new = map(self._scratch.tool_sizes, (before, after))
        skills = sent.claude_skills(after)
        effect = Effect(
            system=self.system(after) - self.system(before),
            resized_tools={n: less(new[n], old[n]) for n in old if new.get(n, old[n]) != old[n]},
            added_tools={n: size for n, size in new.items() if n not in old},
            removed_tools=tuple(n for n in old if n not in new),
            removed_skills=tuple(n for n in sent.claude_skills(before) if n not in skills),
        )
        if name.endswith("-style"):  # Without the sample's own name and text.
            effect = replace(effect, system=effect.system - self._scratch.size("a\nx\na").tokens)
        return effect

    def _wrappers(self, model: str) -> Json:
        size, (command, *args) = self._scratch.size, self._scratch.server
        scopes = {"global": "home/.claude/CLAUDE.md", "project": "project/CLAUDE.md"}
        scopes["local"] = "project/CLAUDE.local.md"
        files = dict.fromkeys([*scopes.values(), _MEMORY], "x")
        files["home/.claude.json"] = json.dumps(
            {"mcpServers": {"s": {"command": command, "args": args}}}
        )
        request = self.run(model, files=files)
        *listed, remembered = sent.claude_files(request)
        block, memory_block = sent.claude_instructions(request)
        heading = re.search(
            r"(?s)# MCP Server Instructions.*?(?=## s\n)", "".join(sent.texts(request))
        )
        index = "\n".join(
            f"- [Note {n}](note-{n}.md): what was learned that day" for n in range(300)
        )
        tight = self.run(model, _on("SLASH_COMMAND_TOOL_CHAR_BUDGET"), {_MEMORY: index})
        kept, cut = sent.claude_skills(tight), sent.claude_files(tight)[0][2]
        return {
            "skills": {
                name: BuiltIn(size(f"{line}\n"), len(line), keeps_text=kept[name] == line)
                for name, line in sent.claude_skills(request).items()
            },
            "listing": size(sent.claude_listing(request).partition("\n\n")[0] + "\n"),
            "instructions": size(block.partition("\n\nContents of")[0] + "\n</system-reminder>"),
            "entries": {
                scope: size(f"\n\nContents of  ({label}):\n\n")
                for scope, (_, label, _) in zip(scopes, listed, strict=True)
            },
            "memory": size(memory_block.replace(remembered[0], "").replace("> x", "")),
            "memory_notice": size(cut[cut.rindex("\n> \n") :]),
            "server_heading": size(heading[0] if heading else "").tokens,
        }
