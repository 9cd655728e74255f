"""One project and home that hold every kind of file that Context Doctor reads."""

import json
import subprocess

from tests.history.logs import Diary, line_of, log_path, schema
from tests.rig.plugin import mcp_tool

SHARED = "Run the linter and the unit tests before each commit, and never push to the main branch."
SKILL = """\
---
name: deploy
description: >-
  Ship the "release" branch: 部署 to staging,
  then to production.
when_to_use: 'It''s time' # A comment.
disable-model-invocation: false
paths: []
metadata: &notes {short-description: "Ship\\u00e9", tags: [a, 1.5, null]}
again: *notes
---

# Deploy

Follow [the steps](steps.md).
"""
INSTRUCTIONS = f"""\
# Project

{SHARED}

<!-- A note for people. -->
- See @docs/style.md and @~/notes.md, `src/gone.py` and [the guide](docs/guide.md#top).
  1. 提交前运行测试。
> Use `npm run build`.

```sh
make test @not-an-import
```

| Name | Use |
|---|---|
| a | b |

{SHARED}
"""
_ROUTES = "".join(
    f"| `/v1/part{n}` | Lists the [records](docs/style.md) of part {n}. |\n" for n in range(30)
)
_FOLDERS = "".join(f"├── area{n}/  # The handlers and models of area {n}\n" for n in range(30))
REFERENCE = f"""\
# Service

Never log a customer's address.

## Routes

| Route | Does |
|---|---|
{_ROUTES}
### 备注 <b>

You must version each route. See [the layout](#layout) and ![a map][map].

Layout
------

```text
{_FOLDERS}```

[map]: ../docs/map.png
"""
SETTINGS = """\
hosts = ["dsh", "codex", "claude"]
budget = 9000
fail-on = "medium"
disable = ["catalog-size"]
exclude = ["docs", "**/fixtures"]
tools = ["git.json"]

[budgets]
"a*" = 300
"web/" = 14_000
"""
PATCH = """\
- id: agent-instructions
  config: &budget
    maxBytes: !!js Number(process.env.BUDGET ?? '4096')
    instructionFileCandidates: [AGENTS.md, CLAUDE.md]
    projectRootMarkers: [.git]
- id: skill-filesystem
  config:
    customSkillDirs: [!!js "dshHomePath('more')"]
- id: tool-skill
  config: {catalogDescriptionMaxLength: 200}
- id: tool-workflow
  disabled: !!js process.platform !== 'aix' && !false
- id: tools
  config: {mode: native}
- id: compaction-basic
  config: {thresholdRatio: 0.7, modelPolicies: [{provider: p, model: m, retainRatio: 0.1}]}
- insert:
    - id: mcp-git
      name: '@deepseek-ai/dsh-mcp-client'
      config:
        transport: stdio
        serverName: git
        command: git-server
        args: [--quiet]
        env:
          TOKEN: !!js '`Bearer ${process.env.TOKEN || "none"}`'
"""
CODEX = """\
model = "local"
model_context_window = 200_000
model_instructions_file = "~/.codex/config.toml"
developer_instructions = '''Be brief.'''
project_doc_max_bytes = 4096
project_doc_fallback_filenames = ["TEAM.md"]
project_root_markers = [".git"]
features = { omit_skill_descriptions = false }

[skills]
max_context_tokens = 900
config = [{ name = "idle", enabled = false }, { path = "~/x/SKILL.md", enabled = false }]

[mcp_servers.git]
command = "git-server"
env = { TOKEN = "none" }
disabled_tools = ["push"]
"""
CLAUDE = {
    "model": "claude-opus-4-6",
    "claudeMdExcludes": ["**/rules/{off,[x-z]}.md"],
    "skillListingBudgetFraction": 0.02,
    "skillOverrides": {"idle": "off"},
    "permissions": {"deny": ["WebFetch"]},
    "enabledPlugins": {"kit@market": True},
    "env": {"ENABLE_TOOL_SEARCH": "false"},
}
_CHOICE = {"anyOf": [{"$ref": "#/$defs/n"}, {"type": "array", "items": {"enum": ["a", 1]}}]}
_INPUT = {"type": "object", "properties": {"n": _CHOICE}, "$defs": {"n": {"type": "integer"}}}
TOOLS = [
    mcp_tool("log", "Show commits.", "path"),
    {"name": "diff", "description": "显示改动。", "inputSchema": _INPUT, "outputSchema": _INPUT},
]


def _json(value):
    return json.dumps(value, indent=1, ensure_ascii=False) + "\n"


SKILLS = {f"{host}/skills/deploy/SKILL.md": SKILL for host in (".agents", ".claude")} | {
    ".agents/skills/deploy/agents/openai.yaml": "policy:\n  allow_implicit_invocation: true\n",
    ".agents/skills/idle/SKILL.md": "---\nname: idle\ndescription: Use when: idle\n---\nWait.\n",
    ".claude/agents/helper.md": "---\nname: helper\ndescription: Helps.\ntools: Read\n---\nHelp.\n",
}
MARKDOWN = {
    "AGENTS.md": INSTRUCTIONS,
    "CLAUDE.md": f"@AGENTS.md\n\n{SHARED}\n",
    "api/AGENTS.md": f"# API\n\nEvery handler returns a Result.\n\n{SHARED}\n",
    "web/AGENTS.md": REFERENCE,
    "docs/style.md": "Write short sentences.\n",
    ".claude/rules/web.md": '---\npaths: ["src/**/*.{ts,tsx}"]\n---\nUse hooks.\n',
}
DSH_CONFIG = {
    "~/.dsh/cordis.patch.yml": PATCH,
    "~/.dsh/settings.yaml": "agent-default-model: {model: deepseek-v4-pro}\n",
    "~/.dsh/profiles/headless/package.json": _json(
        {"dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-headless"]}}}
    ),
}
OTHER_CONFIG = {
    "~/.codex/config.toml": CODEX,
    ".claude/settings.json": _json(CLAUDE),
    "~/.claude.json": _json({"skillUsage": {"deploy": {"usageCount": 2, "lastUsedAt": 1}}}),
    ".mcp.json": _json({"mcpServers": {"git": {"command": "git-server", "alwaysLoad": True}}}),
    "context-doctor.toml": SETTINGS,
    "git.json": _json({"tools": TOOLS, "instructions": "Ask git first."}),
}
FILES = SKILLS | MARKDOWN | DSH_CONFIG | OTHER_CONFIG


def session(workspace, said="Go on."):
    """Three turns, with calls, a changed instruction file and a compaction."""
    diary = Diary(workspace, id="session-1", tools=("read", "skill", schema("mcp__git__log")))
    diary.add(
        "request/context",
        {"provider": "deepseek-official", "model": "deepseek-flash", "contextWindow": 500_000},
    )
    diary.instructions(INSTRUCTIONS).catalog("deploy")
    result = {"message": {"content": [{"type": "text", "text": said}]}}
    for turn in range(3):
        diary.add("turn/start").say(said).reply(miss=900, hit=2_000 * turn)
        diary.call("skill", name="deploy", note=said).add("tool/result", result, surfaceOp="append")
        diary.add("turn/end")
    diary.instructions(SHARED, baseline=False)
    diary.add("compaction/summary", {"usage": {"inputTokens": 5_000}})
    diary.say(said, {"op": "replace", "startSeq": 6, "endSeq": 7}, kind="compact-checkpoint")
    return diary.reply()


def commit(workspace):
    who = "-c user.name=A -c user.email=a@example.invalid"
    for words in ("init -q", "add .", f"{who} commit -qm Start"):
        subprocess.run(["git", *words.split()], cwd=workspace.root, check=True)


def furnish(workspace, save=str.encode):
    """Write every sample, each turned into bytes by `save`, and return the log's path."""
    for name, text in FILES.items():
        workspace.write(name, save(text))
    diary = session(workspace)
    log = log_path(diary.dsh_home, diary.header, "")
    log.write_bytes(save(b"".join(map(line_of, diary.rows)).decode()))
    return log
