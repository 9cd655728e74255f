"""Imports that the host does not expand."""

import re
from collections.abc import Iterator

from context_doctor.core.model import Context, Finding, Phrase
from context_doctor.core.tree import Tree, read_if_there
from context_doctor.rules.passages import current_files
from context_doctor.rules.wording import shown

# Such a line already tells the model when to read the file, which is what the advice would be.
_SAYS_WHEN = r"(?i)(?<!\S)(?:when|whenever|if|before)\s|时[，,请先再]|如果"
_COMPARED_BYTES = 1 << 20


def unsent_imports(tree: Tree, context: Context) -> Iterator[Finding]:
    """Report each unexpanded import. No edit is offered, since another host may expand it."""
    files = current_files(context)
    if not any(file.unsent_imports for file in files):
        return
    dropped = {item.path for item in context.left_out if item.state == "dropped"}
    # A file that the budget drops or cuts has a finding of its own, so its text counts here.
    texts = [file.text for file in files]
    texts += (read_if_there(tree, path, _COMPARED_BYTES) for path in dropped if path)
    known = set().union(*map(_lines, texts))
    for file in files:
        lines = file.text.split("\n")
        for line, path in ((i.line, i.target) for i in file.unsent_imports):
            if path in dropped or re.search(_SAYS_WHEN, lines[line - 1][:500]):
                continue
            if _lines(read_if_there(tree, path, _COMPARED_BYTES)) <= known:
                continue
            target = shown(path, context.root)
            text = Phrase(
                f"The host does not expand this import, so {target} is not sent. "
                "Keep the import, and say on this line when the model should read the file.",
                f"宿主不会展开这个导入，{target} 不会被发送。"
                "请保留导入，并在这一行说明模型何时该去读它。",
            )
            yield Finding("unsent-import", "medium", text, file.path, line, subject=target)


def _lines(text: str) -> set[str]:
    """The file's lines, without the headings and one-line comments that a generator may change."""
    lines = (line.strip() for line in text.split("\n"))
    return {line for line in lines if line and not re.fullmatch(r"#++ .*|<!--.*-->", line)}
