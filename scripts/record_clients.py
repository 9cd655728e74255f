"""Record the sizes of what Codex and Claude Code send of their own, for each model.

    python -m scripts.record_clients

Run it after changing a client's version in `scripts/setup`. No text of theirs is kept.
"""

import json
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from context_doctor.core.tokens import byte_size, count
from context_doctor.hosts import HOSTS
from context_doctor.hosts.claude import stock as claude
from context_doctor.hosts.codex import stock as codex
from context_doctor.hosts.shared.javascript import length
from context_doctor.hosts.shared.servers import wire
from context_doctor.hosts.shared.stock import Size
from tests.rig import client_request as sent
from tests.rig import mcp_server
from tests.rig.client_oracle import VERSIONS, codex_models, record

Json = dict[str, Any]

UNLISTED = "some-other-model"
CLAUDE_ALIASES = ("default", "sonnet", "haiku", "fable")
CLAUDE_MODELS = ("opus-5", "opus-4-8", "opus-4-7", "opus-4-6", "opus-4-5", "sonnet-4-6")
CLAUDE_MODELS += ("sonnet-4-5", "haiku-4-5")
_OMIT = "features.omit_skill_descriptions"
# What differs from machine to machine and from day to day.
_LOCAL = r"<(shell|current_date|timezone)>[^<]*|(Platform|Shell|OS Version): .*|\d{4}-\d\d-\d\d"


class Scratch:
    """Records one client's requests, and measures them in its vocabulary."""

    def __init__(self, folder: Path, client: str) -> None:
        self.folder, self._client, self._runs = folder, client, 0
        (folder / "tools.json").write_text(
            '{"tools": [{"name": "t", "inputSchema": {"type": "object"}}]}'
        )
        self.server = mcp_server.command(folder / "tools.json", instructions="Hi")

    def record(self, files: dict[str, str], **env: str) -> Json:
        self._runs += 1
        self.base = self.folder / f"run{self._runs}"
        root, home = self.base / "project", self.base / "home"
        for name, text in {"project/.git/HEAD": "ref: refs/heads/main\n", **files}.items():
            path = self.base / name.replace("SLUG", re.sub(r"[^a-zA-Z0-9]", "-", str(root)))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        home.mkdir(exist_ok=True)
        request: Json = record(self._client, root, home, env)
        return request

    def tokens(self, texts: Iterable[str]) -> int:
        """Without the paths of this run."""
        spelling = re.sub(r"[^a-zA-Z0-9]", ".", str(self.base))
        return sum(self.size(re.sub(f"{spelling}|{_LOCAL}", "", text)).tokens for text in texts)

    def size(self, text: str) -> Size:
        return Size(byte_size(text), count(text, HOSTS[self._client].vocabulary))

    def tool_sizes(self, request: Json) -> dict[str, Size]:
        tools = sent.tools(request).items()
        return {name: self.size(wire(tool)) for name, tool in tools if not name.startswith("mcp__")}


def less(whole: Size, *parts: Size) -> Size:
    return Size(
        whole.bytes - sum(p.bytes for p in parts), whole.tokens - sum(p.tokens for p in parts)
    )


def record_codex(scratch: Scratch) -> codex.Stock:
    def run(config: str) -> Json:
        return scratch.record({"home/.codex/config.toml": config})

    def without_lines(catalog: str) -> Size:
        lines = re.findall(r"(?m)^- (?:`r\d.*|.*\(file: .*)\n", catalog)
        return less(size(catalog), *map(size, lines))

    size = scratch.size
    described = run(f"{_OMIT} = false")
    default, skills = described["model"], {}
    for name, text, _ in sent.codex_skills(described):
        skills[name] = less(size(f"- {name}: {text} (file"), size(f"- {name}: (file"))
    command, *args = scratch.server
    server = (
        f"mcp_servers.s = {{command={json.dumps(command)}, args={json.dumps(args)}, required=true}}"
    )
    table = {model["slug"]: model for model in codex_models(scratch.folder)}
    models = {}
    for name, row in {**table, "": table["gpt-5.5"]}.items():
        request = run(f'model = "{name or UNLISTED}"\n{server}')
        catalog, tools = sent.codex_catalog(request), scratch.tool_sizes(request)
        base, *others = (text for text in sent.texts(request) if text != catalog)
        resources = {name: tools.pop(name) for name in list(tools) if "mcp_resource" in name}
        models[name] = codex.Model(
            row["context_window"],
            row["max_context_window"],
            scratch.tokens([base]),
            scratch.tokens(text.replace("- mcp__s: Hi\n", "") for text in others),
            tools,
            resources,
            "mcp__s" not in sent.tools(request),
            "long" if name and row["include_skills_usage_instructions"] else "short",
        )

    def wrapper(model: str, budget: int) -> tuple[Size, Size]:
        config = f'model = "{model}"\nskills.max_context_tokens = {budget}\n{_OMIT} = '
        bare, full = (sent.codex_catalog(run(config + omit)) for omit in ("true", "false"))
        return without_lines(bare), without_lines(full)

    wrappers = {
        kind: codex.Wrapper(wrapper(model, 5_000), wrapper(model, 1))
        for kind, model in {"short": default, "long": "gpt-5.5"}.items()
    }
    return codex.Stock(VERSIONS["codex"], default, models, skills, wrappers)


def record_claude(scratch: Scratch) -> claude.Stock:
    crowd = {
        f"project/.claude/commands/c{n}.md": f"---\ndescription: {'x' * 700}\n---\n"
        for n in range(60)
    }
    aliases, models, tool_sets = {}, {}, dict[str, dict[str, Size]]()

    def tool_set(request: Json, name: str) -> str:
        sizes = scratch.tool_sizes(request)
        tool_sets.setdefault(
            name := next((k for k, v in tool_sets.items() if v == sizes), name), sizes
        )
        return name

    for setting in (*CLAUDE_ALIASES, *(f"claude-{name}" for name in CLAUDE_MODELS), UNLISTED):
        config = {"home/.claude/settings.json": json.dumps({"model": setting})}
        config = {} if setting == "default" else config
        plain = scratch.record(config)
        system = scratch.tokens(
            t.replace(sent.claude_listing(plain), "") for t in sent.texts(plain)
        )
        memory = re.search(r"(?s)\n# (auto m|M)emory\n.*?(?=\n# )", plain["system"][-1]["text"])
        memory_prompt = scratch.tokens([memory[0] if memory else ""])
        crowded = scratch.record(config | crowd, ENABLE_TOOL_SEARCH="false")
        listing = sent.claude_listing(crowded)
        eager = scratch.tokens(text.replace(listing, "") for text in sent.texts(crowded))
        budget = -(-length(listing.partition("\n\n")[2]) // 1000) * 1000
        window = 1_000_000 if budget >= 10_000 else 200_000
        name = "" if setting == UNLISTED else plain["model"]
        aliases |= {setting: name} if setting in CLAUDE_ALIASES else {}
        sets = tool_set(plain, name or UNLISTED), tool_set(crowded, f"{name or UNLISTED}, all")
        rate = budget * 100 // window
        models[name] = claude.Model(window, rate, system, memory_prompt, system - eager, *sets)
    aliases["opus"] = scratch.record({}, ANTHROPIC_MODEL="opus")["model"]
    return claude.Stock(VERSIONS["claude"], aliases, models, tool_sets, **_claude_wrappers(scratch))


def _claude_wrappers(scratch: Scratch) -> Json:
    size, memory = scratch.size, "home/.claude/projects/SLUG/memory/MEMORY.md"
    scopes = {"global": "home/.claude/CLAUDE.md", "project": "project/CLAUDE.md"}
    scopes["local"] = "project/CLAUDE.local.md"
    server = {"command": scratch.server[0], "args": scratch.server[1:]}
    files = dict.fromkeys([*scopes.values(), memory], "x")
    request = scratch.record(
        files | {"home/.claude.json": json.dumps({"mcpServers": {"s": server}})}
    )
    *listed, remembered = sent.claude_files(request)
    block, memory_block = sent.claude_instructions(request)
    entries = {
        scope: size(f"\n\nContents of  ({label}):\n\n")
        for scope, (_, label, _) in zip(scopes, listed, strict=True)
    }
    heading = re.search(r"(?s)# MCP Server Instructions.*?(?=## s\n)", "".join(sent.texts(request)))
    lines = sent.claude_skills(request)
    index = "\n".join(f"- [Note {n}](note-{n}.md): what was learned that day" for n in range(300))
    tight = scratch.record({memory: index}, SLASH_COMMAND_TOOL_CHAR_BUDGET="1")
    kept, cut = sent.claude_skills(tight), sent.claude_files(tight)[0][2]
    bare = scratch.record({}, CLAUDE_CODE_DISABLE_BUNDLED_SKILLS="1")
    stay, before, after = sent.claude_skills(bare), *map(scratch.tool_sizes, (request, bare))
    return {
        "skills": {
            name: claude.BuiltIn(size(f"{line}\n"), len(line), kept[name] == line, name not in stay)
            for name, line in lines.items()
        },
        "without_skills": {n: less(after[n], before[n]) for n in after if after[n] != before[n]},
        "listing": size(sent.claude_listing(request).partition("\n\n")[0] + "\n"),
        "instructions": size(block.partition("\n\nContents of")[0] + "\n</system-reminder>"),
        "entries": entries,
        "memory": size(memory_block.replace(remembered[0], "").replace("> x", "")),
        "memory_notice": size(cut[cut.rindex("\n> \n") :]),
        "server_heading": size(heading[0] if heading else "").tokens,
    }


RECORDERS = {"codex": (codex, record_codex), "claude": (claude, record_claude)}


def _lines(value: object, indent: str = "") -> str:
    """One line for each model or skill."""
    if not isinstance(value, dict) or len(indent) > 2:
        return json.dumps(value)
    rows = (f'{indent}  "{key}": {_lines(item, indent + "  ")}' for key, item in value.items())
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"


def main() -> None:
    for client, (module, recorder) in RECORDERS.items():
        with tempfile.TemporaryDirectory() as folder:
            stock = msgspec.to_builtins(recorder(Scratch(Path(folder).resolve(), client)))
        Path(module.__file__ or "").with_name("stock.json").write_text(f"{_lines(stock)}\n")


if __name__ == "__main__":
    main()
