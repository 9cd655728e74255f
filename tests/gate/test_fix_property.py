"""On seeded random projects, no directory, on any host, loses a paragraph that it had."""

import random
import re
from collections import Counter

from context_doctor.core.tree import Disk
from context_doctor.hosts import HOSTS, open_host
from context_doctor.hosts.interface import Setup
from tests.gate.conftest import Repository, git

DIRECTORIES = ["", "a/", "a/b/", "a/b/c/", "d/"]
NAMES = ["AGENTS.md"] * 5 + ["CLAUDE.md"] * 3
NAMES += ["CLAUDE.local.md", "AGENTS.override.md", ".claude/CLAUDE.md", "docs/more.md"]
GLOBALS = ["~/.dsh/AGENTS.md", "~/.codex/AGENTS.md", "~/.claude/CLAUDE.md"]
IMPORTS = ["@AGENTS.md\n", "@docs/more.md\n", "@../docs/more.md\n"]
# Each paragraph has a mark, by which it is found without the parser that `fix` uses.
PARAGRAPHS = [
    "Mark-1 asks that the whole suite is run before every commit.\n",
    "Mark-2 asks that each public function\nhas one example of its use.\n",
    "Mark-3 要求每次提交之前都运行完整的测试套件。\n",
    "- Mark-4 keeps the changelog in step with the code.\n",
    "- Mark-5 keeps the lock file in step with the manifest.\n",
    "To build:\n\n```sh\nmake Mark-6 && make test && make install && make docs\n```\n",
]


def random_text(rng, own):
    parts = [*rng.choices(PARAGRAPHS, k=rng.randint(1, 4)), f"Mark-{own} is said only once.\n"]
    if rng.random() < 0.3:
        parts += rng.choices(["## Tests\n", "## Style\n", *IMPORTS], k=2)
    if rng.random() < 0.08:  # Enough to strain a host's budget.
        parts.append(f"{own:04} " * rng.choice([4_000, 6_500, 12_000]) + "\n")
    rng.shuffle(parts)
    text = rng.choice(["", "# Title\n\n"]) + "\n".join(parts)
    return rng.choice([text] * 5 + [text[:-1], text.replace("\n", "\r\n"), f"\ufeff{text}"])


def random_project(rng, repo):
    for directory in DIRECTORIES:
        repo.write(f"{directory}src/main.py", "")
    written = {}
    places = [rng.choice(DIRECTORIES) + rng.choice(NAMES) for _ in range(rng.randint(2, 8))]
    for own, name in enumerate(dict.fromkeys(["AGENTS.md", *places]), 100):
        twin, chance = name.replace("CLAUDE.md", "AGENTS.md"), rng.random()
        if twin in written and chance < 0.6:
            written[name] = written[twin] + rng.choice(["", f"\nMark-{own} is added.\n"])
        elif written and chance > 0.88:
            repo.link(name, "../" * name.count("/") + rng.choice(list(written)))
        else:
            written[name] = random_text(rng, own)
    repo.add(written)
    repo.add({name: rng.choice(PARAGRAPHS) for name in GLOBALS if rng.random() < 0.3})
    private = ["*.local.md", *(f"/{name}" for name in written if rng.random() < 0.08)]
    repo.write(".gitignore", "\n".join(private))


def requests(root, home):
    folders = [path for path in [root, *root.rglob("*")] if path.is_dir()]
    hosts = {name: open_host(name, Setup(Disk(), {"HOME": str(home)})) for name in HOSTS}
    return {
        (name, folder.relative_to(root).as_posix()): host.predict(str(folder))
        for name, host in hosts.items()
        for folder in folders
        if ".git" not in folder.parts
    }


def everyones_requests(repo, folder):
    """On this machine, and for a colleague with a fresh clone and an empty home."""
    repo.git("add", "--all")
    repo.git("checkout-index", "--all", f"--prefix={folder}/")
    (folder / ".git").mkdir()
    return requests(repo.root, repo.home), requests(folder, folder / "no home")


def marks(context):
    return set(re.findall(r"Mark-\d+ ", "\n".join(f.sent for f in context.instructions.files)))


def try_seed(seed, folder, monkeypatch):
    repo = Repository(folder / "project", folder / "home")
    repo.home.mkdir(parents=True)
    monkeypatch.setenv("HOME", str(repo.home))
    git(folder, "init", "-q", repo.root)
    random_project(random.Random(seed), repo)
    before = everyones_requests(repo, folder / "before")

    fix = repo.fix()

    if fix.diff:
        after = everyones_requests(repo, folder / "after")
        for old, new in zip(before, after, strict=True):
            lost = {place: marks(old[place]) - marks(new[place]) for place in old}
            assert not any(lost.values()), (seed, lost)
        for saving in fix.savings:
            place = saving.host, saving.directory
            assert saving.saved_tokens == before[0][place].tokens - after[0][place].tokens, seed
    return {change.kind for change in fix.changes}


def test_no_directory_on_any_host_loses_a_paragraph(tmp_path, monkeypatch):
    kinds = Counter(
        kind for n in range(80) for kind in try_seed(n, tmp_path.resolve() / str(n), monkeypatch)
    )

    assert kinds["copy"] >= 30  # Else the projects no longer put it to the test.
    assert kinds["twin"] >= 3
