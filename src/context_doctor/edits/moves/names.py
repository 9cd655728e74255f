"""How a user names a section: by its heading, `Parent > Heading`, or `Heading:LINE`."""

import re
from collections import defaultdict
from functools import lru_cache

from context_doctor.core.sections import Section, split_sections


def plain(markdown: str) -> str:
    """Inline Markdown without links, tags, emphasis or code marks."""
    text = re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", markdown)
    return " ".join(re.sub(r"</?[a-z][^<>]*>|[`*]", "", text).split())


@lru_cache(maxsize=2048)
def topic(heading: str) -> str:
    """A heading without its number, emoji and remark in brackets."""
    words = re.sub(r"^\W*(?:\d+(?:\.\d+)*[.)、]? |[一二三四五六七八九十]+、)", "", plain(heading))
    words = re.sub(r" \([^()]*\)|（[^（）]*）|[<>\[\]@]", "", words)
    return re.sub(r"^[^\w.$/\"“]+|[^\w)\"”+#/]+$", "", words)


def anchor(heading: str) -> str:
    """The heading's GitHub anchor, without the number that tells equal headings apart."""
    return re.sub(r"[^\w -]", "", plain(heading).lower()).replace(" ", "-")


def name_of(text: str, section: Section) -> str:
    """The shortest name that fits no other section of the file."""
    names = _names(section)
    return next((name for name in names if len(_by_name(text)[name]) == 1), names[-1])


def sections_named(text: str, name: str) -> list[Section]:
    """The sections that a name fits. Case and punctuation matter only to break a tie."""
    by_name = _by_name(text)
    if exact := by_name.get(name) or by_name.get(plain(name)):
        return exact
    loose = (found for key, found in by_name.items() if _letters(key) == _letters(name) != "")
    return sorted({section for found in loose for section in found}, key=lambda s: s.line)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _names(section: Section) -> list[str]:
    path = [plain(heading) for heading in section.headings[-2:]]
    return list(dict.fromkeys([path[-1], " > ".join(path), f"{path[-1]}:{section.line}"]))


@lru_cache(maxsize=16)
def _by_name(text: str) -> dict[str, list[Section]]:
    found = defaultdict(list)
    for section in split_sections(text)[1:]:
        for name in _names(section):
            found[name].append(section)
    return dict(found)
