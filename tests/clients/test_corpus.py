"""Public repositories, each directory against the real client."""

import json

import pytest

from tests.clients.agreement import agreed
from tests.rig.installed import CORPUS, unpack

EXPECTED = CORPUS / "expected.json"
CASES = json.loads(EXPECTED.read_text())["cases"] if EXPECTED.exists() else [None]


@pytest.fixture(scope="module")
def inert_repo(corpus, tmp_path_factory):
    """Gives a repository without the files that would make a client run its commands."""
    folder = tmp_path_factory.mktemp("corpus").resolve()

    def root_of(repo):
        if not (root := folder / repo).exists():
            unpack(repo, folder)
            (root / ".git" / "HEAD").write_text("ref: refs/heads/main\n")
            for pattern in (".claude/settings*.json", ".mcp.json"):
                for path in list(root.rglob(pattern)):
                    path.unlink()
        return root

    return root_of


@pytest.mark.parametrize("case", CASES, ids=lambda case: case and f"{case['repo']}/{case['cwd']}")
@pytest.mark.parametrize("client", ["codex", "claude"])
def test_the_files_and_skills_equal_the_real_request(client, case, inert_repo, home):
    context, _ = agreed(client, inert_repo(case["repo"]) / case["cwd"], home)

    assert context.catalog.skills
