"""Random repositories with reference text and hard rules, and the check of a target on them."""

import random
from itertools import count

from context_doctor import propose_fix
from tests.fix import move_oracle
from tests.fix.oracle import sent_files
from tests.rig.repository import git

DIRECTORIES = ("", "api/", "api/v2/")
RULES = (
    "You must sign {}.",
    "Never edit {} by hand.",
    "**ALWAYS** rebuild {}.",
    "Please do not rename {}.",
    "Don't touch {}.",
    "修改 {} 前必须先备份。",
    "禁止提交 {}。",
)


class Writer:
    def __init__(self, chance):
        self.chance, self.numbers, self.headings = chance, count(), []

    def fact(self):
        return f"Part {next(self.numbers)} of the service stores the records of its own customers."

    def line(self):
        if self.chance.random() < 0.06:
            return self.chance.choice(RULES).format(f"item {next(self.numbers)}")
        return self.fact()

    def block(self):
        lines = [self.line() for _ in range(self.chance.randint(2, 12))]
        anchor = self.chance.choice(self.headings).lower().replace(" ", "-")
        return self.chance.choice(
            [
                "\n".join(lines),
                "The parts:\n\n" + "\n".join(f"- {line}" for line in lines),
                "\n".join(f"{n}. {line}" for n, line in enumerate(lines, 1)),
                "\n".join(f"{'  ' * (n % 3)}- {line}" for n, line in enumerate(lines)),
                "| Part | Note |\n|---|---|\n" + "\n".join(f"| x | {line} |" for line in lines),
                "```sh\n" + "\n\n".join(f"# {line}\nmake part" for line in lines) + "\n```",
                "\n".join(f"> {line}" for line in lines),
                f"<details>\n<summary>More</summary>\n\n{lines[0]}\n\n</details>",
                f"{lines[0]} See [the notes](./notes.md) and [that part](#{anchor}).",
            ]
        )

    def file(self):
        self.headings, parts = ["Guide"], ["# Guide"]
        for n in range(self.chance.choice([2, 5, 9, 40])):
            self.headings.append(self.chance.choice(["Examples", f"Topic {next(self.numbers)}"]))
            parts.append(
                f"{'#' * (self.chance.choice([2, 2, 3, 4]) if n else 2)} {self.headings[-1]}"
            )
            parts += (self.block() for _ in range(self.chance.randint(1, 3)))
        text = "\n\n".join(parts) + self.chance.choice(["\n", ""])
        return text.replace("\n", self.chance.choice(["\n", "\n", "\r\n"]))


def write_project(chance, root):
    writer = Writer(chance)
    for folder in DIRECTORIES:
        (root / folder).mkdir(parents=True, exist_ok=True)
        text = writer.file()
        twin = chance.choice([None, text, text + "\n\n## Own\n\nOne more fact.\n", writer.file()])
        for name, content in (("AGENTS.md", text), ("CLAUDE.md", twin), ("notes.md", "Notes.\n")):
            if content:
                (root / folder / name).write_bytes(content.encode())
    git(root, "init", "-q")
    git(root, "add", "--all")


def requests(root):
    """By the oracle's model of the hosts, which knows Codex's budget but not DSH's."""
    names = {str(path.relative_to(root)) for path in root.rglob("*.md")}
    return {
        (host, folder): "\n".join(text for _, text in sent_files(root, names, host, folder))
        for host in ("dsh", "codex", "claude")
        for folder in DIRECTORIES
    }


def check_seed(seed, root):
    """Gives the number of moves."""
    chance = random.Random(seed)
    write_project(chance, root)
    cwd, host = root / chance.choice(DIRECTORIES), chance.choice(["dsh", "codex", "claude"])
    old, before = move_oracle.markdown_files(root), requests(root)

    fix = propose_fix(cwd, target=f"{chance.choice([20, 50, 90])}%", host=host)

    if fix.diff:
        git(root, "apply", "--index", stdin=fix.diff.encode())
    new, after = move_oracle.markdown_files(root), requests(root)
    move_oracle.check_files(old, new)
    for place, sent in before.items():
        move_oracle.check_request(root, old, new, sent, after[place])
        assert place[0] == "codex" or len(after[place]) <= len(sent), place
    again = propose_fix(cwd, target=fix.target.after, host=host)
    assert (again.diff, again.target.before) == ("", fix.target.after)
    return len(fix.moves)
