"""Every rule's id, and the title under which views gather its findings."""

from context_doctor.core.model import Phrase

TITLES = {
    "instructions-cut": Phrase("Instructions cut by the budget", "指令被预算截断"),
    "instructions-lost": Phrase("Text that a change hides from a host", "改动后宿主收不到的文本"),
    "unreadable-instructions": Phrase(
        "Instructions that the host cannot read", "宿主无法读取的指令"
    ),
    "instructions-size": Phrase("Large instructions", "指令过大"),
    "duplicate-paragraph": Phrase("Repeated paragraphs", "重复的段落"),
    "edited-copy": Phrase("Edited copies of a paragraph", "改动过的段落副本"),
    "conflicting-copy": Phrase("Near-copies that disagree", "相互矛盾的近似段落"),
    "twin-files": Phrase("Nearly identical files, both sent", "几乎相同且都被发送的文件"),
    "unsent-import": Phrase("Imports that are never sent", "不会被发送的导入"),
    "missing-reference": Phrase("References to missing files", "引用了不存在的文件"),
    "secret": Phrase("Secrets in every request", "随每次请求发出的密钥"),
    "invisible-character": Phrase("Invisible characters", "不可见字符"),
    "broken-skill": Phrase("Skills that the host ignores", "被宿主忽略的技能"),
    "missing-skill": Phrase("Skills that are named but missing", "被提及但不存在的技能"),
    "dropped-skill": Phrase("Skills past the catalog's budget", "超出目录预算的技能"),
    "shadowed-skill": Phrase("Skills that share a name", "同名的技能"),
    "clipped-description": Phrase("Clipped skill descriptions", "被截断的技能描述"),
    "duplicate-description": Phrase("Identical skill descriptions", "完全相同的技能描述"),
    "similar-description": Phrase("Nearly identical skill descriptions", "几乎相同的技能描述"),
    "catalog-size": Phrase("Large skill catalog", "技能目录过大"),
    "duplicate-tool": Phrase("Duplicate MCP tools", "重复的 MCP 工具"),
    "on-demand": Phrase("Load rarely used tools on demand", "按需加载不常用的工具"),
    "server-size": Phrase("Large MCP servers", "过大的 MCP 服务器"),
    "tool-count": Phrase("Many added tools", "添加的工具过多"),
    "growing-plugin-text": Phrase("Plugins that keep adding text", "不断追加文本的插件"),
    "rejected-config": Phrase("Config that the host rejects", "被宿主拒绝的配置"),
    "rejected-agent": Phrase("Sub-agents that the host rejects", "被宿主拒绝的子代理"),
    "dropped-server": Phrase("MCP servers that the host drops", "被宿主丢弃的 MCP 服务器"),
    "dead-import": Phrase("Imports of missing files", "导入了不存在的文件"),
    "cut-server-text": Phrase("MCP text that the host cuts", "被宿主截断的 MCP 文本"),
    "ignored-file": Phrase("Files that the host does not read", "宿主不读取的文件"),
    "ignored-key": Phrase("Keys that the host ignores", "被宿主忽略的键"),
    "unused-ignore": Phrase("Ignore comments that match nothing", "已无作用的忽略注释"),
}
