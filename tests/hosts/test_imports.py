"""A file whose every `@` is in code is not parsed for imports. No import may be lost by that."""

import pytest

from context_doctor.hosts.shared.imports import find_mentions

CODE = "Run `npm i @scope/a`.\n\n```py\n@cache\n```\n\nMail a@b.org.\n\n"


@pytest.mark.parametrize(
    ("line", "is_import"),
    [
        ("@a.md", True),
        ("`code`@a.md", True),
        ("(**@a.md**)", True),
        ("<code>@a.md</code>", True),
        ("|x|\n|-|\n|@a.md|", True),
        ("<!-- note --> @a.md", True),
        ("`@a.md`", False),
        ("    @a.md", False),
        ("see@a.md", False),
    ],
)
def test_an_import_is_found_among_signs_that_are_none(line, is_import):
    found = [item.target for item in find_mentions("/p/CLAUDE.md", CODE + line, None)]

    assert found == ["/p/a.md"] * is_import
