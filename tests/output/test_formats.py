"""One Document in each format."""

import re
import sys
from types import SimpleNamespace

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from context_doctor import compare
from context_doctor.cli import build_parser
from context_doctor.features.audit.comparison.view import view
from context_doctor.hosts import HOSTS
from context_doctor.output import FORMATS, markdown, text
from context_doctor.output.document import (
    Bar,
    Code,
    Column,
    Document,
    Items,
    Note,
    Section,
    Table,
    Text,
)
from context_doctor.output.terminal import Screen, width

MARKUP = [
    *(
        "- a",
        "+ a",
        "* a",
        "1. a",
        "12) a",
        "---",
        "- - -",
        "-- -",
        "===",
        "# a",
        "> a",
        "    a",
        "~~a~~",
    ),
    *("```", "a | b", "[a](b)", "![a](b)", "<b>a</b>", "&amp;", "$a$", "a\\", "_a_", "[a]: b"),
]
QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def page(*blocks, heading=""):
    return Document(sections=[Section(heading, blocks)])


def lines(*blocks, heading="", columns=80):
    return text.render(page(*blocks, heading=heading), Screen(columns)).splitlines()


def everywhere(words):
    table = Table([Column(words), Column(words)], [[words, Text(words, "red")]], header=True)
    blocks = [words, Text(words, "bold"), table, Items([words, Note(words, words, words)])]
    return Document(title=words, aside=words, sections=[Section(words, blocks)])


def parsed(document):
    """The tags and the text that a Markdown parser finds."""
    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
    events = pyromark.events(markdown.render(document), options=options, merge_text=True)
    texts = [event["Text"].strip() for event in events if "Text" in event]
    return [event for event in events if "Text" not in event], texts


@pytest.mark.parametrize("hosts", [1, 3, 7, 40])
@pytest.mark.parametrize("columns", [60, 80, 100])
def test_a_table_of_any_number_of_columns_fits_and_loses_no_figure(hosts, columns):
    heads = [Column(f"Host{n}", right=True, width=11) for n in range(hosts)]
    row = ["folder/" * 30 + "AGENTS.md", *(f"{n},000" for n in range(hosts))]

    shown = lines(Table([Column(shorten=True), *heads], [row], header=True), columns=columns)

    assert max(map(len, shown)) <= columns
    found = {}
    for header, figures in zip(shown[::3], shown[1::3], strict=True):
        name, *values = figures.split()
        assert name.endswith("/AGENTS.md")
        assert len(header) == len(figures)
        found |= dict(zip(header.split(), values, strict=True))
    assert found == {f"Host{n}": f"{n},000" for n in range(hosts)}


@pytest.mark.parametrize(
    ("word", "columns"),
    [
        ("cafe\u0301", 4),
        ("技能", 4),
        ("ＡＢ", 4),
        ("\u30ab\u3099", 2),  # Japanese and Korean, decomposed as macOS stores file names.
        ("\u1112\u1161\u11ab", 2),
        ("ที่", 1),
        ("🎉", 2),
    ],
)
def test_wide_and_combining_characters_keep_columns_aligned(word, columns):
    first, second = lines(Table([Column(), Column()], [[word, "1"], ["x" * 6, "2"]]))

    assert (first, second) == (f"  {word}{' ' * (6 - columns)}  1", "  xxxxxx  2")


def test_nine_hosts_are_compared_within_80_columns(monkeypatch, workspace):
    comparison = compare(workspace.root)
    for n in range(6):
        monkeypatch.setitem(HOSTS, f"toy{n}", HOSTS["dsh"]._replace(title=f"Toy{n}"))
    reports = dict.fromkeys(HOSTS, comparison.reports["dsh"])

    shown = text.render(view(replace(comparison, reports=reports), "en"), Screen())

    totals = " ".join(re.findall("^  Total (.*)", shown, re.MULTILINE)).split()
    assert totals == [f"{reports['dsh'].total.tokens:,}"] * len(HOSTS)
    assert max(map(len, shown.splitlines())) <= 80


def test_a_shortened_cell_fills_its_column_and_starts_with_a_letter():
    assert Screen().cell("e\u0301" * 30, 10) == "…" + "e\u0301" * 9
    assert Screen().cell("技" * 30, 10) == "…技技技技 "


@QUICK
@given(st.text("ab 技。e\u0301\x1b\n", max_size=200), st.integers(60, 100))
def test_wrapping_fits_the_screen_and_loses_no_character(words, columns):
    shown = lines(words, columns=columns)

    assert all(width(line) <= columns for line in shown)
    spelled = words.replace("\x1b", r"\x1b").replace("\n", r"\n")
    assert "".join(shown).replace(" ", "") == spelled.replace(" ", "")


def test_a_bar_gives_way_on_a_narrow_screen_and_figures_do_not():
    table = Table(
        [Column(), Column(), Column(right=True)], [["x" * 30, Bar(0.5, width=40), "1,000"]]
    )

    assert lines(table, columns=61) == [f"  {'x' * 30}  {'█' * 10}{'░' * 10}  1,000"]


@pytest.mark.parametrize("words", MARKUP)
def test_text_that_looks_like_markdown_stays_text_in_every_place(words):
    tags, texts = parsed(everywhere(words))

    assert tags == parsed(everywhere("a"))[0]
    assert set(texts) == {words.strip()}


def test_code_cannot_close_its_own_fence():
    code = "a\n```\n# b\n`````\n"

    assert parsed(page(Code(code, "diff")))[1] == [code.strip()]


@pytest.mark.parametrize("render", [text.render, markdown.render])
def test_no_control_character_is_written(render):
    words = "\x1b[2J\r\x9b\u202e\udcff"

    assert not re.search(
        "[\x1b\r\x9b\u202e\udcff]", render(everywhere(words)) + render(page(Code(words)))
    )


@pytest.mark.parametrize("render", [text.render, markdown.render])
def test_empty_sections_and_columns_are_not_shown(render):
    empty = page(Items([]), Table([Column()], [], header=True), Code(""), "", heading="Gone")
    table = Table([Column("Kept"), Column("Gone")], [["a", Text("", "red")]], header=True)

    assert render(empty).strip() == ""
    assert re.findall("Kept|Gone", render(page(table))) == ["Kept"]


def test_a_registered_format_is_offered_by_every_command_with_a_view(monkeypatch, cli, workspace):
    titles = SimpleNamespace(render=lambda document: document.title.upper())
    monkeypatch.setitem(sys.modules, "titles", titles)
    monkeypatch.setitem(FORMATS, "title", "titles")

    for command in ("audit", "guard", "history", "fix", "check"):
        assert build_parser(command).parse_args(["--format", "title"]).format == "title"
    assert cli(workspace.root, "--format", "title").out.endswith("TOKENS IN EVERY REQUEST")
    assert cli("history", workspace.root, "--format", "title").out == "CONTEXT HISTORY"
