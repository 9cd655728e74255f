"""Makes the new texts of a move: the shorter instruction file, and the file that it links."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, islice
from urllib.parse import quote

from context_doctor.core.model import Phrase, Value
from context_doctor.core.sections import Section, split_sections
from context_doctor.core.tree import Tree, kind_of
from context_doctor.edits.moves.content import Content, subtree
from context_doctor.edits.moves.gaps import with_gaps_marked
from context_doctor.edits.moves.links import linked_anchors, newline_of, relocated
from context_doctor.edits.moves.names import anchor, topic
from context_doctor.edits.moves.outline import up_to_a_tag
from context_doctor.edits.moves.pointer import address, language_of, pointer
from context_doctor.edits.moves.signs import FOLDER, has_hard_rule
from context_doctor.edits.places import directory_of

_BOM = "\ufeff"
_TWINS = ("AGENTS.md", "CLAUDE.md")
_LOADED_NAMES = ("agents", "claude", "gemini", "skill")  # Some file systems ignore letter case.
_LONGEST_NAME = 30
_SMALL_WORDS = frozenset(("a", "an", "and", "the", "of", "for", "to", "with"))


class Move(Value, frozen=True):
    path: str
    section: Section
    target: str  # The linked file.
    paths: tuple[str, ...]  # The files that it changes: `path`, and a twin with the same section.


class Mover:
    """Collects moves, and produces the new texts. `read` gives the texts, without a BOM."""

    def __init__(
        self, tree: Tree, root: str, read: Callable[[str], str], anchors: Iterable[str] = ()
    ) -> None:
        """`read` returns "" for a file that must not change.

        `anchors` are those that others link to.
        """
        self._tree, self._root, self._read, self._anchors = tree, root, read, frozenset(anchors)
        self.moves: list[Move] = []
        self._replaced: dict[str, dict[Section, str]] = defaultdict(dict)
        self._targets: set[str] = set()

    def text(self, path: str) -> str:
        return self._read(path).removeprefix(_BOM)

    def label(self, path: str) -> str:
        """From the root, so that it holds in every directory that gets the pointer."""
        return _relative(path, self._root)

    def copies(self, path: str, section: Section) -> dict[str, Section]:
        """The section here and in an identical sibling file. A move must take it out of both."""
        found, own = {path: section}, _whole(self.text(path), section)
        for name in _TWINS if os.path.basename(path) in _TWINS else ():
            twin = os.path.join(os.path.dirname(path), name)
            text = "" if twin == path else self.text(twin)
            named = (up_to_a_tag(text, s) for s in _by_heading(text).get(section.headings[-1], []))
            if same := [s for s in named if _whole(text, s) == own]:
                found[twin] = min(same, key=lambda s: abs(s.line - section.line))
        return found

    def overlaps(self, path: str, section: Section) -> bool:
        return any(
            copy.start < moved.end and moved.start < copy.end
            for file, copy in self.copies(path, section).items()
            for moved in self._replaced.get(file, ())
        )

    def remainder(self, path: str, section: Section, target: str | None = None) -> str:
        """What takes the section's place: its heading, the pointer and its hard rules."""
        text, target = self.text(path), target or self.target(path, section)
        return _remainder(text, section, _href(target, path), self.label(target), self._anchors)

    def target(self, path: str, section: Section) -> str:
        """A free name in the folder beside the file; never under `.claude`, which hosts load."""
        home = directory_of(path) or path.partition(os.path.join(os.sep, ".claude", ""))[0]
        stem = os.path.join(home, FOLDER, _file_name(section.headings[-1]))
        names = (f"{stem}-{n}.md" if n > 1 else f"{stem}.md" for n in count(1))
        return next(name for name in names if not self._is_taken(name))

    def address(self, move: Move) -> str:
        """The part of a move's pointer that no other pointer has."""
        language = language_of(self.text(move.path))
        return address(_href(move.target, move.path), self.label(move.target), language)

    def move(self, path: str, section: Section) -> Move:
        target, copies = self.target(path, section), self.copies(path, section)
        for file, copy in copies.items():
            self._replaced[file][copy] = self.remainder(file, copy, target)
        self._targets.add(target)
        self.moves.append(Move(path, section, target, tuple(copies)))
        return self.moves[-1]

    def first(self, number: int) -> "Mover":
        """A mover that has made only this many of the moves."""
        mover = Mover(self._tree, self._root, self._read, self._anchors)
        mover.moves = self.moves[:number]
        mover._targets = {move.target for move in mover.moves}
        for path, replaced in self._replaced.items():
            made = sum(path in move.paths for move in mover.moves)
            mover._replaced[path] = dict(islice(replaced.items(), made))
        return mover

    def shortened(self) -> dict[str, str]:
        """The new text of each instruction file, which is all that a prediction needs."""
        return {path: self._rewritten(path) for path, moved in self._replaced.items() if moved}

    def texts(self) -> dict[str, str]:
        """The new texts of the instruction files and of the linked files."""
        linked = {m.target: self._linked_text(m.path, m.section, m.target) for m in self.moves}
        return self.shortened() | linked

    def _is_taken(self, path: str) -> bool:
        """Whether the file name is in use in any letter case, which some file systems ignore."""
        folder, name = os.path.split(path)
        names = self._tree.entries(folder) if kind_of(self._tree, folder) == "directory" else ()
        return path in self._targets or name in map(str.lower, names)

    def _rewritten(self, path: str) -> str:
        text, pieces, done = self.text(path), [_BOM * self._read(path).startswith(_BOM)], 0
        for section, remainder in sorted(self._replaced[path].items(), key=lambda p: p[0].start):
            pieces += [text[done : section.start], remainder]
            done = section.end
        return "".join([*pieces, text[done:]])

    def _linked_text(self, path: str, section: Section, target: str) -> str:
        text, source = self.text(path), _href(path, target)
        link = f"[`{self.label(path)}`]({source})"
        note = Phrase(f"Part of {link}.", f"本页属于 {link}。")
        if any(part.staying for part in subtree(text, section)):
            note = Phrase(
                f"{note.en} That file repeats this page's rules: change them in both.",
                f"{note.zh}该文件保留了本页的规则，修改时请两处同步。",
            )
        newline = newline_of(text)
        return note.say(language_of(text)) + newline * 2 + relocated(text, section, source)


@lru_cache(maxsize=1024)  # The search for a plan makes each move several times.
def _remainder(text: str, section: Section, href: str, label: str, anchors: frozenset[str]) -> str:
    parts, newline = subtree(text, section), newline_of(text)
    line = pointer(parts, href, label, language_of(text))
    chunks = [_heading(text, section), line, *_kept(text, parts[0])]
    chunks += _subsections(text, parts[1:], href, anchors | linked_anchors(text))
    last = parts[-1].blocks[-1:]
    if last and last[0].kind == "other" and not chunks[-1].endswith(last[0].text):
        chunks.append(last[0].text)  # A dividing line before the next section.
    return (newline * 2).join(chunks) + newline * (1 + (section.end < len(text)))


def _subsections(
    text: str, parts: Sequence[Content], href: str, anchors: Container[str]
) -> Iterator[str]:
    """What stays of the subsections: each heading that has a rule below it or a link to it."""
    waiting: list[Section] = []
    for part in parts:
        section, name = part.section, anchor(part.section.headings[-1])
        waiting = [*(outer for outer in waiting if outer.level < section.level), section]
        kept = list(_kept(text, part))
        is_markup = all(re.fullmatch(r"</\w+>|<!--.*-->", chunk) for chunk in kept)
        if not is_markup or name in anchors or has_hard_rule(section.headings[-1]):
            yield from (_heading(text, heading) for heading in waiting)
            waiting = []
        if name in anchors and not kept:
            link = f"[{topic(section.headings[-1])}]({href}#{name})"
            yield Phrase(f"See {link}.", f"见 {link}。").say(language_of(text))
        yield from kept


def _kept(text: str, part: Content) -> Iterator[str]:
    """The text of the blocks that stay, with their original spacing."""
    run, last = "", None
    for n, kept in with_gaps_marked(part, language_of(text), newline_of(text)).items():
        if last is not None:
            before, block = part.blocks[last], part.blocks[n]
            between = part.blocks[last : n + 1]
            if n == last + 1 or all(other.kind == "item" for other in between):
                gap = text[part.blocks[n - 1].start + len(part.blocks[n - 1].text) : block.start]
                spaces = text[before.start + len(before.text) : before.end].partition("\n")[0]
                run += spaces + gap[gap.find("\n") :]
            else:
                yield run
                run = ""
        run, last = run + kept, n
    if run:
        yield run


@lru_cache(maxsize=16)
def _by_heading(text: str) -> dict[str, list[Section]]:
    found = defaultdict(list)
    for section in split_sections(text)[1:] if text else ():
        found[section.headings[-1]].append(section)
    return found


def _file_name(heading: str) -> str:
    words = re.findall(r"[^\W_]+", topic(heading).lower())
    name = "-".join(word for word in words if word not in _SMALL_WORDS) or "notes"
    if len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME + 1].rsplit("-", 1)[0]
    return name + "-notes" * (name in _LOADED_NAMES)


def _heading(text: str, section: Section) -> str:
    return text[section.start : section.body].rstrip("\r\n")


def _whole(text: str, section: Section) -> str:
    return text[section.start : section.end].replace("\r\n", "\n").rstrip()


@lru_cache(maxsize=4096)
def _relative(path: str, folder: str) -> str:
    return os.path.relpath(path, folder).replace(os.sep, "/")


@lru_cache(maxsize=4096)
def _href(path: str, linking_file: str) -> str:
    relative = _relative(path, os.path.dirname(linking_file))
    return re.sub(r"[ ()<>#%?]", lambda sign: quote(sign[0]), relative)
