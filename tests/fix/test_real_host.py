"""The real host's request changes by exactly the tokens that `fix` promises."""

import pytest

from context_doctor import propose_fix
from tests.fix.conftest import OWN, TESTS, apply_fix, track
from tests.rig.dsh_oracle import figures, record
from tests.rig.installed import CORPUS, unpack
from tests.rig.repository import Repository, skill

REPOSITORIES = sorted(path.name.removesuffix(".tar.gz") for path in CORPUS.glob("*.tar.gz"))


def resident_tokens(cwd, dsh=None):
    parts = figures(record(cwd, dsh=dsh))
    return sum(parts[name]["tokens"] for name in ("system", "tools", "instructions", "skills"))


def test_every_kind_of_edit_at_once(repo, dsh):
    track(repo, {"AGENTS.md": TESTS, "api/AGENTS.md": f"{TESTS}\n{OWN}".replace("\n", "\r\n")})
    track(repo, {".agents/skills/cut/SKILL.md": skill("cut", "Use when: cutting video")})
    before = resident_tokens(repo.path("api"), dsh)

    fix = apply_fix(repo)

    assert {change.kind for change in fix.changes} == {"copy", "repair"}
    (saving,) = [s for s in fix.savings if (s.host, s.directory) == ("dsh", "api")]
    promised = before - saving.saved_tokens + saving.added_tokens
    assert resident_tokens(repo.path("api"), dsh) == promised


@pytest.mark.parametrize("name", REPOSITORIES or [None])
def test_a_public_repository(corpus, name, tmp_path, home):
    repo = Repository(unpack(name, tmp_path.resolve()), home)
    # The directory that changes most; an empty diff leaves nothing for the host to confirm.
    promises = [saving for saving in propose_fix(repo.root).savings if saving.host == "dsh"]
    largest = sorted(promises, key=lambda s: s.saved_tokens + s.added_tokens)[-1:]
    before = [resident_tokens(repo.path(saving.directory)) for saving in largest]

    fix = apply_fix(repo)

    if "ruflo" in name:
        assert [change.kind for change in fix.changes] == ["repair"] * 14
    for saving, tokens in zip(largest, before, strict=True):
        promised = tokens - saving.saved_tokens + saving.added_tokens
        assert resident_tokens(repo.path(saving.directory)) == promised
