"""The real host's request changes by exactly the tokens that `fix` promises."""

import pytest

from context_doctor import propose_fix
from tests.gate.conftest import OTHER, PARAGRAPH, Repository, git, prose, skill
from tests.rig.dsh_oracle import figures, record
from tests.rig.installed import CORPUS, unpack

REPOSITORIES = sorted(path.name.removesuffix(".tar.gz") for path in CORPUS.glob("*.tar.gz"))


def resident_tokens(cwd, dsh=None):
    parts = figures(record(cwd, dsh=dsh))
    return sum(parts[name]["tokens"] for name in ("system", "tools", "instructions", "skills"))


def test_every_kind_of_edit_at_once(repo, dsh):
    shared = f"# Rules\n\n{PARAGRAPH}\n{prose(30)}"
    repo.add({"AGENTS.md": shared, "CLAUDE.md": f"{shared}\n每次提交都要签名。\n"})
    repo.write("api/AGENTS.md", f"{OTHER}\n{PARAGRAPH}".replace("\n", "\r\n"))
    repo.write(".agents/skills/cut/SKILL.md", skill("cut", "Use when: cutting video"))
    before = resident_tokens(repo.path("api"), dsh)

    fix = repo.fix()

    assert {change.kind for change in fix.changes} == {"copy", "twin", "repair"}
    (saving,) = [s for s in fix.savings if (s.host, s.directory) == ("dsh", "api")]
    promised = before - saving.saved_tokens + saving.added_tokens
    assert resident_tokens(repo.path("api"), dsh) == promised


@pytest.mark.parametrize("name", REPOSITORIES or [None])
def test_a_public_repository(corpus, name, tmp_path, home):
    repo = Repository(unpack(name, tmp_path.resolve()), home)
    git(repo.root, "init", "-q")
    # The directory that changes most; an empty diff leaves nothing for the host to confirm.
    promises = [saving for saving in propose_fix(repo.root).savings if saving.host == "dsh"]
    largest = sorted(promises, key=lambda s: s.saved_tokens + s.added_tokens)[-1:]
    before = [resident_tokens(repo.path(saving.directory)) for saving in largest]

    repo.fix()

    for saving, tokens in zip(largest, before, strict=True):
        promised = tokens - saving.saved_tokens + saving.added_tokens
        assert resident_tokens(repo.path(saving.directory)) == promised
