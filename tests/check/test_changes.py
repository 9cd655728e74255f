"""What a reviewer is told about a change."""

import textwrap

import pytest

from tests.check.verdicts import ALL_HOSTS, numbered, team
from tests.rig.repository import OTHER, skill

RULE = "- Never push to the main branch directly.\n"
INTRO = "# Shop\n\nA web shop, written in Go.\n\n"
RULES = f"## Rules\n\n- {OTHER}{RULE}\n"
STEPS = "The service goes to the staging cluster first, and to production a day later.\n"
DEPLOY = f"## Deployment\n\n{STEPS}\n"
WHOLE = INTRO + RULES + DEPLOY
LINK = "Before you deploy, read docs/deploy.md.\n"


def sections(verdict):
    found = (change for change in verdict["changes"] if change["kind"] == "section")
    return {(change["name"], change["action"], change["movedTo"]) for change in found}


def gone(verdict):
    return [(item["name"], item["why"], item["hosts"]) for item in verdict["gone"]]


def test_the_comment_names_a_move_a_rule_that_one_host_loses_and_a_raised_budget(repo, cli):
    settings = 'hosts = ["codex", "claude"]\nbudget = {}\n'
    repo.commit({"AGENTS.md": WHOLE, "CLAUDE.md": WHOLE, "context-doctor.toml": settings.format(9)})
    repo.add({"context-doctor.toml": settings.format(9000), "docs/deploy.md": DEPLOY})
    repo.write("AGENTS.md", INTRO + RULES + LINK)
    repo.write("CLAUDE.md", INTRO + RULES.replace(RULE, "") + LINK)

    page = cli("check", repo.root, "--base", "main", "--format", "markdown").out

    assert "| § Deployment | moved to docs/deploy.md |" in page
    assert f'Claude Code no longer gets 1 line (deleted): "{RULE.strip()}"' in page
    assert "Codex no longer" not in page
    assert "raised from 9 to 9,000 tokens. 1 directory is over the old one." in page


EDITS = {
    "reordered": (INTRO + DEPLOY + RULES, {("Rules", "moved", "AGENTS.md")}, []),
    "retitled": (WHOLE.replace("Deployment", "Release"), {("Release", "renamed", None)}, []),
    "rewrapped": (WHOLE.replace(", and to", ",\nand to"), {("Deployment", "edited", None)}, []),
    "reworded": (WHOLE.replace("a day", "one week"), {("Deployment", "edited", None)}, []),
    "ban reworded": (WHOLE.replace("Never", "Do not"), {("Rules", "edited", None)}, []),
    "deleted": (INTRO + RULES, {("Deployment", "removed", None)}, ["Deployment"]),
    "added": (f"{WHOLE}## Style\n\nUse tabs.\n", {("Style", "added", None)}, []),
}


@pytest.mark.parametrize("edit", EDITS)
def test_each_kind_of_edit_is_named_and_only_a_loss_is_gone(repo, check, edit):
    text, expected, lost = EDITS[edit]
    repo.commit({"AGENTS.md": WHOLE})
    repo.write("AGENTS.md", text)

    verdict = check("--base", "main")

    assert sections(verdict) == expected
    assert gone(verdict) == [(name, "deleted", ["dsh"]) for name in lost]
    assert verdict["passed"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (RULE, RULE.replace("Never p", "P")),
        (RULE, RULE.replace("Never", "Always")),
        ("You must sign each commit.\n", "You must not sign each commit.\n"),
        ("禁止直接推送到主分支。\n", "必须直接推送到主分支。\n"),
    ],
)
def test_a_weakened_or_reversed_rule_is_quoted_before_and_after(repo, cli, old, new):
    repo.commit({"AGENTS.md": INTRO + old})
    repo.write("AGENTS.md", INTRO + new)

    page = cli("check", repo.root, "--base", "main", "--format", "markdown").out

    assert f'(weakened or reversed): "{old.strip()}" It now reads: "{new.strip()}"' in page


@pytest.mark.parametrize(
    ("files", "alert"),
    [
        ({"AGENTS.md": WHOLE + LINK}, None),
        ({"AGENTS.md": INTRO + RULES}, "takes away text"),
        (
            {"AGENTS.md": INTRO + DEPLOY, "context-doctor.toml": ""},
            "loosens the check and takes away a rule",
        ),
    ],
)
def test_a_harmful_change_that_passes_says_so_at_the_top(repo, cli, files, alert):
    repo.commit({"AGENTS.md": WHOLE, "context-doctor.toml": "budget = 900"})
    repo.add(files)

    outcome = cli("check", repo.root, "--base", "main")

    title, line, *_ = outcome.out.splitlines()
    assert outcome.status == 0
    assert title == "Context check passed" + (", but needs a review" if alert else "")
    assert line.startswith(f"This change {alert}." if alert else "Checked")


def test_a_file_that_moves_whole_is_one_row_and_does_not_hide_other_losses(repo, cli, check):
    many = "".join(f"## Part {n}\n\n{numbered(f'p{n}', 1)}\n" for n in range(12))
    repo.commit({"AGENTS.md": WHOLE, "api/AGENTS.md": many})
    repo.git("mv", "api/AGENTS.md", "api/NOTES.md")
    repo.write("AGENTS.md", INTRO)

    changes = check("--base", "main")["changes"]
    page = cli("check", repo.root, "--base", "main", "--format", "markdown").out

    assert [c["movedTo"] for c in changes if c["path"] == "api/AGENTS.md"] == ["api/NOTES.md"]
    assert RULE.strip() in page
    assert STEPS.strip() in page


@pytest.mark.parametrize("change", [8, -8], ids=["less room", "more room"])
def test_a_line_that_the_host_cuts_in_a_word_is_not_called_deleted(repo, check, change):
    long_words = "".join(f"{'w' * 90}{n} ends.\n" for n in range(340))
    repo.commit({"AGENTS.md": "Hello.\n" + numbered("root", 9), "a/AGENTS.md": long_words})
    repo.write("AGENTS.md", "Hello.\n" + numbered("root", 9 + change))

    verdict = check("--base", "main", "--host", "codex")

    causes = {item["why"] for item in verdict["gone"] if item["path"] == "a/AGENTS.md"}
    assert causes == ({"unsent"} if change > 0 else set())


MOVES = {
    "a linked file": ("docs/deploy.md", "", LINK, []),
    "a file that nothing names": ("docs/deploy.md", "", "", ["dsh", "codex"]),
    "a subdirectory": ("ops/AGENTS.md", "", "", []),
    "a skill": (".agents/skills/deploy/SKILL.md", skill("deploy"), "", []),
    "a file of one host": ("CLAUDE.md", "", "See CLAUDE.md.\n", ["codex"]),
}


@pytest.mark.parametrize("where", MOVES)
@pytest.mark.parametrize("committed", [False, True])
def test_a_moved_section_is_gone_for_a_host_that_cannot_get_to_it(repo, check, where, committed):
    path, head, pointer, losers = MOVES[where]
    repo.commit({"AGENTS.md": WHOLE, **team("dsh", "codex")})
    repo.add({"AGENTS.md": INTRO + RULES + pointer, path: head + textwrap.fill(STEPS, 30)})
    if committed:
        repo.commit()

    verdict = check("--base", "HEAD~" if committed else "HEAD")

    assert ("Deployment", "moved", path) in sections(verdict)
    assert gone(verdict) == ([("Deployment", "moved", losers)] if losers else [])


def test_text_that_a_host_now_cuts_is_gone_in_that_directory(repo, check):
    repo.commit({"AGENTS.md": "Hello.\n", "a/AGENTS.md": numbered("a", 320) + RULES, **ALL_HOSTS})
    repo.write("AGENTS.md", numbered("root", 8))

    verdict = check("--base", "main")

    (item,) = (item for item in verdict["gone"] if item["name"] == "Rules")
    assert (item["why"], item["hosts"], item["directory"]) == ("unsent", ["codex"], "a")
    cut = [(c["path"], list(c["tokens"])) for c in verdict["changes"] if c["action"] == "cut"]
    assert cut == [("a/AGENTS.md", ["codex"])]


def test_the_causes_of_each_figure_add_up_and_name_its_files_and_skills(repo, check):
    skills = {f".agents/skills/{name}/SKILL.md": skill(name, f"Does {name}.") for name in "abc"}
    repo.commit({"AGENTS.md": WHOLE, "api/AGENTS.md": OTHER, **skills})
    repo.git("rm", "-r", ".agents/skills/a")
    repo.add(
        {".agents/skills/b/SKILL.md": skill("b"), ".agents/skills/d/SKILL.md": skill("d", "X.")}
    )
    repo.add({"AGENTS.md": WHOLE + LINK, "api/AGENTS.md": OTHER + STEPS})

    verdict = check("--base", "main")

    causes = {r["directory"]: r["causes"] for r in verdict["requests"]}
    assert {c["path"] or c["kind"] for c in causes["api"]} == {
        "AGENTS.md",
        "api/AGENTS.md",
        "skills",
    }
    assert {c["path"] or c["kind"] for c in causes["."]} == {"AGENTS.md", "skills"}
    assert all(sum(c["tokens"] for c in r["causes"]) == r["change"] for r in verdict["requests"])
    listed = [c for c in verdict["changes"] if c["kind"] != "section"]
    assert [(c["name"] or c["path"], c["action"], c["directories"]) for c in listed] == [
        ("AGENTS.md", "edited", 2),
        ("api/AGENTS.md", "edited", 1),
        ("a", "removed", 2),
        ("b", "edited", 2),
        ("d", "added", 2),
    ]
    assert gone(verdict) == [("a", "deleted", ["dsh"])]


def test_a_renamed_folder_loses_nothing(repo, check):
    repo.commit({"AGENTS.md": OTHER, "api/AGENTS.md": WHOLE})
    repo.git("mv", "api", "service")

    verdict = check("--base", "main")

    assert [(c["action"], c["oldName"]) for c in verdict["changes"]] == [
        ("renamed", "api/AGENTS.md")
    ]
    assert verdict["gone"] == []


@pytest.mark.parametrize("form", ["markdown", "json"])
def test_a_removed_secret_is_not_quoted(repo, cli, form):
    body = "MIIEowIBAAKCAQEAx7Kq2LmN9pR4sT6vW8yZ1bC3dF5gH0jKa2B4mQ7rT1vX3zA5"
    key = "\n".join(["-----BEGIN RSA " + "PRIVATE KEY-----", body, "-----END RSA PRIVATE KEY-----"])
    repo.commit({"AGENTS.md": f"{INTRO}## Access\n\n{key}\n"})
    repo.write("AGENTS.md", f"{INTRO}## Access\n\n{key.replace(body, '')}\n")

    out = cli("check", repo.root, "--base", "main", "--format", form).out

    assert "deleted" in out
    assert body[20:40] not in out


LOOSENED = {
    "budget removed": ("budget = 10", "", "The budget of 10 tokens is removed."),
    "own budget": ("budget = 10", "budget = 10\nbudgets.api = 500", "for api is raised from 10 to"),
    "own budget removed": (
        "budget = 99\nbudgets.api = 9",
        "budget = 99",
        "for api is raised from 9",
    ),
    "fail-on": ('fail-on = "low"', "", "fail-on goes from low to high."),
    "rule": ("", 'disable = ["secret"]', "The rule secret is turned off."),
    "host": ('hosts = ["dsh", "codex"]', "", "Codex is taken out of hosts."),
    "exclude": ("", 'exclude = ["api"]', "api is excluded."),
    "tools": ('tools = ["db.json"]', "", "The tool list db.json is no longer counted."),
}


@pytest.mark.parametrize("how", LOOSENED)
def test_a_looser_setting_is_named_and_a_stricter_one_is_not(repo, cli, check, how):
    strict, loose, sentence = LOOSENED[how]
    repo.commit({"context-doctor.toml": strict, "api/AGENTS.md": OTHER, "db.json": '{"tools":[]}'})
    repo.write("context-doctor.toml", loose)

    assert sentence in cli("check", repo.root, "--base", "main").out
    assert "此改动放宽了检查" in cli("check", repo.root, "--base", "main", "--lang", "zh").out
    repo.commit()
    repo.write("context-doctor.toml", strict)
    assert check("--base", "main")["loosened"] == []


def test_a_new_ignore_comment_is_named_and_an_old_one_is_not(repo, check):
    comment = "<!-- context-doctor: ignore {} -->\n"
    repo.commit({"AGENTS.md": comment.format("edited-copy") + OTHER})
    repo.write("AGENTS.md", f"{comment.format('secret')}{RULE}\n{repo.read('AGENTS.md')}")

    (item,) = check("--base", "main")["loosened"]

    assert (item["kind"], item["name"], item["path"], item["line"]) == (
        "ignore",
        "secret",
        "AGENTS.md",
        1,
    )


def test_a_change_may_repair_the_settings_file(repo, check):
    repo.commit({"context-doctor.toml": "budget = "})
    repo.write("context-doctor.toml", "budget = 5")

    assert check("--base", "main")["loosened"] == []


def test_a_move_may_rewrite_relative_links(repo, check):
    links = "## Next\n\n- [api/README.md]({0}api/README.md)\n- [Guide]({0}a.md)\n"
    repo.commit({"AGENTS.md": INTRO + links.format("")})
    repo.add({"AGENTS.md": INTRO + LINK, "docs/deploy.md": links.format("../../")})

    verdict = check("--base", "main")

    assert ("Next", "moved", "docs/deploy.md") in sections(verdict)
    assert verdict["gone"] == []


@pytest.mark.parametrize(("left", "passes"), [(LINK, True), (LINK + RULE, False)])
def test_a_link_may_replace_text_that_was_already_cut(repo, check, left, passes):
    repo.commit({"AGENTS.md": numbered("root", 340) + DEPLOY, **team("codex")})
    repo.add({"AGENTS.md": numbered("root", 340) + left, "docs/deploy.md": DEPLOY})

    assert check("--base", "main")["passed"] == passes


def test_a_file_that_only_gets_more_room_is_not_called_edited(repo, check):
    repo.commit({"AGENTS.md": numbered("root", 9), "a/AGENTS.md": numbered("a", 320) + RULES})
    repo.write("AGENTS.md", "Hello.\n")

    changes = check("--base", "main", "--host", "codex")["changes"]

    assert [c["action"] for c in changes if c["path"] == "a/AGENTS.md"] == ["sent"]
