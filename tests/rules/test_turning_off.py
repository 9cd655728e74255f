import re

import pytest

from context_doctor.core.errors import InputError
from context_doctor.core.model import LeftOut, Phrase, Server, Tools
from context_doctor.core.rulebook import TITLES
from context_doctor.core.settings import Settings, load_settings
from context_doctor.core.tree import Disk
from context_doctor.rules import findings
from tests.rig.installed import REPOSITORY
from tests.rules.contexts import context, file, find, skill, spots, tool

RULE = "Run the whole test suite and the linter before you open a pull request."
IGNORE = "<!-- context-doctor: ignore duplicate-paragraph -->"


def below_a_copy(text):
    return find(file("AGENTS.md", RULE), file("app/AGENTS.md", text))


def settings_from(workspace, content):
    workspace.write("context-doctor.toml", content)
    return load_settings(Disk(), str(workspace.root))


@pytest.mark.parametrize(
    "text",
    [
        f"{IGNORE}\n{RULE}\n",
        f"{IGNORE}\r\n\r\n{RULE}\r\n",
        f"- First.\n- {RULE} {IGNORE}\n",
        f"<!--context-doctor: ignore duplicate-paragraph-->\n{RULE}\n",
        f"<!-- context-doctor: ignore duplicate-paragraph: read alone, too -->\n{RULE}\n",
        f"{RULE}\n\n# End\n\n<!-- context-doctor: ignore-file duplicate-paragraph -->\n",
    ],
)
def test_a_comment_at_the_spot_turns_a_finding_off(text):
    assert below_a_copy(text) == []


def test_a_comment_covers_one_block_and_the_rules_that_it_names():
    assert sorted(spots(below_a_copy(f"{IGNORE}\n{RULE}\u200b\n\n{RULE}\n"))) == [
        ("duplicate-paragraph", 4),
        ("edited-copy", 2),
        ("invisible-character", 2),
        ("unused-ignore", 1),
    ]


def test_a_comment_that_matches_nothing_or_names_no_rule_is_reported():
    stale, unknown = find(
        file("AGENTS.md", f"{RULE}\n\n<!-- context-doctor: ignore secret, typo -->")
    )

    assert spots([stale, unknown]) == [("unused-ignore", 3)] * 2
    assert "finds nothing" in stale.text.en
    assert '"typo" is not a rule' in unknown.text.en


def test_a_comment_shown_as_code_is_not_obeyed():
    assert spots(below_a_copy(f"Write `{IGNORE}`.\n\n```\n{IGNORE}\n```\n{RULE}\n")) == [
        ("duplicate-paragraph", 6)
    ]


def test_a_comment_in_a_skill_covers_the_skill(workspace):
    body = "Steps.\n<!-- context-doctor: ignore clipped-description, broken-skill -->\n"
    path = str(workspace.write("skills/a/SKILL.md", f"---\nname: a\ndescription: b\n---\n{body}"))
    clipped = skill("a", RULE, sent="Run...", body=body, root=workspace.root)
    broken = LeftOut("skill", path, "a", "invalid", Phrase("Bad.", "有误。"), 3)

    [unused] = find(skills=[clipped])

    assert (unused.rule, unused.subject, unused.line) == ("unused-ignore", "broken-skill", 6)
    assert find(left_out=(broken,)) == []


def test_a_comment_in_a_host_config_covers_the_next_line(workspace):
    path = str(workspace.write("mcp.yaml", "# context-doctor: ignore server-size\n- a\n- b\n"))
    servers = Server("a", None, 0, path, 2), Server("b", None, 0, path, 3)
    tools = Tools(tuple(tool(name, name, tokens=5_000) for name in "ab"), servers)

    assert spots(find(tools=tools)) == [("server-size", 3)]


def test_the_config_file_turns_a_rule_off_and_its_comments_do_not_go_stale(workspace):
    settings = settings_from(workspace, 'disable = ["duplicate-paragraph"]')
    repeats = context(file("AGENTS.md", f"{RULE}\n\n{RULE}\n\n{IGNORE}\n{RULE}\n"))

    assert findings.find(repeats, Disk(), settings) == []


def test_settings_are_read_as_people_save_them(workspace):
    content = '\ufeffhosts = ["dsh", "codex"]\r\n\r\nbudget = 6_000\r\nfail-on = "low"\r\n'

    assert load_settings(Disk(), str(workspace.root)) == Settings()
    assert settings_from(workspace, content) == Settings(("dsh", "codex"), 6_000, "low")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("fail_on = 'low'", "unknown key 'fail_on'"),
        ("[check]\nbudget = 1", "unknown key 'check'"),
        ("disable = ['secrets']", "unknown rule 'secrets'"),
        ("fail-on = 'hunter2'", "fail-on must be"),
        ("budget = -1", "budget must be"),
        ("hosts = []", "hosts must be"),
        ("budget = ", "not valid TOML"),
        ("hosts = " + "[" * 5_000, "nested too deeply"),
        ("budget = 1".encode("utf-16"), "not UTF-8"),
        ("#" * 70_000, "over the limit"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_broken_config_is_one_line_with_the_file_and_the_cause(workspace, content, cause):
    with pytest.raises(InputError, match=rf"context-doctor\.toml: .*{cause}") as error:
        settings_from(workspace, content)

    assert "\n" not in str(error.value)
    assert "hunter2" not in str(error.value)


def test_a_config_that_is_a_broken_link_is_an_error_and_not_the_defaults(workspace):
    workspace.path("context-doctor.toml").symlink_to("gone.toml")

    with pytest.raises(InputError, match=r"context-doctor\.toml"):
        load_settings(Disk(), str(workspace.root))


def test_the_docs_describe_every_rule_and_no_other():
    page = (REPOSITORY / "docs" / "rules.md").read_text(encoding="utf-8")
    section = page.split("\n## ")[1]

    assert re.findall(r"(?m)^\| `([a-z-]+)` \|", section) == list(TITLES)
