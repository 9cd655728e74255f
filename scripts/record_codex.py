"""Records the sizes of Codex's own prompts and tools, and how settings change them."""

import json
import re
from collections.abc import Container
from pathlib import Path

from context_doctor.hosts.codex import stock as codex
from context_doctor.hosts.codex.models import without_personality
from context_doctor.hosts.shared.stock import Size
from scripts.recording import UNLISTED, Json, Scratch, less
from tests.rig import client_request as sent
from tests.rig.client_oracle import VERSIONS, codex_command, codex_models

# Recorded for each family of models. Each must also be `modelled` in understood.json.
_SETTINGS = (
    *("features.goals=false", "features.shell_tool=false", "features.view_image=false"),
    *("features.multi_agent=false", "features.sleep_tool=false", "features.unified_exec_tty=false"),
    *("agents.enabled=false", "allow_login_shell=false", "tools.update_plan.enabled=true"),
    *('web_search="disabled"', 'model_reasoning_effort="ultra"'),
)
_ROLE = 'name = "r"\ndescription = "d"\ndeveloper_instructions = "i"'
_GRANULAR = "{ sandbox_approval = true, rules = true, mcp_elicitations = true }"
# The config, further files, and the text that the prediction counts itself.
_CASES: dict[str, tuple[str, Json, str]] = {
    "workspace-write": ('sandbox_mode = "workspace-write"', {}, ""),
    "danger-full-access": ('sandbox_mode = "danger-full-access"', {}, ""),
    "never": ('approval_policy = "never"', {}, ""),
    "granular": (f"approval_policy.granular = {_GRANULAR}", {}, ""),
    "auto-review": ('approvals_reviewer = "auto_review"', {}, ""),
    "rules": ("", {"home/.codex/rules/a.rules": 'prefix_rule(["ls"])'}, '- ["ls"]'),
    "roles": ("", {"home/.codex/agents/r.toml": _ROLE}, ""),
}
_OMIT = "features.omit_skill_descriptions"


def record_codex(scratch: Scratch, only: Container[str] | None = None) -> codex.Stock:
    """`only` limits it to some models, and to the first setting of each."""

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
    models, first_with, families = {}, dict[tuple[str, ...], str](), {}
    for name, row in {**table, "": table["gpt-5.5"]}.items():
        if only is not None and name not in only:
            continue
        request = run(f'model = "{name or UNLISTED}"\n{server}')
        catalog, tools = sent.codex_catalog(request), scratch.tool_sizes(request)
        base, *others = (text for text in sent.texts(request) if text != catalog)
        resources = {name: tools.pop(name) for name in list(tools) if "mcp_resource" in name}
        family = first_with.setdefault(tuple(tools), name)
        if family == name:
            chosen = f'model = "{name or UNLISTED}"\n'
            before, settings = _measure(scratch, chosen), _SETTINGS[: 1 if only else None]
            families[name] = {s: _change(before, _measure(scratch, chosen + s)) for s in settings}
        models[name] = codex.Model(
            row["context_window"],
            row["max_context_window"],
            scratch.tokens([base]),
            scratch.tokens(text.replace("- mcp__s: Hi\n", "") for text in others),
            tools,
            resources,
            "mcp__s" not in sent.tools(request),
            "long" if name and row["include_skills_usage_instructions"] else "short",
            family=family,
            personality=scratch.tokens([base]) - scratch.tokens([without_personality(base)]),
            explains_plugins=bool(name and row["include_plugin_usage_instructions"]),
        )

    def wrapper(model: str, budget: int) -> tuple[Size, Size]:
        config = f'model = "{model}"\nskills.max_context_tokens = {budget}\n{_OMIT} = '
        bare, full = (sent.codex_catalog(run(config + omit)) for omit in ("true", "false"))
        return without_lines(bare), without_lines(full)

    wrappers = {
        kind: codex.Wrapper(wrapper(model, 5_000), wrapper(model, 1))
        for kind, model in {"short": default, "long": "gpt-5.5"}.items()
    }
    flags = codex_features(scratch.folder)
    return codex.Stock(
        VERSIONS["codex"],
        default,
        models,
        skills,
        wrappers,
        families=families,
        effects=_common_effects(scratch),
        features_on=tuple(name for name, on in flags.items() if on),
        features_off=tuple(name for name, on in flags.items() if not on),
    )


def codex_features(home: Path) -> dict[str, bool]:
    rows = map(str.split, codex_command(home, "features", "list").stdout.splitlines())
    return {row[0]: row[-1] == "true" for row in rows if "." not in row[0]}


def _measure(
    scratch: Scratch, config: str, files: Json | None = None, path: str = "project"
) -> codex.Effect:
    """A whole request, without its mentions of `path`, which are counted instead."""
    request = scratch.record({"home/.codex/config.toml": config, **(files or {})})
    text, path = "\n".join(sent.texts(request)), str(scratch.base / path)
    # The temporary folder of the run has a random name.
    rest = re.sub(r"/tmp\w{8}(?=`)", "", text.replace(path, ""))
    return codex.Effect(scratch.tokens([rest]), text.count(path), scratch.tool_sizes(request))


def _change(before: codex.Effect, after: codex.Effect, own_text: int = 0) -> codex.Effect:
    none = Size(0, 0)
    names = before.tools | after.tools
    tools = {
        name: less(after.tools.get(name, none), before.tools.get(name, none)) for name in names
    }
    return codex.Effect(
        after.prompt - before.prompt - own_text,
        after.paths - before.paths,
        {name: size for name, size in tools.items() if size != none},
    )


def _common_effects(scratch: Scratch) -> dict[str, codex.Effect]:
    plain = _measure(scratch, "")
    effects = {"cwd": codex.Effect(paths=plain.paths)}
    for name, (config, files, own_text) in _CASES.items():
        effects[name] = _change(plain, _measure(scratch, config, files), scratch.tokens([own_text]))

    def naming(path: str, before: str, after: str, files: Json) -> codex.Effect:
        return _change(*(_measure(scratch, config, files, path) for config in (before, after)))

    summary = {"home/.codex/memories/memory_summary.md": "v1"}
    effects["memory"] = naming("home/.codex", "", "features.memories = true", summary)
    write = _CASES["workspace-write"][0]
    roots = f'{write}\nsandbox_workspace_write.writable_roots = ["../../more"]'
    effects["writable-root"] = naming("more", write, roots, {"more/file": ""})
    untrusted = f'{write}\nprojects."PROJECT".trust_level = "untrusted"'
    effects["untrusted"] = naming("project", write, untrusted, {})
    plugin = "home/.codex/plugins/cache/m/p/local"
    files = {
        f"{plugin}/.codex-plugin/plugin.json": '{"name": "p"}',
        f"{plugin}/skills/s/SKILL.md": "---\ndescription: d\n---",
        "home/.codex/config.toml": 'model = "gpt-5.5"\nplugins."p@m".enabled = true',
    }
    usage = sent.starting(scratch.record(files), "<plugins_instructions>")
    return effects | {"plugins": codex.Effect(scratch.tokens([usage]))}
