"""On random repositories, no host in any directory loses a statement or what qualifies it."""

import pytest

from context_doctor import propose_fix
from context_doctor.core import repeats
from tests.fix.projects import check_seed


def sweep(folder):
    return [check_seed(n, folder / str(n), lambda root: propose_fix(root).diff) for n in range(40)]


def test_nothing_is_lost_and_no_other_file_changes(repo):
    assert sum(map(bool, sweep(repo.home))) >= 10  # Or the test would prove little.


def test_the_oracle_catches_a_fix_that_trusts_equal_text(repo, monkeypatch):
    monkeypatch.setattr(repeats, "_obstacle", lambda *_: None)

    with pytest.raises(AssertionError, match=r"here|clone"):
        sweep(repo.home)
