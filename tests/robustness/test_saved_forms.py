"""Every input as Windows and editors save it."""

import json

import pytest

from tests.conftest import Workspace
from tests.robustness.samples import DSH_CONFIG, FILES, OTHER_CONFIG, furnish

FORMS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines at the end": lambda text: f"{text}\n\n".encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
}
AUDIT = ("--host", "all", "--profile", "headless", "--tools", "git.json", "--format", "json")
CONFIGS = DSH_CONFIG | OTHER_CONFIG


def reports(cli):
    outcome = cli(*AUDIT)
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)["reports"]


def fates(report):
    """The paths that are sent, and those that are left out."""
    injected = report["injected"]
    sent = [*injected["instructions"]["files"], *injected["skills"]["items"]]
    return [{item.get("path") for item in items} for items in (sent, report["leftOut"])]


@pytest.mark.parametrize("form", FORMS)
def test_configs_give_the_same_report_however_they_are_saved(furnished, cli, form):
    clean = reports(cli)
    for name, text in CONFIGS.items():
        if form != "BOM" or not name.endswith("package.json"):  # That stops DSH: a finding.
            furnished.write(name, FORMS[form](text))

    assert reports(cli) == clean


# Claude Code reads its settings in UTF-16 too.
@pytest.mark.parametrize("name", [name for name in CONFIGS if name != ".claude/settings.json"])
def test_a_config_in_utf16_is_refused_with_the_cause(furnished, cli, name):
    path = furnished.write(name, CONFIGS[name].encode("utf-16"))

    outcome = cli(*AUDIT)

    if name.endswith((".claude.json", ".mcp.json", ".codex/config.toml")):  # A finding.
        assert "not UTF-8" in outcome.out
    elif name.startswith("~/.dsh"):
        assert "it is UTF-16" in outcome.out
    else:
        assert outcome.status == 2
        assert f"{path}: not UTF-8" in outcome.err


@pytest.mark.parametrize("form", [*FORMS, "UTF-16"])
def test_a_file_that_was_sent_is_still_sent_or_else_explained(furnished, cli, form):
    clean = reports(cli)
    for name in FILES.keys() - CONFIGS.keys():
        text = FILES[name]
        furnished.write(name, FORMS[form](text) if form in FORMS else text.encode("utf-16"))

    for host, report in reports(cli).items():
        sent, left_out = fates(report)
        named = {finding.get("path") for finding in report["suggestions"]}
        if form == "UTF-16":  # What is sent is garbled, and an import in it is not seen.
            imported = str(furnished.path("docs/style.md"))
            assert fates(clean[host])[0] - {None, imported} <= left_out | named, host
        else:
            assert fates(clean[host])[0] <= sent | (left_out if form == "BOM" else set()), host


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("words", ["--session latest", "guard", "history"])
def test_a_plain_log_reads_the_same_however_it_is_saved(furnished, cli, form, words):
    [log] = furnished.home.glob(".dsh/sessions/*/*/*")
    clean = cli(*words.split(), "--format", "json")

    log.write_bytes(FORMS[form](log.read_text("utf-8")))

    assert clean.status == 0
    assert cli(*words.split(), "--format", "json") == clean


def test_a_log_in_utf16_is_refused_with_the_cause(furnished, cli):
    [log] = furnished.home.glob(".dsh/sessions/*/*/*")
    log.write_bytes(log.read_text("utf-8").encode("utf-16"))

    outcome = cli("guard", "--session", log)

    assert outcome.status == 2
    assert "not a DSH session log" in outcome.err


def test_a_name_in_another_letter_case_is_reported_by_every_host(workspace, cli):
    names = ["agents.md", "claude.md", ".agents/skills/a/skill.md", ".claude/skills/a/Skill.md"]
    agents, claude, skill, claude_skill = (
        str(workspace.write(name, "---\nname: a\ndescription: A.\n---\n")) for name in names
    )

    found = json.loads(cli(workspace.root, "--host", "all", "--format", "json").out)["reports"]

    assert fates(found["dsh"])[1] & fates(found["codex"])[1] >= {agents, skill}
    assert fates(found["claude"])[1] >= {claude, claude_skill}


@pytest.mark.parametrize(
    "words", ["--format json", "--session latest", "guard", "history --format json", "check", "fix"]
)
def test_spaces_and_chinese_in_paths_change_nothing(furnished, cli, monkeypatch, words):
    expected = cli(*words.split())
    folder = furnished.root.with_name("我的 文档 (2)")
    moved = Workspace(folder / "project", folder / "home")
    (moved.root / ".git").mkdir(parents=True)
    furnish(moved)
    monkeypatch.setenv("HOME", str(moved.home))
    monkeypatch.chdir(moved.root)

    outcome = cli(*words.split())

    assert outcome.status == expected.status != 2
    assert outcome.out.replace(f"/{folder.name}", "").split() == expected.out.split()
