"""On random repositories, no host in any directory loses a statement or what qualifies it."""

import random

import pytest

from context_doctor import propose_fix
from context_doctor.edits import repeats
from context_doctor.features.fix.diff import file_diff
from tests.fix.projects import check_seed
from tests.rig.repository import git


def sweep(folder):
    return [check_seed(n, folder / str(n), lambda root: propose_fix(root).diff) for n in range(40)]


def test_nothing_is_lost_and_no_other_file_changes(repo):
    assert sum(map(bool, sweep(repo.home))) >= 10  # Or the test would prove little.


def test_the_oracle_catches_a_fix_that_trusts_equal_text(repo, monkeypatch):
    monkeypatch.setattr(repeats, "_obstacle", lambda *_: None)

    with pytest.raises(AssertionError, match=r"here|clone"):
        sweep(repo.home)


@pytest.mark.parametrize("seed", range(3))
def test_a_diff_turns_the_old_text_into_the_new(repo, seed):
    rng = random.Random(seed)
    old = [f"{rng.choice(['', 'same', n])}\n" for n in range(300)]
    new = [rng.choice([line, line, line, "", "added\n", rng.choice(old)]) for line in old]
    repo.write("a.md", "".join(old))

    git(repo.root, "apply", stdin=file_diff("a.md", "".join(old), "".join(new)).encode())

    assert repo.read("a.md") == "".join(new)
