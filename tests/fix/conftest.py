from context_doctor import propose_fix
from tests.rig.repository import OTHER, PARAGRAPH, git, repo

__all__ = ["repo"]

TESTS = f"## Tests\n\n{PARAGRAPH}"
DOCS = f"## Docs\n\n{OTHER}"
OWN = "## Build\n\nThe parser builds with its own compiler flags.\n"


def apply_fix(repo):
    """Apply the diff as a user would, and see that nothing is left to do."""
    fix = propose_fix(repo.root)
    if fix.diff:
        git(repo.root, "apply", stdin=fix.diff.encode())
        assert propose_fix(repo.root).diff == ""
    return fix


def track(repo, files):
    repo.add(files)
    repo.git("add", "--all")


def reasons(fix):
    return " ".join(item.reason for item in fix.declined)
