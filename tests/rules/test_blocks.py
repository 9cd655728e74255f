from hypothesis import given
from hypothesis import strategies as st

from context_doctor.core.blocks import split_blocks
from context_doctor.hosts.dsh.tokens import count

PIECES = [
    *("# 标题", "## Part", "Title\n===", "Some prose.", "中文段落。", "", "", " ", "***", "---"),
    *("- item", "  - nested", "1. step", "    code", "```", "> quote", "| a |\n|---|", "<div>"),
    *("<!-- note -->", "[name]: target", "a\rb", "\ud83d", "\tTab"),
]


def test_a_list_item_is_one_block_with_all_that_it_nests():
    text = "# A\n\n## 乙\n\n- one\n  - deeper\n\n  more\n- two\n\n"
    text += "```\n# no\n\n- no\n```\n# C\n[x]: y\n"

    blocks = [(b.kind, b.line, b.headings) for b in split_blocks(text)]

    assert blocks == [
        ("heading", 1, ()),
        ("heading", 3, ("A",)),
        ("item", 5, ("A", "乙")),
        ("item", 9, ("A", "乙")),
        ("code", 11, ("A", "乙")),
        ("heading", 16, ()),
        ("other", 17, ("C",)),
    ]


def test_text_between_two_rules_is_front_matter_only_at_the_top():
    assert split_blocks("---\na: b\n---\n")[0].kind == "front-matter"
    assert "front-matter" not in [b.kind for b in split_blocks("Intro\n\n---\na: b\n\n---\n")]


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["\n", "\r\n"]))
def test_blocks_are_whole_lines_that_add_up_to_the_file_and_its_tokens(pieces, line_end):
    text = "\n".join(pieces).replace("\n", line_end)

    blocks = split_blocks(text)

    before = text[: blocks[0].start] if blocks else text
    parts = [before, *(text[block.start : block.end] for block in blocks)]
    assert not before.strip()
    assert "".join(parts) == text
    assert sum(map(count, parts)) == count(text)
    assert all(text.count("\n", 0, block.start) + 1 == block.line for block in blocks)
