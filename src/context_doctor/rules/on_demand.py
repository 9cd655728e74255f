"""Tool schemas that our plugin can take out of every request, with every tool still callable."""

from collections.abc import Iterator

from context_doctor.core.deferral import WORTH_SAVING
from context_doctor.core.model import Finding, Phrase, Severity, Tools

MEDIUM_SAVING = 8_000  # More than a host's own tools can give: the user has added large servers.


def could_load_on_demand(tools: Tools) -> Iterator[Finding]:
    plan = tools.deferral and tools.deferral.move()
    if not plan or plan.switch.saves_tokens < WORTH_SAVING:
        return
    switch, saves = plan.switch, plan.switch.saves_tokens
    text = Phrase(
        f"Load {len(plan.tools):,} tools on demand: each stays callable, and its first use costs "
        f"one more step. Click the card in DSH's panel, or use the setting below. "
        f"{switch.how.en}",
        f"把 {len(plan.tools):,} 个工具改为按需加载：它们仍可调用，首次使用时多走一步。"
        f"可点击 DSH 面板中的卡片，或使用下方的设置。{switch.how.zh}",
    )
    severity: Severity = "medium" if saves >= MEDIUM_SAVING else "low"
    yield Finding(
        "on-demand", severity, text, switch.file, saves_tokens=saves, setting=switch.setting
    )


def try_first(tools: Tools) -> Phrase:
    """A sentence to put before any advice to turn tools off; empty where it does not apply."""
    if tools.deferral:
        return Phrase(
            "Loading them on demand loses nothing, so try that first. ",
            "按需加载不会损失功能，建议先试。",
        )
    if tools.needs_plugin:
        return Phrase(
            "First try loading them on demand, with the plugin from `context-doctor install`. ",
            "建议先运行 `context-doctor install` 安装插件，改为按需加载。",
        )
    return Phrase("", "")
