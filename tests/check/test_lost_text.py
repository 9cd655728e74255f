"""Text that is still in the repository fails the check when a change hides it from a host."""

import textwrap

import pytest

from tests.check.verdicts import ALL_HOSTS, failing, numbered, team
from tests.rig.repository import OTHER, PARAGRAPH, skill

LONG = numbered("Root", 400)  # Codex sends 32,768 bytes: 327 of these lines, and part of the next.
RULE = "Never deploy on a Friday.\n"
CUT, LOST = "instructions-cut", "instructions-lost"
BOTH = {"AGENTS.md": f"{PARAGRAPH}\n{OTHER}"}
APART = {**team("codex", "claude"), **BOTH, "CLAUDE.md": f"# Claude\n\n{PARAGRAPH}\n{OTHER}"}
CODEX = {**team("codex"), "AGENTS.md": LONG}
CHINESE = "".join(f"第{n}条规则：提交之前运行全部测试。" for n in range(900))

# The base, the change (None deletes a file), and the rule and file that fail.
LOSSES = {
    "appended past the cut": (CODEX, {"AGENTS.md": LONG + RULE}, CUT, "AGENTS.md"),
    "pushed past the cut": (CODEX, {"AGENTS.md": RULE + LONG}, CUT, "AGENTS.md"),
    "appended while the file shrinks": (CODEX, {"AGENTS.md": LONG[500:] + RULE}, CUT, "AGENTS.md"),
    "a lower limit": (
        CODEX,
        {".codex/config.toml": "project_doc_max_bytes = 20000\n"},
        CUT,
        "AGENTS.md",
    ),
    "appended to one long Chinese line": (
        {**CODEX, "AGENTS.md": CHINESE},
        {"AGENTS.md": CHINESE + "周五不要发布。"},
        CUT,
        "AGENTS.md",
    ),
    "appended to a file that Codex drops": (
        {**CODEX, "a/AGENTS.md": OTHER},
        {"a/AGENTS.md": OTHER + RULE},
        CUT,
        "a/AGENTS.md",
    ),
    "appended to a file that DSH drops": (
        {"AGENTS.md": LONG, "a/AGENTS.md": numbered("Deep", 400)},
        {"AGENTS.md": LONG + RULE},
        CUT,
        "AGENTS.md",
    ),
    "shadowed on Codex": (
        {**team("codex"), **BOTH},
        {"AGENTS.override.md": RULE},
        LOST,
        "AGENTS.md",
    ),
    "shadowed on Claude Code": ({**ALL_HOSTS, **BOTH}, {"CLAUDE.md": RULE}, LOST, "AGENTS.md"),
    "appended to a file that no host reads": (
        {**team("codex"), **BOTH, "AGENTS.override.md": OTHER},
        {"AGENTS.md": BOTH["AGENTS.md"] + RULE},
        LOST,
        "AGENTS.md",
    ),
    "excluded by a setting": (
        {**team("claude"), "CLAUDE.md": PARAGRAPH},
        {
            ".claude/settings.json": '{"claudeMdExcludes": ["**/CLAUDE.md"]}',
            "CLAUDE.md": PARAGRAPH + RULE,
        },
        LOST,
        "CLAUDE.md",
    ),
    "given a name that is not read": (
        BOTH,
        {"AGENTS.md": None, "Agents.md": BOTH["AGENTS.md"]},
        LOST,
        "Agents.md",
    ),
    "deleted for one host": (APART, {"AGENTS.md": PARAGRAPH}, LOST, "CLAUDE.md"),
    "moved to one host's file in a subdirectory": (
        APART,
        {"AGENTS.md": PARAGRAPH, "CLAUDE.md": PARAGRAPH, "a/CLAUDE.md": OTHER},
        LOST,
        "a/CLAUDE.md",
    ),
    "moved to an import": (
        {**ALL_HOSTS, **BOTH},
        {"AGENTS.md": f"{PARAGRAPH}\n@docs/api.md\n", "docs/api.md": OTHER},
        LOST,
        "docs/api.md",
    ),
    "a skill moved to one host's folder": (
        {**team("dsh", "codex"), ".agents/skills/ship/SKILL.md": skill("ship")},
        {".agents/skills/ship/SKILL.md": None, ".dsh/skills/ship/SKILL.md": skill("ship")},
        LOST,
        ".dsh/skills/ship/SKILL.md",
    ),
}
WORDY = LONG + " ".join(f"word{n}" for n in range(200)) + "\n"
HARMLESS = {
    "a cut file shortened at its start": (CODEX, {"AGENTS.md": LONG[1050:]}),
    "a cut file shortened at its end": (CODEX, {"AGENTS.md": LONG[:-1000]}),
    "a line replaced before the cut": (CODEX, {"AGENTS.md": RULE + LONG[100:]}),
    "rewrapped past the cut": (
        {**CODEX, "AGENTS.md": WORDY},
        {"AGENTS.md": LONG + textwrap.fill(WORDY[len(LONG) :], 60)},
    ),
    "deleted for every host": (APART, {"AGENTS.md": PARAGRAPH, "CLAUDE.md": PARAGRAPH}),
    "added for one host": (APART, {"AGENTS.md": BOTH["AGENTS.md"] + RULE}),
    "a copy replaced by an import": (APART, {"CLAUDE.md": "@AGENTS.md\n"}),
    "a CLAUDE.md that imports": ({**ALL_HOSTS, **BOTH}, {"CLAUDE.md": f"@AGENTS.md\n\n{RULE}"}),
    "moved to a subdirectory": (
        {**ALL_HOSTS, **BOTH},
        {"AGENTS.md": PARAGRAPH, "a/AGENTS.md": OTHER},
    ),
    "moved to a linked file": (
        {**ALL_HOSTS, **BOTH},
        {"AGENTS.md": f"{PARAGRAPH}\nRead [this](api.md) for API work.\n", "api.md": OTHER},
    ),
    "loaded on demand": (
        {**team("claude"), ".claude/rules/api.md": OTHER, "api/x.py": ""},
        {".claude/rules/api.md": f'---\npaths: ["api/**"]\n---\n{OTHER}'},
    ),
    "meant for one host": (
        APART,
        {
            "AGENTS.md": PARAGRAPH,
            "CLAUDE.md": f"{PARAGRAPH}\n<!-- context-doctor: ignore {LOST} -->\n{OTHER}",
        },
    ),
    "the rule is turned off": (
        APART,
        {
            "AGENTS.md": PARAGRAPH,
            "context-doctor.toml": APART["context-doctor.toml"] + f'disable = ["{LOST}"]\n',
        },
    ),
}


def apply(repo, base, change):
    repo.commit(base)
    for name, text in change.items():
        if text is None:
            repo.git("rm", "-q", name)
        else:
            repo.write(name, text)


@pytest.mark.parametrize(("base", "change", "rule", "path"), LOSSES.values(), ids=LOSSES)
def test_newly_lost_text_fails_once(repo, check, base, change, rule, path):
    apply(repo, base, change)

    assert {found[:2] for found in failing(check("--base", "HEAD"))} == {(rule, path)}
    repo.commit()
    assert check("--base", "HEAD")["passed"]


@pytest.mark.parametrize(("base", "change"), HARMLESS.values(), ids=HARMLESS)
def test_a_change_that_hides_nothing_passes(repo, check, base, change):
    apply(repo, base, change)

    assert failing(check("--base", "HEAD")) == []


def test_the_message_names_the_line_and_the_hosts(repo, check):
    apply(repo, APART, {"AGENTS.md": PARAGRAPH})
    (kept,) = [found for found in check("--base", "HEAD")["findings"] if found["fails"]]
    apply(repo, CODEX, {"AGENTS.md": LONG + RULE})
    (cut,) = [found for found in check("--base", "HEAD")["findings"] if found["fails"]]

    assert (kept["line"], kept["hosts"]) == (5, ["codex"])
    assert "Codex does not get 1 line here. Claude Code still does." in kept["text"]
    assert cut["text"].startswith("This change loses 1 more line, from line 401.")
