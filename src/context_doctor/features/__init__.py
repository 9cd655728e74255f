"""One folder a feature. Each holds its `command`, its `work`, its `result` and its `view`."""

from typing import NamedTuple


class Command(NamedTuple):
    module: str  # Has `configure(parser)` and `run(args)`; loaded only when the command runs.
    summary: str


COMMANDS = {
    "audit": Command(
        "features.audit.command", "what each request carries, and what was left out (the default)"
    ),
    "explain": Command(
        "features.explain.command", "what a file's sections cost, or why something is ignored"
    ),
    "guard": Command("features.guard.command", "how full a session is, and when to compact it"),
    "statusline": Command("features.statusline.command", "one line for Claude Code's status line"),
    "history": Command(
        "features.history.command", "what past sessions sent with every request, and never used"
    ),
    "fix": Command("features.fix.command", "print a diff of the cuts that lose no meaning"),
    "check": Command("features.check.command", "fail when a repository's context grows or breaks"),
    "install": Command("features.install.command", "add the plugin to DSH"),
    "uninstall": Command("features.install.uninstall_command", "remove the plugin from DSH"),
    "engine": Command("engine.command", "serve the plugin over standard input and output"),
}
