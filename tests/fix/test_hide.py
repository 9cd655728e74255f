"""`--hide` takes a skill out of every host's catalog, unless the model is told to use it."""

import pytest

from context_doctor import audit
from tests.fix.conftest import track
from tests.fix.move_hosts import sent
from tests.fix.test_moves import apply
from tests.history.logs import Diary
from tests.rig.repository import skill

SHIP, POLICY = ".agents/skills/ship/SKILL.md", ".agents/skills/ship/agents/openai.yaml"
OTHER = {".agents/skills/lint/SKILL.md": skill("lint", "Checks the style.")}


def test_no_real_host_lists_the_skill_afterwards(repo):
    track(repo, {SHIP: skill("ship", "Ships a parcel."), **OTHER})
    repo.link(".claude/skills", "../.agents/skills")
    repo.git("add", "--all")

    fix = apply(repo, hide="ship")

    assert {saving.host for saving in fix.savings} == {"dsh", "codex", "claude"}
    assert "Ships a parcel.\ndisable-model-invocation: true\n---\n" in repo.read(SHIP)
    for host in ("codex", "claude"):
        text = sent(host, repo.root, repo.home).text
        assert ("- lint:" in text, "- ship:" in text) == (True, False)
    assert audit(repo.root).injected.skills.catalog_count == 1
    assert apply(repo, hide="ship").diff == ""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("interface: {}", "interface: {}\npolicy:\n  allow_implicit_invocation: false\n"),
        (
            "policy:\r\n    products: []\r\n",
            "policy:\r\n    allow_implicit_invocation: false\r\n    products: []\r\n",
        ),
        (
            "policy:\n  allow_implicit_invocation: true # Why.\n",
            "policy:\n  allow_implicit_invocation: false # Why.\n",
        ),
        ("policy: {products: []}\n", "policy: {allow_implicit_invocation: false, products: []}\n"),
    ],
)
def test_an_existing_policy_file_keeps_its_other_lines(repo, old, new):
    track(repo, {SHIP: skill("ship"), POLICY: old})

    fix = apply(repo, hide="ship")

    assert repo.read(POLICY) == new
    assert "codex" in {saving.host for saving in fix.savings}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("api/CLAUDE.md", "To release, use `$ship`.\n"),
        ("agent-docs/release.md", "Use the ship skill.\n"),
        (".agents/skills/tag/SKILL.md", skill("tag", "Run before ship.")),
    ],
)
def test_a_skill_that_other_text_names_is_not_hidden(repo, name, text):
    track(repo, {SHIP: skill("ship"), name: text})

    fix = apply(repo, hide="ship")

    assert fix.diff == ""
    assert f"{name} names this skill" in fix.declined[0].reason


def test_a_target_hides_only_a_skill_that_the_history_shows_unused(repo):
    track(repo, {SHIP: skill("ship"), **OTHER})
    for _ in range(12):
        Diary(repo).catalog("ship", "lint").reply(10).call("skill", name="lint").save()

    fix = apply(repo, target="100%")

    assert [(change.kind, change.path) for change in fix.changes] == [("hide", SHIP)]


@pytest.mark.parametrize("words", [r"Ship\u00e9 a parcel", r"Ship\xE9s", r"Ship\U0001F4E6 it"])
def test_an_escaped_letter_is_not_taken_for_a_secret(repo, words):
    track(repo, {SHIP: skill("ship", f'"{words}"'), **OTHER})

    assert [change.kind for change in apply(repo, hide="ship").changes] == ["hide"]
