"""What each host tells the model, worked out from the disk with none of the product's code.

It knows only the shapes that `projects.py` writes.
"""

import re

CODEX_BUDGET = 32_768
NEUTRAL_TITLE = "# Guidelines"


def statements(root, visible, host, directory):
    """Each statement that the host sends there, with all that qualifies it.

    `visible` names the files that exist. The last statement about tabs overrules the others,
    unless a budget cuts the text: a removal then rightly lets later statements in.
    """
    found, last_word = set(), None
    sent = list(sent_files(root, visible, host, directory))
    for name, text in sent:
        for statement in _read(name, text):
            found.add(statement)
            last_word = statement[-1] if "tabs" in statement[-1] else last_word
    whole = all(len(text.encode()) == (root / name).stat().st_size for name, text in sent)
    return found | ({("last word", last_word)} if whole else set())


def sent_files(root, visible, host, directory):
    steps = directory.split("/")[:-1]
    folders = ["".join(f"{step}/" for step in steps[:n]) for n in range(len(steps) + 1)]

    def present(folder, *names):
        return [folder + name for name in names if folder + name in visible]

    def load(name):
        return (root / name).read_bytes()

    if host == "codex":
        room = CODEX_BUDGET
        for folder in folders:
            for name in present(folder, "AGENTS.override.md", "AGENTS.md")[:1]:
                data = load(name)
                whole_lines = data if len(data) <= room else data[:room].rpartition(b"\n")[0]
                room = max(0, room - len(data))
                yield name, whole_lines.decode()
        return
    names = [
        name for at in folders for name in present(at, "AGENTS.md", "CLAUDE.md", "CLAUDE.local.md")
    ]
    if host == "claude" and any("CLAUDE" in name for name in names):
        own = ("CLAUDE.md", ".claude/rules/web.md", "CLAUDE.local.md")
        names = [name for at in folders for name in present(at, *own)]
    elif host == "claude":
        names = [
            name for at in folders for name in present(at, ".claude/rules/web.md", "AGENTS.md")
        ]
    for name in names:
        text = load(name).decode()
        yield name, text
        for target in re.findall(r"^@(\S+)", text, re.M) if host == "claude" else ():
            path = name[: name.rfind("/") + 1] + target
            if path in visible and path.startswith(directory):
                yield path, load(path).decode()


def _read(name, text):
    lines = [line for line in text.lstrip("\ufeff").splitlines() if line.strip()]
    links = tuple(line for line in lines if line.startswith("[guide]:"))
    topic = "" if re.search("AGENTS|CLAUDE", name) else name
    headings, conditions, lead, steps = {}, (), "", ()
    for line in lines:
        if line.startswith("#"):
            level = line.index(" ")
            headings = {n: heading for n, heading in headings.items() if n < level}
            headings.update({} if line == NEUTRAL_TITLE else {level: line})
            lead, steps = "", steps if "Step" in line else ()
        elif line.startswith(("Only on", "<on_")) or "below" in line:
            conditions += (line,)
        elif line.endswith(":"):
            lead = line
        else:
            ordered = "order" in lead or any("Step" in heading for heading in headings.values())
            steps = (*steps, line) if ordered else ()
            place = name if re.search(r"\]\(|this package|^@", line) else ""
            # One statement for each target, so that a definition which was cut may come back.
            for target in ("", *links) if "[guide]" in line else ("",):
                yield topic, tuple(headings.values()), conditions, lead, steps, place, target, line
