"""Seeded random repositories that are full of text which only looks repeated."""

import random

from tests.fix.oracle import statements
from tests.rig.repository import git

DIRECTORIES = ["", "a/", "a/b/", "a/b/c/", "d/"]
HOSTS = ["dsh", "codex", "claude"]
NAMES = ["CLAUDE.md"] * 3 + ["CLAUDE.local.md", "AGENTS.override.md", ".claude/rules/web.md"]
RUN = "- Run the migrations whenever the service starts up.\n"
MEASURE = "- Measure the time of a cold start and write it down.\n"
PLAIN = [
    f"## Database\n\n{RUN}",
    "## Commits\n\nSign every commit, and keep its subject under fifty letters.\n",
    "## 测试\n\n每次提交之前都要运行完整的测试套件。\n",
    "## Style\n\nIndent with tabs in every source file that you write.\n",
]
TRICKY = [
    "## Style\n\nIndent with spaces and never with tabs in any source.\n",
    f"## Never do these\n\n{RUN}- Push to main.\n",
    f"## Never do these\n\n### Database\n\n{RUN}",
    f"## Database\n\nWhile the old cluster is up:\n\n{RUN}",
    f"## Upgrades\n\nDo these in order:\n\n{MEASURE}- Bump.\n{MEASURE}- Compare.\n",
    f"## Step\n\n{MEASURE}\n## Step two\n\n- Bump.\n\n## Step\n\n{MEASURE}",
    "## Naming\n\nFollow the [guide] in every name that you choose.\n\n## Links\n\n[guide]: https://x.example/NUMBER\n",
    "## Design\n\nRead [the notes](notes.md) before any larger change.\n",
    "## Status\n\nEverything in this package is frozen until June.\n",
    "## Scope\n\nAll that stands below is for contractors.\n",
    "## Windows\n\n<on_windows>\n",
    "## Sources\n\n@src/api.ts\n\n@docs/more.md\n",
]
OPENINGS = [""] * 6 + ["# Guidelines\n\n"] * 3 + ["# Never do these\n\n", "Only on Windows.\n\n"]
CHECK = "  if (!user.isAdmin) throw new Error('Only an admin may do this');\n"


def _text(rng, number):
    parts = rng.choices(PLAIN, k=rng.randint(1, 3)) + rng.choices(
        TRICKY, k=rng.choice([0, 0, 1, 2])
    )
    parts.append(f"## Own\n\nFact {number} is said only once.\n")
    rng.shuffle(parts)
    text = rng.choice(OPENINGS) + "\n".join(parts).replace("NUMBER", str(number))
    return rng.choice([text] * 5 + [text[:-1], text.replace("\n", "\r\n"), f"\ufeff{text}"])


def _files(rng):
    files = {}
    for at in DIRECTORIES:
        for name in ["AGENTS.md"] * (rng.random() < 0.8) + [rng.choice(NAMES)] * (
            rng.random() < 0.3
        ):
            files[at + name] = _text(rng, len(files))
        above = files.get("/".join([*at.split("/")[:-2], "AGENTS.md"]))
        if at and above and rng.random() < 0.5:  # Begun as a copy of the file above.
            more = rng.choice([*TRICKY, *[f"## More\n\nFact {len(files)} is new.\n"] * 12])
            files[f"{at}AGENTS.md"] = f"{above.rstrip()}\n\n{more}"
        if f"{at}AGENTS.md" in files and rng.random() < 0.1:
            files[f"{at}CLAUDE.md"] = files[f"{at}AGENTS.md"] + rng.choice(
                ["", "\nUse plan mode.\n"]
            )
        files[f"{at}src/api.ts"] = (
            f"function a() {{\n\n{CHECK}\n}}\n\nfunction b() {{\n\n{CHECK}\n}}\n"
        )
        files[f"{at}docs/more.md"] = f"{PLAIN[0]}\n" * 2
    if "AGENTS.md" in files and rng.random() < 0.1:  # Near the end of Codex's budget.
        files["AGENTS.md"] += "\n\n## Terms\n\n" + "Word. " * rng.randint(5_300, 5_450) + "\n"
    return files


def check_seed(seed, root, propose):
    """Fails if the diff that `propose(root)` gives loses anything. Returns the files edited."""
    rng = random.Random(seed)
    files = _files(rng)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    tracked = [name for name in files if ".local." not in name and rng.random() < 0.9]
    git(root, "init", "-q")
    git(root, "add", *tracked)

    def heard():
        return {
            (where, host, at): statements(root, visible, host, at)
            for where, visible in (("here", files), ("clone", tracked))
            for host in HOSTS
            for at in DIRECTORIES
        }

    before = heard()
    if diff := propose(root):
        git(root, "apply", stdin=diff.encode())
    edited = {name for name, text in files.items() if (root / name).read_bytes() != text.encode()}
    assert edited <= {n for n in tracked if not n.endswith(("api.ts", "more.md"))}, seed
    for name in edited:
        texts = (files[name], (root / name).read_text())
        old, new = (set(text.lstrip("\ufeff").splitlines()) for text in texts)
        assert new <= old, seed  # No file gains a line of another.
    for place, after in heard().items():
        assert not before[place] - after, (seed, place, before[place] - after)
    return edited
