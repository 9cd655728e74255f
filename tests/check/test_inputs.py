"""What counts as the repository: its settings too, and nothing that git would not commit."""

import json
import shutil

import pytest

from context_doctor import audit
from tests.check.verdicts import ALL_HOSTS, failing, sizes, team
from tests.rig.repository import OTHER, PARAGRAPH, git, prose, skill


@pytest.mark.parametrize(
    ("host", "name", "text"),
    [
        ("claude", ".claude/settings.json", json.dumps({"disableBundledSkills": True})),
        ("claude", ".claude/settings.json", json.dumps({"env": {"ENABLE_TOOL_SEARCH": "false"}})),
        ("claude", ".claude/settings.json", json.dumps({"model": "claude-sonnet-4-5"})),
        ("codex", ".codex/config.toml", 'model = "gpt-5.2"\n'),
    ],
)
def test_what_a_setting_adds_is_the_repositorys_cost(repo, check, host, name, text):
    repo.write("~/.codex/config.toml", f'[projects."{repo.root}"]\ntrust_level = "trusted"\n')
    repo.commit(team(host))
    before = audit(repo.root, host=host).total.tokens
    repo.write(name, text)
    change = audit(repo.root, host=host).total.tokens - before

    verdict = check("--base", "HEAD", "--budget", 0)

    assert change != 0
    # The audit also counts this machine's paths, whose tokens depend on the model's vocabulary.
    same = pytest.approx(change, abs=50 * ("sonnet" in text))
    assert [(r["tokens"], r["change"]) for r in verdict["requests"]] == [(same, same)]
    assert verdict["passed"] == (change < 0)


@pytest.mark.parametrize("start", [".", "a", "a/b"])
def test_an_archive_gets_the_verdict_of_its_repository(repo, check, tmp_path, start):
    repo.commit({"AGENTS.md": prose(300), "a/b/AGENTS.md": "Deep. " * 6_000, **ALL_HOSTS})
    repo.commit({".agents/skills/ship/SKILL.md": skill("ship")})
    repo.git("archive", "-o", tmp_path / "files.tar", "HEAD")
    shutil.unpack_archive(tmp_path / "files.tar", tmp_path / "files", filter="data")

    assert check(path=tmp_path / "files" / start) == check()


def test_without_git_or_settings_a_subdirectory_is_not_taken_for_the_root(repo, cli):
    shutil.rmtree(repo.path(".git"))
    repo.add({"AGENTS.md": PARAGRAPH, "a/AGENTS.md": OTHER})

    outcome = cli("check", repo.path("a"))

    assert outcome.status == 2
    assert f"there is no .git, and {repo.root} has instructions" in outcome.err


@pytest.mark.parametrize("ignore_file", [".gitignore", ".git/info/exclude", "~/.config/git/ignore"])
def test_ignored_files_change_nothing(repo, check, ignore_file):
    repo.commit({"AGENTS.md": PARAGRAPH, ignore_file: "*.toml\n*.local.md\n"})
    verdict = check()
    repo.add({"context-doctor.toml": "budget = 1\n", "CLAUDE.local.md": prose(300)})

    assert check() == verdict


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_changes_nothing(repo, check, flag):
    repo.commit({"AGENTS.md": PARAGRAPH})
    verdict = check()
    repo.git("update-index", flag, "AGENTS.md")
    repo.write("AGENTS.md", prose(300))

    assert check() == verdict


@pytest.mark.parametrize("autocrlf", ["false", "true", "input"])
def test_line_ends_are_those_that_git_would_store(repo, check, autocrlf):
    attributes = {"a": "text", "b": "-text", "c": "text=auto", "d": "eol=crlf", "e": "diff"}
    folders = [f"{name}/{past}" for name in attributes for past in ("lf", "crlf", "new")]
    text = "- one\n- two \n\n\n" * 20
    for name in attributes:
        repo.add({f"{name}/lf/AGENTS.md": text, f"{name}/crlf/AGENTS.md": text + "\r\n"})
    repo.commit()
    repo.git("config", "core.autocrlf", autocrlf)
    repo.write(".gitattributes", "".join(f"{k}/** {v}\n" for k, v in attributes.items()))
    repo.add({f"{folder}/AGENTS.md": text.replace("\n", "\r\n") for folder in folders})

    found = sizes(check())
    git(repo.root, "add", "--all")

    assert found == sizes(check("--staged"))
    assert found["a/lf"] != found["b/lf"]


UNREADABLE = {
    "a dangling link": lambda repo: repo.link("AGENTS.md", "gone.md"),
    "a link to itself": lambda repo: repo.link("AGENTS.md", "AGENTS.md"),
    "a folder": lambda repo: repo.write("AGENTS.md/notes.txt", OTHER),
}


@pytest.mark.parametrize("make", UNREADABLE.values(), ids=UNREADABLE)
def test_an_unreadable_file_fails_alike_on_every_host(repo, check, make):
    repo.add(ALL_HOSTS)
    make(repo)

    (finding,) = check()["findings"]

    assert (finding["rule"], finding["severity"]) == ("unreadable-instructions", "high")
    assert (finding["path"], finding["hosts"]) == ("AGENTS.md", ["dsh", "codex", "claude"])


@pytest.mark.parametrize("target", ["../elsewhere.md", "shared/AGENTS.md"])
def test_a_link_to_what_cannot_be_seen_is_unknown_on_every_host(repo, check, target):
    repo.add(ALL_HOSTS)
    repo.link("AGENTS.md", target)
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},shared")

    verdict = check()

    assert (failing(verdict), len(verdict["unknown"])) == ([], 1)
