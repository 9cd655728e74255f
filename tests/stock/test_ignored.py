"""Files and patches that a host passes over are findings."""

import pytest

from context_doctor import audit
from tests.rig.installed import dsh_command
from tests.stock.conftest import rules


@pytest.mark.parametrize(
    ("host", "path"),
    [
        ("dsh", "agents.md"),
        ("dsh", ".dsh/AGENTS.md"),
        ("dsh", ".dsh/skills/deploy/README.md"),
        ("dsh", ".dsh/cordis.patch.yml"),
        ("dsh", "~/.dsh/cordis.patch.yaml"),
        ("dsh", "~/.dsh/profiles/web/cordis.patch.yaml"),
        ("codex", "agents.md"),
        ("codex", ".codex/AGENTS.md"),
    ],
)
def test_a_file_with_the_wrong_name_or_place_is_a_finding(workspace, host, path):
    file = workspace.write(path, "[]")

    (finding,) = audit(workspace.root, host=host).suggestions

    assert finding.rule == "ignored-file"
    assert file.is_relative_to(finding.path)


@pytest.mark.parametrize("host", ["dsh", "codex"])
def test_the_global_file_among_dotfiles_is_not_misplaced(workspace, host):
    (workspace.home / f".{host}").mkdir(exist_ok=True)
    file = workspace.write(f".{host}/AGENTS.md", "Be brief.")
    (workspace.home / f".{host}/AGENTS.md").symlink_to(file)

    assert audit(workspace.root, host=host).suggestions == []


def test_patches_that_do_nothing_are_findings(workspace, patch, monkeypatch):
    monkeypatch.setenv("PATH", str(dsh_command("0.2.1").parent))
    rows = [
        {"id": "tool-wrokflow", "disabled": True},
        {"id": "agent-instructions", "config": {"maxBytes": 200_000}},
        {"id": "llm-deepseek", "config": {"maxToken": 8000}},
    ]
    patch(rows, "web")
    workspace.write(".dsh/skills/team/deploy/SKILL.md", "---\nname: a\ndescription: A.\n---\n")

    report = audit(workspace.root)

    assert rules(report) == ["ignored-file"] + ["ignored-key"] * 3
    assert report.total.exact


def test_no_findings_does_not_stand_beside_text_that_is_not_sent(workspace, cli):
    assert "No findings" in cli(workspace.root).out
    workspace.write(".claude/CLAUDE.md", "Be brief.")

    assert "No findings" not in cli(workspace.root).out
