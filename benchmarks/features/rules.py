"""The rules alone, on text made so that every paragraph and description has a near-copy."""

import json
import pickle
import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.measure import Row, timings
from context_doctor.core.model import Context
from context_doctor.core.secrets import find_secrets
from context_doctor.core.settings import Settings
from context_doctor.core.tree import Disk
from context_doctor.hosts import open_host
from context_doctor.hosts.interface import Setup
from context_doctor.rules.findings import find

_seeds = count()


def _texts(number: int) -> list[str]:
    """Fresh on each call, so that no cache has seen them."""
    chance = random.Random(next(_seeds))
    words = ["".join(chance.choices("aeioubcdlmnrst", k=6)) for _ in range(2_000)]
    originals = [" ".join(chance.choices(words, k=30)) for _ in range(number // 2)]
    return originals + [f"{text} {chance.choice(words)}" for text in originals]


def _project(folder: Path, paragraphs: int, skills: int, tools: int) -> Context:
    (folder / ".git").mkdir(parents=True)
    (folder / "AGENTS.md").write_text("\n\n".join(_texts(paragraphs)))
    for n, description in enumerate(_texts(skills)):
        path = folder / ".agents" / "skills" / f"s{n}" / "SKILL.md"
        path.parent.mkdir(parents=True)
        path.write_text(f"---\nname: s{n}\ndescription: {description}\n---\n{description * 20}")
    listing = [
        {"name": f"t{n}", "description": text, "inputSchema": {"type": "object"}}
        for n, text in enumerate(_texts(tools))
    ]
    (server := folder / "server.json").write_text(json.dumps({"tools": listing}))
    setup = Setup(Disk(), {"HOME": str(folder / "home")}, tools_files=(str(server),))
    return open_host("dsh", setup).predict(str(folder))


def _first_sight(scratch: Path, *size: int) -> float:
    contexts = [_project(scratch / f"rules-{next(_seeds)}", *size) for _ in range(6)]
    return timings(lambda: find(contexts.pop(), Disk(), Settings()), 5)[2]


def run(scratch: Path) -> Iterator[Row]:
    context = _project(scratch / "rules", 60, 200, 150)
    equal = [
        pickle.loads(pickle.dumps(context)) for _ in range(22)
    ]  # Each audit reads the files anew.
    warm = timings(lambda: find(equal.pop(), Disk(), Settings()), 21)[10]
    yield Row("Rules again, 200 skills and 150 tools", f"{warm * 1e3:.1f} ms", "10 ms", warm < 0.01)
    small, large = _first_sight(scratch, 30, 200, 150), _first_sight(scratch, 300, 2_000, 1_500)
    yield Row("Rules on unseen text, 200 skills and 150 tools", f"{small * 1e3:.1f} ms")
    yield Row("The same, ten times as large", f"{large / small:.1f}x")
    text = "".join(
        f"Pass the token {n} to the key store. {it}\n" for n, it in enumerate(_texts(4_000))
    )
    seconds = timings(lambda: find_secrets.__wrapped__(text), 5)[2]  # Without its cache.
    yield Row(
        "Finding secrets, with three keywords a line", f"{len(text) / seconds / 1e6:.1f} MB/s"
    )
