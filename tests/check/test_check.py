import shutil

import pytest

from context_doctor import audit
from tests.check.verdicts import ALL_HOSTS, sizes
from tests.rig.repository import OTHER, PARAGRAPH, git, prose, skill

BROKEN = {".agents/skills/cut/SKILL.md": skill("cut", "Use when: cutting video")}


def rules(verdict):
    return [(finding["rule"], finding["path"]) for finding in verdict["findings"]]


def test_an_empty_repository_adds_nothing_on_any_host(repo, check):
    repo.add(ALL_HOSTS)

    verdict = check("--budget", 0)

    assert verdict["passed"]
    assert [request["tokens"] for request in verdict["requests"]] == [0, 0, 0]
    assert verdict["unknown"] == verdict["findings"] == []


def test_a_directorys_name_alone_costs_nothing_on_any_host(repo, check):
    folder = "packages/a-very-long-name"
    repo.add({f"{folder}/main.py": "", "context-doctor.toml": f'[budgets]\n"{folder}" = 0\n'})

    requests = check("--host", "all")["requests"]

    assert [r["tokens"] for r in requests if r["directory"] == folder] == [0, 0, 0]


def test_the_worst_directory_of_a_monorepo_comes_first_with_the_audits_figure(repo, check):
    repo.add({"AGENTS.md": PARAGRAPH, "a/AGENTS.md": OTHER, "b/c/CLAUDE.md": prose(300)})
    repo.add({"b/c/src/main.py": "", ".dsh/skills/deploy/SKILL.md": skill("deploy")})

    found = sizes(check())

    assert list(found) == ["b/c", "a", "."]
    for directory, tokens in found.items():
        total = audit(repo.path(directory)).total
        assert tokens == total.tokens - total.stock_tokens


def test_a_budget_is_met_to_the_token(repo, check):
    repo.add({"AGENTS.md": PARAGRAPH, "a/AGENTS.md": OTHER})
    worst = sizes(check())["a"]

    assert check("--budget", worst)["passed"]
    verdict = check("--budget", worst - 1)
    assert [r["directory"] for r in verdict["requests"] if r["fails"]] == ["a"]


def test_a_root_file_that_is_dropped_only_deep_down_fails_the_check(repo, check):
    repo.add({"AGENTS.md": "Root. " * 6_000, "a/b/AGENTS.md": "Deep. " * 6_000})

    (cut,) = [finding for finding in check()["findings"] if finding["fails"]]

    assert (cut["rule"], cut["path"], cut["directory"]) == ("instructions-cut", "AGENTS.md", "a/b")


def test_fail_on_names_the_mildest_finding_that_fails(repo, check):
    repo.add({"AGENTS.md": "Read [the guide](guide.md) first.\n"})

    assert rules(check()) == [("missing-reference", "AGENTS.md")]
    assert check("--fail-on", "medium")["passed"]
    assert not check("--fail-on", "low")["passed"]


def test_options_win_over_the_settings_file(repo, check):
    repo.add({"AGENTS.md": PARAGRAPH, "context-doctor.toml": 'budget = 1\nfail-on = "low"\n'})

    assert not check()["passed"]
    assert check("--budget", 1000)["passed"]
    assert check()["failOn"] == "low"


def test_a_finding_that_many_directories_and_hosts_share_is_listed_once(repo, check):
    repo.add({"AGENTS.md": "Read [it](gone.md).\n", "a/AGENTS.md": OTHER, **ALL_HOSTS})
    repo.link("CLAUDE.md", "AGENTS.md")
    repo.link("a/CLAUDE.md", "AGENTS.md")

    (finding,) = check()["findings"]

    assert (finding["path"], finding["hosts"]) == ("AGENTS.md", ["dsh", "codex", "claude"])


def test_an_ignore_comment_that_one_directory_needs_is_not_unused(repo, check):
    comment = "<!-- context-doctor: ignore-file instructions-size -->\n"
    repo.add({"AGENTS.md": comment + prose(3300), "a/AGENTS.md": "Word " * 4000})

    assert rules(check()) == []
    repo.path("a/AGENTS.md").unlink()
    assert rules(check()) == [("unused-ignore", "AGENTS.md")]


def test_the_result_is_the_same_on_another_machine(repo, check, tmp_path):
    repo.link("CLAUDE.md", "AGENTS.md")
    repo.commit({"AGENTS.md": f"# Rules\n\n{PARAGRAPH}", "a/AGENTS.md": OTHER, **BROKEN})
    repo.commit({".gitignore": "*.local.md\nnode_modules/\n", **ALL_HOSTS})
    here = check()

    # Another place, git as on Windows, a sparse checkout, and files that are this user's own.
    clone = tmp_path / "a much longer way down" / "clone"
    windows = ["-c", "core.autocrlf=true", "-c", "core.symlinks=false"]
    git(tmp_path, "clone", "-q", "--sparse", *windows, repo.root, clone)
    assert b"\r\n" in (clone / "AGENTS.md").read_bytes()
    assert not (clone / "a").exists()
    for name in ["~/.dsh/AGENTS.md", "~/.claude/CLAUDE.md", "~/.codex/AGENTS.md"]:
        repo.write(name, prose(90))
    repo.write("~/.agents/skills/mine/SKILL.md", skill("mine"))
    repo.write("~/.dsh/cordis.patch.yml", "- broken: [")
    (clone / "node_modules").mkdir()
    for name in ["CLAUDE.local.md", "node_modules/AGENTS.md", "../CLAUDE.md"]:
        (clone / name).write_text(prose(90))

    assert check(path=clone) == here


def test_a_file_that_is_not_yet_added_counts_and_a_deleted_one_does_not(repo, check):
    repo.commit({"old/AGENTS.md": PARAGRAPH})
    shutil.rmtree(repo.path("old"))
    repo.write("new/AGENTS.md", PARAGRAPH)

    assert [directory for directory, tokens in sizes(check()).items() if tokens] == ["new"]


def test_what_lies_outside_the_repository_is_named_and_not_counted(repo, check):
    repo.link("AGENTS.md", repo.write("~/notes.md", prose(90)))
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},.agents/skills")

    verdict = check()

    assert sizes(verdict) == {".": 0}
    assert [gap["what"] for gap in verdict["unknown"]] == [".agents/skills", "AGENTS.md"]
    assert str(repo.home) not in str(verdict)


def test_another_repository_inside_this_one_is_left_to_its_own_check(repo, check):
    repo.write("vendor/lib/AGENTS.md", PARAGRAPH)
    git(repo.path("vendor/lib"), "init", "-q")

    assert sizes(check()) == {".": 0}


def test_a_folder_without_git_is_checked_too(repo, check):
    shutil.rmtree(repo.path(".git"))
    repo.add({"AGENTS.md": PARAGRAPH, "a/AGENTS.md": OTHER, "node_modules/x/AGENTS.md": OTHER})

    assert set(sizes(check())) == {".", "a"}


@pytest.mark.parametrize("command", ["check", "fix"])
@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("budgit = 5\n", "unknown key 'budgit'"),
        ("budget = \n", "not valid TOML"),
        ('budget = "lots"\n', "budget must be"),
        ('hosts = ["dsh", "cursor"]\n', "unknown host 'cursor'"),
    ],
)
def test_broken_settings_give_the_cause_and_never_a_pass(repo, cli, command, settings, cause):
    path = repo.write("context-doctor.toml", settings)

    outcome = cli(command, repo.root)

    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.startswith(f"context-doctor: {path}: {cause}")


def test_a_hosts_broken_config_is_named_where_it_lies(repo, cli):
    repo.commit({".codex/config.toml": "model = [", **ALL_HOSTS})

    now = cli("check", repo.root)
    against_base = cli("check", repo.root, "--base", "main")

    assert (now.status, against_base.status) == (1, 1)
    assert ".codex/config.toml" in now.out
    assert "Codex does not start" in now.out


def test_the_change_that_mends_a_hosts_config_passes_and_is_still_judged(repo, check):
    broken = {".codex/config.toml": "model = [", ".claude/settings.json": "{"}
    repo.commit({"AGENTS.md": PARAGRAPH, **broken, **BROKEN, **ALL_HOSTS})
    repo.add({".codex/config.toml": "", ".claude/settings.json": "{}"})

    mended = check("--base", "main", "--budget", 1)
    repo.write("AGENTS.md", PARAGRAPH + OTHER)

    assert mended["passed"]
    assert {gap["what"] for gap in mended["unknown"]} == {"main:.codex/config.toml"}
    assert not check("--base", "main", "--budget", 1)["passed"]


def test_a_negative_budget_is_refused(repo, cli):
    assert cli("check", repo.root, "--budget", -1).status == 2


def test_a_damaged_repository_is_never_a_pass(repo, cli):
    repo.commit({"AGENTS.md": PARAGRAPH})
    repo.write(".git/index", "not an index, but long enough to have a header and a checksum")

    outcome = cli("check", repo.root)

    assert outcome.status == 2
    assert "git ls-files failed" in outcome.err


def test_without_git_the_message_says_so(repo, cli, monkeypatch):
    monkeypatch.setenv("PATH", str(repo.home))

    outcome = cli("check", repo.root)

    assert outcome.status == 2
    assert "cannot run git" in outcome.err


def snapshot(folder):
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in folder.rglob("*")}


def test_nothing_is_written_and_nothing_that_the_repository_configures_runs(repo, cli, tmp_path):
    repo.commit({"AGENTS.md": f"{PARAGRAPH}\n{PARAGRAPH}", ".gitattributes": "* filter=x diff=x\n"})
    trace = repo.write("~/trace.sh", f"#!/bin/sh\ntouch '{repo.home}/ran'\n")
    trace.chmod(0o755)
    for key in ["core.fsmonitor", "filter.x.clean", "filter.x.smudge", "diff.x.textconv"]:
        repo.git("config", key, trace)
    repo.link(".git/hooks/post-index-change", trace)
    repo.write("AGENTS.md", f"## Tests\n\n{PARAGRAPH}\n" * 2)
    before = snapshot(tmp_path)

    assert cli("check", repo.root, "--base", "HEAD").status == 0
    assert cli("fix", repo.root).out.startswith("diff --git")

    assert snapshot(tmp_path) == before
    repo.git("status")
    assert repo.path("~/ran").exists()  # So the trap was set.
