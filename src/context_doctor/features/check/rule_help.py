"""What each rule finds and what to do about it, for the rule's page in code scanning."""

from typing import NamedTuple

from context_doctor.core.model import Phrase


class Help(NamedTuple):
    finds: Phrase
    remedy: Phrase


_SHRINK = Phrase(
    "Move reference material to a linked file or a skill. `context-doctor explain FILE` prices "
    "each section, and `context-doctor fix --target 50%` proposes the moves.",
    "把参考资料移到被链接的文件或技能中。`context-doctor explain FILE` 给出各章节的开销，"
    "`context-doctor fix --target 50%` 给出移动方案。",
)
_ONE_COPY = Phrase(
    "Keep one copy, in a file that every host of your team reads.",
    "只保留一份，放在团队所有宿主都会读取的文件中。",
)
_REPAIR = Phrase("Repair the cause that the message names.", "请修复消息中指出的原因。")
_RETARGET = Phrase("Correct the name, or remove the mention.", "请更正名称，或删除这处引用。")
_FEWER_SKILLS = Phrase(
    "Shorten descriptions, or hide the skills that `context-doctor history` shows to be unused.",
    "缩短描述，或隐藏 `context-doctor history` 显示未被使用的技能。",
)
_DESCRIBE = Phrase(
    "Say in each description when to use that skill, or merge the skills.",
    "在各自的描述中写明何时使用该技能，或合并这些技能。",
)
_FEWER_TOOLS = Phrase(
    "Turn off the servers or tools that the project does not need.",
    "关闭项目不需要的服务器或工具。",
)


def _help(en: str, zh: str, remedy: Phrase) -> Help:
    return Help(Phrase(en, zh), remedy)


HELP = {
    "over-budget": _help(
        "The repository adds more tokens to a request than its budget allows.",
        "仓库给请求增加的 token 超出了预算。",
        _SHRINK,
    ),
    "instructions-cut": _help(
        "A host drops or truncates an instruction file at its size limit, without a warning.",
        "宿主在达到大小上限时丢弃或截断指令文件，且不给出警告。",
        _SHRINK,
    ),
    "instructions-lost": _help(
        "Text is still in the repository, but after this change a host does not get it.",
        "文本仍在仓库中，但此改动之后某个宿主收不到它。",
        _ONE_COPY,
    ),
    "unreadable-instructions": _help(
        "A host cannot open an instruction file, or the file is not UTF-8.",
        "宿主无法打开指令文件，或文件不是 UTF-8 编码。",
        _REPAIR,
    ),
    "instructions-size": _help(
        "Large instruction files are sent with every request.",
        "过大的指令文件随每次请求发送。",
        _SHRINK,
    ),
    "duplicate-paragraph": _help(
        "One request carries the same paragraph, list item, table or code block twice.",
        "同一段落、列表项、表格或代码块在一次请求中出现两次。",
        _ONE_COPY,
    ),
    "edited-copy": _help(
        "One request carries a paragraph and a reworded copy of it.",
        "一次请求中同时含有某段落及其改写过的副本。",
        _ONE_COPY,
    ),
    "conflicting-copy": _help(
        "Two nearly equal paragraphs differ in a negation, a number or a command.",
        "两个几乎相同的段落在否定词、数字或命令上不一致。",
        Phrase("Decide which is right, and remove the other.", "确定哪一个正确，并删除另一个。"),
    ),
    "twin-files": _help(
        "Two files of one directory share most of their text, and both are sent.",
        "同一目录的两个文件大部分内容相同，且都被发送。",
        _ONE_COPY,
    ),
    "unsent-import": _help(
        "A host does not expand an @file import, so the model never gets that file.",
        "宿主不展开 @file 导入，模型收不到该文件。",
        Phrase(
            "Put the text in the file itself, or say when to read the other file.",
            "把文本直接写入本文件，或写明何时去读那个文件。",
        ),
    ),
    "missing-reference": _help(
        "A link or a path in the instructions leads to no file.",
        "指令中的链接或路径指向不存在的文件。",
        _RETARGET,
    ),
    "secret": _help(
        "A key, token or password goes to the model's provider with every request.",
        "密钥、令牌或密码随每次请求发给模型提供方。",
        Phrase(
            "Revoke it, and name an environment variable in its place.",
            "请吊销它，并改为引用环境变量。",
        ),
    ),
    "invisible-character": _help(
        "The model reads characters that a reviewer cannot see.",
        "模型会读到审阅者看不见的字符。",
        Phrase("Find out where they came from, and remove them.", "查明来源并删除这些字符。"),
    ),
    "broken-skill": _help(
        "A host ignores a skill because of its front matter, name or place.",
        "宿主因 front matter、名称或位置有误而忽略某个技能。",
        _REPAIR,
    ),
    "missing-skill": _help(
        "The instructions name a skill that does not exist.", "指令提到了不存在的技能。", _RETARGET
    ),
    "dropped-skill": _help(
        "A host's catalog has no room for a skill, so the model never learns of it.",
        "宿主的技能目录容不下某个技能，模型无从得知它。",
        _FEWER_SKILLS,
    ),
    "shadowed-skill": _help(
        "Several skills have one name, so a host hides one or lists them all.",
        "多个技能同名，宿主会隐藏其一或全部列出。",
        Phrase("Rename or remove one of them.", "请重命名或删除其中之一。"),
    ),
    "clipped-description": _help(
        "A host cuts a skill's description short, or leaves it out.",
        "宿主截断或省略了技能的描述。",
        _FEWER_SKILLS,
    ),
    "duplicate-description": _help(
        "Skills have the same description, so the model cannot choose between them.",
        "多个技能的描述相同，模型无法区分。",
        _DESCRIBE,
    ),
    "similar-description": _help(
        "Skills have nearly the same description, so the model may choose the wrong one.",
        "多个技能的描述几乎相同，模型可能选错。",
        _DESCRIBE,
    ),
    "catalog-size": _help(
        "A large list of skills is sent with every request.",
        "过大的技能目录随每次请求发送。",
        _FEWER_SKILLS,
    ),
    "duplicate-tool": _help(
        "MCP tools have the same description and parameters.",
        "多个 MCP 工具的描述和参数完全相同。",
        _FEWER_TOOLS,
    ),
    "server-size": _help(
        "The tool schemas of a large MCP server are sent with every request.",
        "过大的 MCP 服务器的工具定义随每次请求发送。",
        _FEWER_TOOLS,
    ),
    "tool-count": _help(
        "Every request carries many tools beyond the host's own.",
        "每次请求都带有大量宿主自带之外的工具。",
        _FEWER_TOOLS,
    ),
    "on-demand": _help(
        "Tool schemas that few tasks need are sent with every request.",
        "很少用到的工具定义随每次请求发送。",
        Phrase(
            "List the tools in the DSH plugin's `onDemand`.",
            "把这些工具写入 DSH 插件的 `onDemand`。",
        ),
    ),
    "growing-plugin-text": _help(
        "A plugin adds its text to a session again and again.",
        "某个插件反复向会话追加文本。",
        Phrase("Turn the plugin off, or tell its author.", "请关闭该插件，或告知其作者。"),
    ),
    "rejected-config": _help(
        "A host rejects a config file or entry, or does not start with it.",
        "宿主拒绝某个配置文件或条目，或因此无法启动。",
        _REPAIR,
    ),
    "rejected-agent": _help(
        "A host does not load a sub-agent's file.", "宿主不加载某个子代理的文件。", _REPAIR
    ),
    "dropped-server": _help(
        "A host skips an MCP server, or drops its tool list.",
        "宿主跳过某个 MCP 服务器，或丢弃其工具列表。",
        _REPAIR,
    ),
    "dead-import": _help(
        "An @file import names a file that does not exist.",
        "@file 导入指向不存在的文件。",
        _RETARGET,
    ),
    "cut-server-text": _help(
        "A host cuts an MCP server's instructions or a tool's description.",
        "宿主截断了 MCP 服务器的说明或工具的描述。",
        Phrase("Shorten the text, and put what matters first.", "缩短文本，并把要点放在前面。"),
    ),
    "ignored-file": _help(
        "A file for the model has a name or a place that the host does not read.",
        "写给模型的文件使用了宿主不读取的名称或位置。",
        _REPAIR,
    ),
    "ignored-key": _help(
        "A key in a config file or in front matter has no effect.",
        "配置文件或 front matter 中的某个键不起作用。",
        _RETARGET,
    ),
    "unused-ignore": _help(
        "An ignore comment matches no finding, and would hide the next real one.",
        "忽略注释没有对应的问题，还会掩盖今后真正的问题。",
        Phrase("Remove the comment.", "请删除该注释。"),
    ),
}
