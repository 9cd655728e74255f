"""Record which values Codex accepts for each setting, from its own error messages.

python -m scripts.record_codex_schema
"""

import json
import re
import tempfile
from pathlib import Path

from context_doctor.hosts import codex
from scripts.record_codex import codex_features
from tests.rig.client_oracle import codex_command

_FOLDER = Path(codex.__file__).parent
# Settings that understood.json does not list one by one.
_MORE = (
    *("include_permissions_instructions", "include_environment_context"),
    *("include_environment_context_time", "cloud", "code_mode", "daybreak", "orchestrator"),
    *(
        "responses",
        "profiles",
        "history.persistence",
        "history.max_bytes",
        "memories.dedicated_tools",
    ),
    *("shell_environment_policy.inherit", "analytics.enabled", "feedback.enabled"),
    *("tui.animations", "tui.alternate_screen", "tui.theme", "tui.status_line", "windows.sandbox"),
    *("features.*", "features.tool_registry", "mcp_servers.*.tool_input_schema_max_bytes"),
    *(
        "sandbox_workspace_write.exclude_slash_tmp",
        "sandbox_workspace_write.exclude_tmpdir_env_var",
    ),
)
_TYPES = {
    r"a boolean": "boolean",
    r"a string|path string": "string",
    r"a sequence": "list",
    r"a map|struct \w+": "table",
    r"[iu](\d+|size)|a nonzero \w+": "integer",
}


def constraint(home: Path, key: str) -> str | list[str]:
    def error(value: str) -> str:
        (home / ".codex" / "config.toml").write_text(f"{key.replace('*', 'x')} = {value}")
        return str(codex_command(home, "features", "list").stderr)

    message = error("1.5")
    for pattern, kind in _TYPES.items():
        if re.search(rf"floating point `1.5`, expected ({pattern})$", message, re.MULTILINE):
            return kind
    if "string only" in message or "string or table" in message or "enum" in message:
        message = error('"?"')
        if variants := re.search(r"unknown variant `\?`, expected (.*)", message):
            return re.findall(r"`([^`]*)`", variants[1])
    return "any"


def main() -> None:
    listed = json.loads((_FOLDER / "understood.json").read_text())["settings"]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / ".codex").mkdir()
        names = [*listed["modelled"], *listed["harmless"], *_MORE]
        names += (f"features.{name}" for name in codex_features(home))
        paths = [name.split(".") for name in names if not re.search(r"_\*|\$", name)]
        keys = {".".join(parts[: n + 1]) for parts in paths for n in range(len(parts))}
        rules = {key: constraint(home, key) for key in sorted(keys)}
    # Codex parses these values, and refuses them a moment later.
    rules["approval_policy"] = [it for it in rules["approval_policy"] if it != "untrusted"]
    rules["model_providers.*.wire_api"] = ["responses"]
    (_FOLDER / "constraints.json").write_text(json.dumps(rules, indent=0) + "\n")


if __name__ == "__main__":
    main()
