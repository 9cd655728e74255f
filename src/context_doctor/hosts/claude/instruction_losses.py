"""Instruction files and imports that look as if they were sent, but are not."""

import os
import re
from collections.abc import Callable, Iterator

from context_doctor.core.model import Loss, Phrase
from context_doctor.core.tree import Tree, is_within, kind_of
from context_doctor.hosts.claude.globs import covers_nothing
from context_doctor.hosts.claude.ignored import ignored_fields
from context_doctor.hosts.claude.memory_file import Parsed, is_importable
from context_doctor.hosts.shared.omissions import ignored_file

# Other mentions are people and packages. A `.local` file is each user's own, so it may be absent.
_IMPORT_OF_A_FILE = r"(?i)(?<!\.local)\.(?:md|mdc|txt)$"
_RULE_FIELDS = dict.fromkeys(["paths", "globs", "applyTo"], "paths")
_MOSTLY_SENT = 0.7


def dead_imports(tree: Tree, path: str, parsed: Parsed, home: str) -> Iterator[Loss]:
    directory = os.path.dirname(parsed.real)
    for line, target in ((item.line, item.target) for item in parsed.missing):
        name = os.path.relpath(target, directory).replace(os.sep, "/")
        above = kind_of(tree, os.path.join(os.path.dirname(directory), name)) == "file"
        if is_within(target, home) and f"@~{target[len(home) :]}" in parsed.text:
            name = f"~{target[len(home) :]}"
        remedy = Phrase("Correct or remove it.", "请修正或删除。")
        if above and is_importable(name):
            remedy = Phrase(
                f"A path starts at the importing file: write @../{name}.",
                f"路径相对于导入它的文件：请写成 @../{name}。",
            )
        if (above and "." in name) or re.search(_IMPORT_OF_A_FILE, name):
            text = Phrase(
                f"{name} does not exist, so this import sends nothing. {remedy.en}",
                f"{name} 不存在，这个导入不会发送任何内容。{remedy.zh}",
            )
            yield Loss("dead-import", text, path, line, subject=name)


def rule_losses(
    list_folder: Callable[[str], list[str]], path: str, parsed: Parsed, project: str | None
) -> Iterator[Loss]:
    """Mistakes in a rule file.

    Its `paths` start at `project`, which is None for the user's rules.
    """
    document = parsed.document
    for loss in ignored_fields(path, document, _RULE_FIELDS):
        if document.items(loss.subject) and document.text("alwaysApply") != "true":
            text = Phrase(
                f"Claude Code ignores {loss.subject}, so this rule is sent with every request. "
                "Rename the key to paths.",
                f"Claude Code 会忽略 {loss.subject}，因此这条规则随每次请求发送。"
                "请把键改名为 paths。",
            )
            yield Loss(loss.kind, text, path, loss.line, loss.subject)
    patterns = document.items("paths")
    if (
        project
        and document.scoped
        and all(covers_nothing(list_folder, p, project) for p in patterns)
    ):
        text = Phrase(
            "No file matches this rule's paths, so it is never sent. Correct them, or remove it.",
            "没有文件匹配这条规则的 paths，它永远不会被发送。请修正或删除。",
        )
        yield Loss("ignored-file", text, path, document.key_line("paths"))


def shadowed_agents_file(path: str, parsed: Parsed, rival: str, sent: set[str]) -> Iterator[Loss]:
    """A loss for an AGENTS.md that `rival` hides, unless most of its lines are `sent` anyway."""
    lines = {line.strip() for line in parsed.sent.split("\n")}
    if sum(map(len, lines & sent)) < _MOSTLY_SENT * sum(map(len, lines)):
        name = os.path.relpath(rival, os.path.dirname(path)).replace(os.sep, "/")
        remedy = Phrase(
            f"It reads no AGENTS.md while {name} exists. To send it, put the line @AGENTS.md in "
            "a CLAUDE.md beside it.",
            f"只要存在 {name}，它就不读取任何 AGENTS.md。如需发送，请在同目录的 CLAUDE.md 中加一行 "
            "@AGENTS.md。",
        )
        yield ignored_file("claude", path, remedy)
