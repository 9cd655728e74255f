"""The parts of a request that Codex or Claude Code really sent."""

import re

from tests.rig.client_oracle import PROMPT

_ENTRY = r"\n\nContents of (/[^\n]*) \(([^()\n]{40,60})\):\n\n"
_LISTING = r"(?s)[^\n]* with the Skill tool:\n\n.*?(?=\n\n|\n</system-reminder>)"


def texts(request):
    """Every piece of text but the user's own prompt."""
    blocks = list(request.get("system", []))
    for message in request.get("messages") or request["input"]:
        content = message.get("content", [])
        blocks += [{"text": content}] if isinstance(content, str) else content
    return [block["text"] for block in blocks if block["text"] != PROMPT]


def tools(request):
    """Each definition by name. A namespace of Codex is one definition."""
    listed = request.get("tools") or request.get("input", [{}])[0].get("tools", [])
    return {tool.get("name", tool.get("type")): tool for tool in listed}


def starting(request, marker):
    return next((text for text in texts(request) if text.startswith(marker)), "")


def codex_instructions(request):
    return starting(request, "# AGENTS.md instructions")


def codex_catalog(request):
    return starting(request, "<skills_instructions>")


def codex_skills(request):
    """Name, description and path of each skill listed."""
    catalog = codex_catalog(request)
    roots = dict(re.findall(r"(?m)^- `(r\d+)` = `(.*)`$", catalog))
    lines = re.findall(r"(?m)^- (.+?): (?:(.*) )?\(file: (r\d+|)/(.*)\)$", catalog)
    return [(name, text, f"{roots.get(root, '')}/{rest}") for name, text, root, rest in lines]


def claude_instructions(request):
    """The block of instruction files and that of auto memory, if they are sent."""
    return [t for t in texts(request) if t.startswith("<system-reminder>") and re.search(_ENTRY, t)]


def claude_files(request):
    """Path, label and text of each instruction file."""
    files = []
    for block in claude_instructions(request):
        _, *parts = re.split(_ENTRY, block.removesuffix("\n</system-reminder>"))
        files += zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return files


def claude_listing(request):
    holders = (text for text in texts(request) if " with the Skill tool:" in text)
    return next((re.search(_LISTING, text)[0] for text in holders), "")


def claude_skills(request):
    """The line of each skill listed, by name."""
    lines = claude_listing(request).partition("\n")[2].split("\n- ")[1:]
    return {re.match(r"(.*?)(?: \(\S+\))?(?:: |$)", line)[1]: f"- {line}" for line in lines}
