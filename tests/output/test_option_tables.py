"""The option tables in the docs are those of the parsers."""

import pytest

from scripts.option_tables import DOCS, TABLE, refreshed

PAGES = {path.name: path.read_text("utf-8") for path in DOCS.glob("*.md")}


@pytest.mark.parametrize("name", sorted(name for name in PAGES if "<!-- options" in PAGES[name]))
def test_no_option_table_is_stale(name):
    assert TABLE.search(PAGES[name])
    assert PAGES[name] == refreshed(PAGES[name]), "run: python -m scripts.option_tables"


def test_a_table_that_lacks_an_option_is_rewritten():
    page = refreshed("Before\n<!-- options: history -->\nOld\n<!-- end of options -->\nAfter\n")

    assert page.startswith("Before\n")
    assert page.endswith("\nAfter\n")
    assert "Old" not in page
    assert "| `--prices HIT MISS` | The price of" in page
    assert r"| `--lang en\|zh` |" in page
