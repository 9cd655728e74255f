"""One folder a feature. Each holds its `command`, its `work`, its `result` and its `view`."""

from typing import NamedTuple


class Command(NamedTuple):
    module: str  # Has `DOC_ZH`, `configure(parser)` and `run(args)`; loaded when the command runs.
    summary: str
    summary_zh: str


COMMANDS = {
    "audit": Command(
        "features.audit.command",
        "what each request carries, and what was left out (the default)",
        "每次请求带了什么，漏掉了什么（默认命令）",
    ),
    "explain": Command(
        "features.explain.command",
        "what a file's sections cost, or why something is ignored",
        "文件各章节的开销，或某项内容为什么被忽略",
    ),
    "guard": Command(
        "features.guard.command",
        "how full a session is, and when to compact it",
        "会话有多满，何时该压缩",
    ),
    "statusline": Command(
        "features.statusline.command",
        "one line for Claude Code's status line",
        "为 Claude Code 的状态栏输出一行",
    ),
    "history": Command(
        "features.history.command",
        "what past sessions sent with every request, and never used",
        "过去的会话每次都发送、却从未用到的内容",
    ),
    "fix": Command(
        "features.fix.command",
        "print a diff of the cuts that lose no meaning",
        "输出不损失含义的精简 diff",
    ),
    "check": Command(
        "features.check.command",
        "fail when a repository's context grows or breaks",
        "仓库的上下文膨胀或出问题时失败",
    ),
    "install": Command("features.install.command", "add the plugin to DSH", "把插件加入 DSH"),
    "uninstall": Command(
        "features.install.uninstall_command", "remove the plugin from DSH", "从 DSH 中移除插件"
    ),
    "engine": Command(
        "engine.command",
        "serve the plugin over standard input and output",
        "通过标准输入和输出为插件提供服务",
    ),
}
