"""Judges a move by the files and the sent text alone. It shares no code or word list with `fix`."""

import os
import re
from urllib.parse import unquote

HARD_RULE = re.compile(
    r"(?i)(?<![a-z])(must|never|always|do not|don't)(?![a-z])"
    "|必须|务必|禁止|严禁|不得|不要|切勿|始终|永远"
)
LINK = re.compile(r"\]\(([^\s)]+)")


def markdown_files(root):
    """The text of each real Markdown file, by path."""
    paths = (path for path in root.rglob("*.md") if not path.is_symlink())
    return {path: path.read_bytes().decode(errors="replace") for path in paths}


def lines_of(text):
    """Without link targets, which a move may rewrite."""
    bare = re.sub(r"""(\]\(|\]: +|href="|src=")[^\s)"]+""", r"\1", text.removeprefix("\ufeff"))
    return {line.strip() for line in bare.split("\n")} - {""}


def check_files(old, new):
    """Each old line is in its file or in one that it links, and no link or anchor has broken."""
    for path, text in old.items():
        if new[path] != text:
            linked = [
                file for file, _ in _links(path, new[path]) if file in new.keys() - old.keys()
            ]
            lost = lines_of(text).difference(*(lines_of(new[file]) for file in (path, *linked)))
            assert not lost, (path, lost)
    were_broken = {link.rpartition("/")[2].rpartition("#")[2] for link in _broken(old, old)}
    changed = {path: text for path, text in new.items() if old.get(path) != text or "#" in text}
    for link in _broken(changed, new):
        assert link.rpartition("/")[2].rpartition("#")[2] in were_broken, link


def check_request(root, old, new, sent_before, sent_after):
    """Hard rules are still sent, and other lines are sent or in a file named from the root."""
    # A link shows the path from the root, unless a path in code marks follows it.
    from_root = set(re.findall(r"`([^`\n]+\.md)`", sent_after))
    from_root.update(re.findall(r"\]\(([^\s)]+)\)(?![^`\n]{0,12}`)", sent_after))
    named = (path for path in new.keys() - old.keys() if str(path.relative_to(root)) in from_root)
    linked = set().union(*(lines_of(new[path]) for path in named))
    written = set().union(*map(lines_of, old.values()))
    for line in (lines_of(sent_before) & written) - lines_of(sent_after):
        assert not HARD_RULE.search(line), line
        assert line in linked, line


def _links(path, text):
    for target in LINK.findall(re.sub(r"(?ms)^ *```.*?^ *```", "", text)):
        if ":" not in target and not target.startswith("/"):
            name, _, fragment = unquote(target).partition("#")
            yield type(path)(os.path.normpath(path.parent / name)) if name else path, fragment


def _broken(files, texts):
    for path, text in files.items():
        for file, fragment in _links(path, text):
            if not file.exists():
                yield f"{file}#{fragment}" if fragment else str(file)
            elif fragment and file in texts and fragment not in _anchors(texts[file]):
                yield f"{file}#{fragment}"


def _anchors(text):
    headings = re.findall(r"(?m)^#+ +(.*?)\s*$", text.removeprefix("\ufeff"))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
