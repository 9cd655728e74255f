import os

import pytest

import context_doctor
from context_doctor.hosts.shared.files import MAX_BYTES
from tests.audit.compare import expected, reported
from tests.rig.dsh_oracle import figures, record
from tests.rig.encoder import count_tokens
from tests.rig.tricky import BOM, skill

PATH = ".agents/skills/deploy/SKILL.md"
BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30)
)


def names(report):
    return [item.name for item in report.injected.skills.items]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (skill("deploy", "Use when: cutting video"), 3, "in quotes"),
        (skill("deploy", extra="hint: [a] [b]\n"), 4, "in quotes"),
        (skill("deploy", extra="name: again\n"), 4, "duplicate key name"),
        (skill("deploy", extra=BOMB), 1, "alias"),
        (skill("deploy", "[" * 100_000), 3, "not valid YAML"),
        (skill("deploy", "\n" + "- " * 100_000), 1, "nested too deeply"),
        (
            skill("deploy", "\n" + "".join(f"{'  ' * n * 99}{'- ' * 99}\n" for n in range(90))),
            1,
            "deep",
        ),
        (skill("deploy", '"\n  Deploys.\n"'), 5, "must be indented"),
        (skill("deploy", extra="tools: [Read, a\nb]\n"), 5, "must be indented"),
        (skill("deploy", extra='meta: { "a": {\n  "b": 1\n} }\n'), 6, "must be indented"),
        (skill("deploy").replace("name: ", "name：", 1), 2, "ASCII colon"),
        (skill("deploy").replace(": Does", ":\xa0Does"), 3, "plain space"),
        (skill("deploy", "|"), 3, "no description"),
        (skill("deploy", "42"), 3, "as text"),
        (skill("Deploy"), 2, "lower-case"),
        (skill("deploy", extra="user-invocable: maybe\n"), 4, "true or false"),
        (skill("deploy", extra="userInvocable: true\n"), 4, "Use user-invocable"),
        ("---\nname: deploy\n---\n", 1, "no description"),
        ("\n" + skill("deploy"), 1, "no blank line"),
        ("---\nname: deploy\n", 1, "never closes"),
        (skill("deploy").replace("\n", "\r"), 1, "bare CR"),
        (skill("deploy").encode("utf-16"), 1, "UTF-16"),
        (skill("deploy").encode() + b"Caf\xe9", 7, "not valid UTF-8"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_skill_that_the_host_ignores_is_named_with_its_line_and_cause(
    workspace, text, line, cause
):
    path = workspace.write(PATH, text)

    report = context_doctor.audit(workspace.root)

    (item,) = report.left_out
    assert (item.path, item.state, item.line) == (str(path), "invalid", line)
    assert cause in item.reason
    assert report.injected.skills.block_tokens == 0
    assert [(s.rule, s.line) for s in report.suggestions] == [("broken-skill", line)]


def test_awkward_front_matter_is_judged_as_the_host_judges_it(workspace):
    values = [
        *('"One\n column"', "'One\n column'", '\n  a: "One\n   column"', '"No\ncolumn"'),
        *('"\n  Closed in the margin\n"', "[a,\nb]", "[\n  a\n]", '{ "a": {\n  "b": 1\n} }'),
        *("Bare\rCR", "Bare\rkey: CR", "!!js x", "!!int x", "|", ">\n", "|\n  a:\tb", "1_0"),
    ]
    for n, value in enumerate(values):
        workspace.write(f".dsh/skills/d{n}.md", skill(f"d{n}", value))
    for n, value in enumerate([*values, "!!timestamp 2024-01-01", '"\\ud83d"']):
        workspace.write(f".dsh/skills/x{n}.md", skill(f"x{n}", extra=f"x: {value}\n"))

    report = context_doctor.audit(workspace.root, profile="headless")

    run = record(workspace.root, home=workspace.home)
    assert reported(report, workspace.home) == expected(figures(run))
    assert len(names(report)) == 20


@pytest.mark.parametrize("saved", [BOM + skill("deploy"), skill("deploy").replace("\n", "\r\n")])
def test_a_skill_saved_on_windows_costs_what_a_clean_one_does(workspace, saved):
    workspace.write(PATH, skill("deploy"))
    clean = context_doctor.audit(workspace.root)
    workspace.write(PATH, saved)

    assert context_doctor.audit(workspace.root) == clean


def test_the_projects_skill_shadows_the_users(workspace):
    ours = workspace.write(PATH, skill("deploy"))
    theirs = workspace.write(f"~/{PATH}", skill("deploy", "The user's own."))

    report = context_doctor.audit(workspace.root)

    (conflict,) = report.conflicts
    assert (conflict.winner.source, conflict.winner.path) == ("project-agents", str(ours))
    assert [(s.source, s.path) for s in conflict.shadowed] == [("user-agents", str(theirs))]
    assert [(item.path, item.state) for item in report.left_out] == [(str(theirs), "shadowed")]


@pytest.mark.parametrize("link", ["skills", "skills/deploy"])
def test_a_skill_that_two_roots_lead_to_does_not_shadow_itself(workspace, link):
    workspace.write(PATH, skill("deploy"))
    broken = workspace.write(".agents/skills/broken.md", "No front matter.\n")
    workspace.path(f"~/.dsh/{link}").parent.mkdir(parents=True)
    workspace.path(f"~/.dsh/{link}").symlink_to(workspace.path(f".agents/{link}"))

    report = context_doctor.audit(workspace.root)

    assert (names(report), report.conflicts) == (["deploy"], [])
    assert [item.path for item in report.left_out] == [str(broken)]


@pytest.mark.parametrize("cwd", ["~/", "~/.agents"])
def test_an_audit_of_the_home_calls_nothing_left_out_that_is_sent(workspace, cwd):
    for name in ("~/.dsh/AGENTS.md", "~/.agents/AGENTS.md"):
        workspace.write(name, f"Rules in {name}.\n")
    if cwd == "~/.agents":
        workspace.write("~/.agents/CLAUDE.md", "More rules.\n")
    workspace.write(f"~/{PATH}", skill("deploy"))

    report = context_doctor.audit(workspace.path(cwd))

    assert names(report) == ["deploy"]
    assert (report.left_out, report.conflicts, report.suggestions) == ([], [], [])


def test_a_relative_custom_folder_lies_under_the_directory_that_the_host_starts_in(workspace):
    patch = "- {id: skill-filesystem, config: {customSkillDirs: [.agents/skills]}}"
    workspace.write("~/.dsh/cordis.patch.yml", patch)
    workspace.write(f"pkg/{PATH}", skill("deploy"))

    report = context_doctor.audit(workspace.root / "pkg", profile="headless")

    run = record(workspace.root / "pkg", home=workspace.home)
    assert names(report) == figures(run)["skills"]["names"] == ["deploy"]
    assert report.left_out == []


def test_one_looping_link_is_blamed_for_the_loss_of_the_whole_catalog(workspace):
    good = workspace.write(PATH, skill("deploy"))
    (loop := workspace.path(".agents/skills/loop")).symlink_to("loop")

    report = context_doctor.audit(workspace.root)

    states = [(item.path, item.state) for item in report.left_out]
    assert states == [(str(loop), "invalid"), (str(good), "dropped")]
    assert (report.suggestions[0].severity, report.suggestions[0].path) == ("high", str(loop))


@pytest.mark.parametrize(
    ("path", "state", "cause"),
    [
        (".claude/skills/deploy/SKILL.md", "not-read", "does not read this folder"),
        (".agents/skills/group/deploy/SKILL.md", "not-read", "one level deep"),
        ("pkg/.agents/skills/deploy/SKILL.md", "not-read", "only at the project root"),
        (".agents/skills/deploy/skill.md", "invalid", "Letter case"),
    ],
)
def test_a_misplaced_skill_is_explained(workspace, path, state, cause):
    workspace.write(path, skill("deploy"))
    workspace.write("pkg/a.py", "")

    report = context_doctor.audit(workspace.root / "pkg")

    (item,) = report.left_out
    assert item.state == state
    assert cause in item.reason
    rules = {"Letter case": ["broken-skill"], "one level deep": ["ignored-file"]}
    assert [s.rule for s in report.suggestions] == rules.get(cause, [])


def test_a_readme_and_a_linked_claude_folder_are_no_loss(workspace):
    workspace.write(PATH, skill("deploy"))
    workspace.write(".agents/skills/README.md", "Our skills.\n")
    workspace.path(".claude").symlink_to(".agents")

    assert context_doctor.audit(workspace.root).left_out == []


def test_a_fifo_does_not_hang_the_audit(workspace):
    workspace.write(PATH, skill("deploy"))
    os.mkfifo(workspace.path(".agents/skills/pipe.md"))

    report = context_doctor.audit(workspace.root)

    assert names(report) == ["deploy"]
    assert [(item.name, item.state) for item in report.left_out] == [("pipe", "not-read")]


def test_a_huge_skill_is_listed_from_its_start_and_marked_as_not_exact(workspace):
    os.truncate(workspace.write(PATH, skill("deploy") + "Text.\n" * 2_000), 2**40)

    report = context_doctor.audit(workspace.root)

    assert (names(report), report.total.exact) == (["deploy"], False)
    assert f"{MAX_BYTES:,}" in report.unknown[0].why


def test_the_largest_bodies_are_priced_apart_from_the_total(workspace):
    for size in (1, 30, 20):
        header = f"---\nname: s{size}\ndescription: Number {size}.\n---\n\n"
        workspace.write(f".dsh/skills/s{size}.md", header + "A step.\n" * size)

    report = context_doctor.audit(workspace.root, skill_bodies=2)

    bodies = report.injected.skills.bodies
    assert [body.name for body in bodies.items] == ["s30", "s20"]
    assert bodies.total_tokens == sum(count_tokens(("A step.\n" * n).strip()) for n in (30, 20))
    assert report.total == context_doctor.audit(workspace.root).total
