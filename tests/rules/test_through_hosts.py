"""The findings that a user gets for files on disk."""

import os

import pytest

from context_doctor.core.settings import Settings
from context_doctor.core.tree import Disk
from context_doctor.hosts import HOSTS, open_host
from context_doctor.hosts.interface import Setup
from context_doctor.rules.findings import find
from tests.rules.contexts import spots

RULE = "Run the whole test suite and the linter before you open a pull request."


def predict(workspace, host, folder=""):
    return open_host(host, Setup(Disk(), os.environ)).predict(str(workspace.root / folder))


def findings(workspace, host="dsh", folder="", rule=None):
    found = find(predict(workspace, host, folder), Disk(), Settings())
    return [finding for finding in found if rule in (None, finding.rule)]


def skill(name, description="Ships the service."):
    return f"---\nname: {name}\ndescription: {description}\n---\nSteps.\n"


@pytest.mark.parametrize("host", HOSTS)
def test_a_stock_host_in_an_empty_project_gets_no_finding(workspace, host):
    assert findings(workspace, host) == []


@pytest.mark.parametrize("host", ["dsh", "claude"])
def test_a_link_to_a_file_is_not_a_copy_of_it(workspace, host):
    workspace.write("AGENTS.md", RULE)
    workspace.path("CLAUDE.md").symlink_to("AGENTS.md")

    assert findings(workspace, host) == []


def test_the_advice_for_a_starved_file_points_at_the_one_that_uses_the_budget(workspace):
    workspace.write("AGENTS.md", "x" * 32_760)
    cut, dropped = (
        workspace.write("a/AGENTS.md", "六个中文字符"),
        workspace.write("a/b/AGENTS.md", "y"),
    )

    found = findings(workspace, "codex", "a/b", "instructions-cut")

    assert {finding.path for finding in found} == {str(cut), str(dropped)}
    assert all("In AGENTS.md, move" in finding.text.en for finding in found)


def test_a_file_over_the_budget_is_reported_where_it_is_cut_and_as_large(workspace):
    workspace.write("AGENTS.md", "".join(f"{n:09}\n" for n in range(7_000)))
    [sent] = predict(workspace, "dsh").instructions.files

    cut, large = findings(workspace)

    assert spots([cut, large]) == [
        ("instructions-cut", sent.sent.count("\n") + 1),
        ("instructions-size", 1),
    ]


def test_a_file_that_the_host_cannot_decode_is_a_high_finding(workspace):
    workspace.write("AGENTS.md", "先运行测试。".encode("gbk"))

    assert [(f.rule, f.severity) for f in findings(workspace)] == [
        ("unreadable-instructions", "high")
    ]


def test_an_import_is_reported_only_on_a_host_that_does_not_expand_it(workspace):
    workspace.write("CLAUDE.md", "# Style\n\n@style.md\n\nRead @db.md when you write SQL.\n")
    workspace.write("style.md", "Use tabs.")
    workspace.write("db.md", "Name tables in the plural.")

    assert spots(findings(workspace, "dsh")) == [("unsent-import", 3)]
    assert findings(workspace, "claude") == []


def test_a_broken_skill_is_reported_at_the_line_that_breaks_it(workspace):
    workspace.write(".dsh/skills/cut/SKILL.md", skill("cut", "Use when: cutting video"))

    assert spots(findings(workspace)) == [("broken-skill", 3)]


def test_an_entry_that_takes_the_catalog_with_it_is_one_finding(workspace):
    for name in "ab":
        workspace.write(f".dsh/skills/{name}/SKILL.md", skill(name))
    workspace.path(".dsh/skills/loop").symlink_to("loop")

    [finding] = findings(workspace)

    assert "2 other skills are lost" in finding.text.en


def test_a_skill_past_the_catalog_budget_is_reported(workspace):
    for name in (f"skill-number-{n:03}-with-a-long-name" for n in range(400)):
        workspace.write(f".agents/skills/{name}/SKILL.md", skill(name))
    listed = sum(not s.stock for s in predict(workspace, "codex").catalog.skills)

    assert len(findings(workspace, "codex", rule="dropped-skill")) == 400 - listed > 0


def test_a_subfolder_may_override_a_skill_but_the_home_may_not_hide_one_unnoticed(workspace):
    project = workspace.write(".claude/skills/ship/SKILL.md", skill("ship"))
    workspace.write("app/.claude/skills/ship/SKILL.md", skill("ship", "Ships the app."))
    assert findings(workspace, "claude", "app") == []

    workspace.write("~/.claude/skills/ship/SKILL.md", skill("ship", "Ships my way."))

    assert [(f.rule, f.path) for f in findings(workspace, "claude")] == [
        ("shadowed-skill", str(project))
    ]


def test_a_clash_with_a_built_in_skill_asks_to_rename_the_users_own(workspace):
    own = workspace.write(".agents/skills/imagegen/SKILL.md", skill("imagegen"))

    (found,) = findings(workspace, "codex")

    assert (found.rule, found.path) == ("shadowed-skill", str(own))
    assert found.text.en == (
        "The name imagegen is also taken by a skill that the host provides, and the host lists "
        "both. Rename this one."
    )
