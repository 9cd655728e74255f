"""Hosts, tool lists, excluded directories and budgets by directory."""

import json

import pytest

from context_doctor import audit
from tests.check.verdicts import sizes, team
from tests.rig.repository import OTHER, prose

SETTINGS = "context-doctor.toml"


def tool_list(number):
    tools = [
        {"name": f"query_{n}", "description": f"Runs query {n}.", "inputSchema": {"type": "object"}}
        for n in range(number)
    ]
    return json.dumps({"tools": tools})


def hosts(verdict):
    return {request["host"] for request in verdict["requests"]}


def test_the_settings_of_release_0_1_0_still_open_whole(repo, check):
    text = 'hosts = ["dsh", "claude"]\nbudget = 80\nfail-on = "low"\n'
    text += 'disable = ["catalog-size", "missing-reference"]\n'
    repo.add({SETTINGS: text, "AGENTS.md": f"{prose(90)}\nRead [the guide](guide.md).\n"})

    verdict = check()

    assert (hosts(verdict), verdict["budget"], verdict["failOn"]) == ({"dsh", "claude"}, 80, "low")
    assert [request["fails"] for request in verdict["requests"]] == [True, True]
    assert verdict["findings"] == []


def test_host_replaces_the_hosts_of_the_settings(repo, check):
    repo.add(team("claude"))

    assert hosts(check("--host", "codex")) == {"codex"}
    assert hosts(check("--host", "all")) == {"dsh", "codex", "claude"}


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("AGENTS.md", []),
        ("CLAUDE.md", ["claude"]),
        (".claude/settings.json", ["claude"]),
        (".codex/config.toml", ["codex"]),
    ],
)
def test_without_hosts_it_names_the_others_that_the_repository_serves(repo, check, name, others):
    repo.write(name, "")

    assert check()["otherHosts"] == others
    repo.add(team("dsh"))
    assert check()["otherHosts"] == []


@pytest.mark.parametrize("host", ["dsh", "codex", "claude"])
def test_a_tool_list_adds_what_it_adds_to_the_audit(repo, check, host):
    outside = repo.home / "db.json"
    outside.write_text(tool_list(5))
    repo.commit({"mcp/db.json": tool_list(5)})
    plain, priced = (audit(repo.root, host=host, tools=files) for files in ([], [outside]))
    expected = {".": priced.total.tokens - plain.total.tokens}

    assert expected["."] > 0
    assert sizes(check("--host", host, "--tools", outside)) == expected
    assert check("--host", host, "--tools", outside, "--base", "main")["changes"] == []
    repo.write(SETTINGS, 'tools = ["mcp/db.json"]')
    assert (
        sizes(check("--host", host)) == sizes(check("--host", host, "--tools", outside)) == expected
    )


@pytest.mark.parametrize("by_option", [False, True])
def test_a_tool_list_that_grows_past_the_budget_fails(repo, check, by_option):
    repo.commit({"db.json": tool_list(2), SETTINGS: "" if by_option else 'tools = ["db.json"]'})
    words = ["--base", "main", "--budget", 10, *["--tools", repo.path("db.json")] * by_option]
    assert check(*words)["passed"]
    repo.write("db.json", tool_list(9))

    verdict = check(*words)

    ((request,), (change,)) = verdict["requests"], verdict["changes"]
    assert (request["fails"], request["grewAt"]) == (True, {"path": "db.json", "line": 1})
    assert (change["name"], change["tokens"]) == ("db", {"dsh": request["change"]})
    assert check("--staged", *words)["passed"]


def test_a_tool_list_may_be_new_or_have_been_broken(repo, check):
    repo.commit({"old.json": "{", SETTINGS: 'tools = ["old.json"]'})
    repo.add({"old.json": tool_list(1), "new.json": tool_list(1)})
    repo.write(SETTINGS, 'tools = ["old.json", "new.json"]')

    assert [change["action"] for change in check("--base", "main")["changes"]] == ["added"] * 2


def test_a_server_without_a_list_says_how_to_count_it(repo, check):
    repo.write(".codex/config.toml", '[mcp_servers.db]\ncommand = "db"\n')

    (gap,) = check("--host", "codex")["unknown"]

    assert "db.json" in gap["why"]
    assert "--probe" not in gap["why"]


@pytest.mark.parametrize(
    ("pattern", "left"),
    [
        ("tests", {"app/[id]", "app/data"}),
        ("./tests/", {"app/[id]", "app/data"}),
        ("tests\\data", {"app/[id]", "app/data", "tests"}),
        ("**/data", {"app/[id]", "tests"}),
        ("app/[id]", {"app/data", "tests", "tests/data/one"}),
        ("*", set()),
    ],
)
def test_an_excluded_directory_is_not_checked(repo, check, pattern, left):
    repo.add({f"{name}/AGENTS.md": OTHER for name in ("app/[id]", "app/data", "tests")})
    repo.add({"tests/data/one/AGENTS.md": b"\xff", SETTINGS: f"exclude = ['{pattern}']"})

    verdict = check()

    assert sizes(verdict).keys() == {".", *left}
    assert verdict["passed"] == ("tests/data/one" not in left)
    assert verdict["unmatchedPatterns"] == []


def test_the_nearest_budget_applies_even_without_an_instruction_file(repo, check, cli):
    budgets = '"apps/*" = 900\n"apps/web" = 800\n"apps/web/legacy" = 700\ndocs = 1\nweb = 5\n'
    repo.add({SETTINGS: f"budget = 500\n[budgets]\n{budgets}", "docs/a/index.md": ""})
    folders = (".", "apps/api", "apps/web/ui", "apps/web/legacy", "lib")
    repo.add({f"{name}/AGENTS.md": f"About {name}.\n" for name in folders})

    verdict = check()

    assert {r["directory"]: r["budget"] for r in verdict["requests"]} == {
        ".": 500,
        "lib": 500,
        "docs": 1,
        "apps/api": 900,
        "apps/web": 800,
        "apps/web/ui": 800,
        "apps/web/legacy": 700,
    }
    assert [r["directory"] for r in verdict["requests"] if r["fails"]] == ["docs"]
    assert "web in context-doctor.toml matches no directory" in cli("check", repo.root).out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('exclude = "tests"', "exclude must be a list"),
        ('[budgets]\napi = "big"', "budgets must be a table"),
        ("[budgets]\nv1.2 = 5", "quoted directories"),
        ('[budgets]\napi = 5\nhosts = ["dsh"]', "move hosts above [budgets]"),
        ("[budgets]\napi = 5\nbudget = 9", "move budget above [budgets]"),
        ('tools = ["gone.json"]', "gone.json: No such file"),
        ('tools = ["AGENTS.md"]', "AGENTS.md: not valid JSON"),
    ],
)
def test_a_bad_setting_names_the_file_and_the_cause(repo, cli, text, cause):
    repo.add({SETTINGS: text, "AGENTS.md": OTHER})

    outcome = cli("check", repo.root)

    assert outcome.status == 2
    assert cause in outcome.err
    assert str(repo.root) in outcome.err
