"""Rewrite the option tables in the docs from the parsers: `python -m scripts.option_tables`.

A table goes between `<!-- options: COMMAND -->` and `<!-- end of options -->`.
"""

import re
from argparse import SUPPRESS, Action, HelpFormatter
from pathlib import Path

from context_doctor.cli import build_parser

DOCS = Path(__file__).resolve().parents[1] / "docs"
TABLE = re.compile(r"(<!-- options: (\S+) -->\n).*?(<!-- end of options -->)", re.DOTALL)


def refreshed(page: str) -> str:
    return TABLE.sub(lambda match: f"{match[1]}{_table(match[2])}{match[3]}", page)


def _table(command: str) -> str:
    actions = (a for a in build_parser(command)._actions if SUPPRESS not in (a.default, a.help))
    rows = ["| Option | Meaning |", "|---|---|", *map(_row, actions)]
    return "\n" + "\n".join(rows) + "\n\n"


def _row(action: Action) -> str:
    usage = HelpFormatter("")._format_action_invocation(action)
    usage = re.sub(r"\{(.*)\}", lambda match: match[1].replace(",", "|"), usage)
    meaning = re.sub(r"--[\w-]+", r"`\g<0>`", (action.help or "") % vars(action))
    cells = (f"`{usage}`", meaning[:1].upper() + meaning[1:])
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(refreshed(path.read_text("utf-8")), "utf-8")
