"""Time every feature and print one Markdown table: `python -m benchmarks [FEATURE ...]`.

Each module of `features` has `run(scratch)`, which yields rows.
"""

import pkgutil
import sys
import tempfile
import traceback
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from benchmarks import features
from benchmarks.measure import Row

VERDICTS = {True: "met", False: "**missed**", None: ""}


def rows(name: str, scratch: Path) -> Iterator[Row]:
    """A module that fails gives a missed row, so that the others still run."""
    try:
        yield from import_module(f"{features.__name__}.{name}").run(scratch)
    except Exception as error:
        traceback.print_exc()
        yield Row("the benchmark failed", type(error).__name__, met=False)


def main() -> int:
    names = sys.argv[1:] or [module.name for module in pkgutil.iter_modules(features.__path__)]
    missed = False
    print("| Feature | What | Measured | Target | |\n|---|---|---|---|---|")
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            for row in rows(name, Path(scratch).resolve()):
                print("|", " | ".join([name, *row[:3], VERDICTS[row.met]]), "|", flush=True)
                missed |= row.met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
