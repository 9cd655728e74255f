"""Time every feature and print one Markdown table: `python -m benchmarks [FEATURE ...]`.

Each module of `features` has `run(scratch)`, which yields rows.
"""

import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks import features

VERDICTS = {True: "met", False: "**missed**", None: ""}


def main() -> int:
    names = sys.argv[1:] or [module.name for module in pkgutil.iter_modules(features.__path__)]
    missed = False
    print("| Feature | What | Measured | Target | |\n|---|---|---|---|---|")
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            for row in import_module(f"{features.__name__}.{name}").run(Path(scratch).resolve()):
                print("|", " | ".join([name, *row[:3], VERDICTS[row.met]]), "|", flush=True)
                missed |= row.met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
