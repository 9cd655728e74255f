"""One instruction file as Claude Code reads it."""

import os

from context_doctor.core.model import Import, LeftOut, Phrase, Value
from context_doctor.core.tree import Tree, kind_of
from context_doctor.hosts.claude.markdown import Document, parse_document, without_comments
from context_doctor.hosts.shared import omissions
from context_doctor.hosts.shared.files import MAX_BYTES, Loaded, load
from context_doctor.hosts.shared.imports import find_mentions
from context_doctor.hosts.shared.javascript import SPACE

_TEXT_TYPES = """
    md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv html htm css scss sass
    less js jsx ts tsx mjs cjs mts cts py pyi pyw rb erb rake go rs java kt kts scala c cc cpp cxx
    h hpp hxx cs swift sh bash zsh fish ps1 bat cmd env ini cfg conf config properties sql graphql
    gql proto vue svelte astro ejs hbs pug jade php pl pm lua r dart ex exs erl hrl clj cljs cljc
    edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt lock log diff patch
"""
_SUFFIXES = frozenset(["", *(f".{name}" for name in _TEXT_TYPES.split())])


class Parsed(Value, frozen=True, eq=False):
    real: str
    text: str
    sent: str
    size: int
    scoped_at: int | None  # The line of `paths`, if they limit when the file is sent.
    imports: tuple[Import, ...]
    missing: tuple[Import, ...]  # Mentions that lead to no file.
    document: Document
    faults: tuple[LeftOut, ...]


def is_importable(path: str) -> bool:
    return os.path.splitext(path)[1].lower() in _SUFFIXES


def parse(tree: Tree, path: str, home: str | None) -> Parsed | LeftOut | None:
    """The file, or why it is skipped. None if there is none."""
    if not is_importable(path):
        reason = Phrase("Claude Code imports no file of this type.", "Claude Code 不导入这种文件。")
        return omissions.instruction(path, "not-read", reason)
    loaded = load(tree, path)
    if not isinstance(loaded, Loaded):
        return loaded and omissions.instruction(path, "invalid", loaded)
    if loaded.size > MAX_BYTES:
        reason = Phrase(
            f"It has {loaded.size:,} bytes, and Claude Code skips a file over {MAX_BYTES:,}.",
            f"文件有 {loaded.size:,} 字节，Claude Code 会跳过超过 {MAX_BYTES:,} 字节的文件。",
        )
        return omissions.instruction(path, "dropped", reason)
    real, text = tree.real(path), loaded.data.decode(errors="replace")
    document = parse_document(text)
    above = text.count("\n") - document.body.count("\n")
    # To Claude Code a BOM is white space that does not indent, as a no-break space is.
    found = find_mentions(real, document.body.replace("\ufeff", "\xa0"), home)
    kinds = [(Import(item.line + above, item.target), kind_of(tree, item.target)) for item in found]
    return Parsed(
        real,
        text=text.removeprefix("\ufeff"),
        sent=without_comments(document.body).strip(SPACE),
        size=loaded.size,
        scoped_at=document.key_line("paths") if document.scoped else None,
        imports=tuple(item for item, kind in kinds if kind == "file"),
        missing=tuple(item for item, kind in kinds if kind is None),
        document=document,
        faults=tuple(omissions.garbled(path, loaded.data)),
    )
