"""`--host all`."""

import json

import pytest

import context_doctor
from context_doctor.output.terminal import width
from tests.clients.samples import skill, tools


@pytest.fixture
def team(project):
    project.write({"AGENTS.md": "For all.", "CLAUDE.md": "For Claude.", "GEMINI.md": "For none."})
    project.write({".agents/skills/shared/SKILL.md": skill(name="shared")})
    project.write({".claude/skills/shared": "-> ../../.agents/skills/shared"})
    project.write(
        {f"{at}/skills/copy/SKILL.md": skill("Copied.", "copy") for at in (".agents", ".claude")}
    )
    project.write({".agents/skills/cut/SKILL.md": skill("Use when: cutting", "cut")})
    return project


def states(comparison):
    return {item.name: [d.state for d in item.hosts.values()] for item in comparison.uneven}


def test_it_names_what_reaches_only_some_hosts_and_why(team):
    comparison = context_doctor.compare(team.root)

    assert list(comparison.reports) == ["dsh", "codex", "claude"]
    assert states(comparison) == {
        "AGENTS.md": ["sent", "sent", "shadowed"],
        "CLAUDE.md": ["sent", "not-read", "sent"],
        "cut": ["invalid", "sent", "not-read"],
    }
    assert "CLAUDE.md exists" in comparison.uneven[0].hosts["claude"].reason


@pytest.mark.parametrize("twin", ["-> AGENTS.md", "For all.\n", "@AGENTS.md\n"])
def test_a_link_a_copy_or_an_import_reaches_every_host(project, cli, twin):
    project.write({"AGENTS.md": "For all.", "CLAUDE.md": twin})

    assert "Every host gets the same" in cli("--host", "all", project.root).out


def test_a_skill_of_the_same_name_with_other_steps_is_not_the_same_skill(project, cli):
    project.write({".agents/skills/deploy/SKILL.md": skill(name="deploy")})
    project.write({".claude/skills/deploy": "-> ../../.agents/skills/deploy"})
    project.write({"~/.claude/skills/deploy/SKILL.md": skill(name="deploy") + "Skip the tests."})

    [item] = context_doctor.compare(project.root).uneven

    assert [delivery.state for delivery in item.hosts.values()] == ["sent", "sent", "differs"]
    assert item.hosts["claude"].reason.endswith(f"{project.home}/.claude/skills/deploy/SKILL.md")
    assert "differs" in cli("--host", "all", project.root).out


def test_a_file_that_one_host_cuts_is_uneven(project):
    project.write({"AGENTS.md": "word " * 8_000})

    assert states(context_doctor.compare(project.root)) == {
        "AGENTS.md": ["sent", "truncated", "sent"]
    }


def test_the_json_holds_each_hosts_own_report(team, cli):
    team.write({"~/docs.json": {"tools": tools(2)}})
    words = (team.root, "--format", "json", "--tools", team.home / "docs.json")

    both = json.loads(cli("--host", "all", *words).out)

    assert both["reports"] == {n: json.loads(cli("--host", n, *words).out) for n in both["reports"]}
    assert both["uneven"][0]["hosts"]["codex"] == {"state": "sent", "reason": None}


def test_a_profile_is_dshs_alone(team):
    reports = context_doctor.compare(team.root, profile="headless").reports

    assert [report.host.profile for report in reports.values()] == ["headless", None, None]


@pytest.mark.parametrize(
    ("lang", "total", "shadowed"), [("en", "Total", "shadowed"), ("zh", "合计", "被遮蔽")]
)
def test_the_screen_has_a_column_for_each_host(team, cli, lang, total, shadowed):
    team.write({f".claude/rules/{'长' * 50}{n}.md": f"Rule {n}." for n in range(30)})
    reports = context_doctor.compare(team.root).reports
    dsh, codex, claude = (f"{report.total.tokens:,}" for report in reports.values())

    lines = cli("--host", "all", team.root, "--lang", lang).out.splitlines()

    rows = {line.split()[0]: line.split()[1:] for line in lines if line}
    assert rows[total] == [dsh, codex, f"~{claude}"]
    assert rows["AGENTS.md"][-1] == shadowed
    assert max(map(width, lines)) <= 80
    assert sum("+29" in line for line in lines) == 1


def test_names_stay_text_in_markdown_and_on_a_terminal(project, cli):
    project.write({".claude/skills/a|<b>\x1b/SKILL.md": skill()})

    markdown = cli("--host", "all", project.root, "--format", "markdown").out

    assert "| skill a\\|\\<b\\>\\\\x1b | not read | not read | sent |" in markdown
    assert "\x1b" not in cli("--host", "all", project.root).out
