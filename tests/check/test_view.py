"""The trees that stand in for the disk answer as the disk does."""

import os
from itertools import product

import pytest

from context_doctor.core.tree import Disk
from context_doctor.repository.directories import distinct_directories
from context_doctor.repository.git import Git
from context_doctor.repository.sources import Checkout, Commit, Folder
from context_doctor.repository.view import View

FILES = {"a/b/f": "one", "a.b": "two", "a-b/f": "", "a0": "three", "技 能/f\t\n": "四"}
LINKS = {
    "l": "a/b",
    "a/l": "../a.b",
    "a/b/l": "../../l/../l",
    "a-b/l": "l",
    "a-b/a": "missing",
    "b": ".",
}
SOURCES = {
    "checkout": lambda git: Checkout(git, stored_line_ends=True),
    "commit": lambda git: Commit(git, "HEAD"),
    "folder": lambda git: Folder(git.root),
}


def answers(tree, path):
    def attempt(question):
        try:
            return question()
        except OSError as error:
            return error.errno

    entry = attempt(lambda: tree.stat(path))
    return (
        entry,
        attempt(lambda: tree.read(path, 4)),
        attempt(lambda: sorted(set(tree.entries(path)) - {".git"})),
        None if isinstance(entry, int) else tree.real(path),
        tree.is_link(path),
    )


@pytest.mark.parametrize("source", SOURCES)
def test_a_view_answers_as_the_disk_does(repo, source):
    for name, target in LINKS.items():
        repo.link(name, target)
    repo.commit(FILES)
    names = ["a", "b", "f", "l", "a.b", "a-b", "a0", "技 能", "f\t\n", "missing"]
    paths = [os.path.join(repo.root, *p) for n in range(4) for p in product(names, repeat=n)]

    with Git(str(repo.root)) as git:
        view = View(SOURCES[source](git), str(repo.root))
        assert {p: answers(view, p) for p in paths} == {p: answers(Disk(), p) for p in paths}


def test_a_landmark_is_a_whole_name_at_any_depth():
    paths = ["AGENTS.md.bak", "a/AGENTS.md", "b/x-AGENTS.md", "c/d/.claude/rules/r.md", "e/f.md"]
    root = os.path.abspath("/repo")

    found = distinct_directories(root, paths, ["AGENTS.md", ".claude"])

    assert found == {root, os.path.join(root, "a"), os.path.join(root, "c", "d")}
