"""No kind of edit touches a directory that the settings exclude."""

import pytest

from context_doctor import propose_fix
from tests.fix.conftest import OWN, TESTS, track
from tests.rig.repository import skill

TREE = "".join(f"- `part{n}` holds the code of stage {n}.\n" for n in range(60))
FILES = {
    "AGENTS.md": TESTS,
    "apps/web/AGENTS.md": f"{TESTS}\n{OWN}",
    "apps/api/AGENTS.md": f"## Layout\n\n{TREE}",
    "apps/web/.agents/skills/lint/SKILL.md": skill("lint", "Lint the code."),
    "apps/web/.agents/skills/tag/SKILL.md": "\n" + skill("tag", "Tag a release."),
}


@pytest.mark.parametrize(
    "options", [{}, {"move": "apps/api/AGENTS.md#Layout"}, {"hide": "lint"}], ids=str
)
def test_an_excluded_directory_is_not_edited(repo, options):
    track(repo, FILES)
    assert propose_fix(repo.root, **options).diff
    track(repo, {"context-doctor.toml": 'exclude = ["apps/*"]'})

    fix = propose_fix(repo.root, **options)

    assert fix.diff == ""
    assert any("excludes its directory" in item.reason for item in fix.declined)
