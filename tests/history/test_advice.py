import json
import re

import pytest

from context_doctor.engine import history as engine
from context_doctor.hosts.dsh.tokens import count
from tests.history.logs import Diary

SERVER_ROW = {
    "id": "mcp-git",
    "name": "@deepseek-ai/dsh-mcp-client",
    "config": {"transport": "stdio", "serverName": "git", "command": "x", "env": {"K": "hunter2"}},
}
TOOLS = ("mcp__git__log", "mcp__git__diff", "mine")


def skill(workspace, folder, name, extra=""):
    text = f"---\nname: {name}\ndescription: A skill.\n{extra}---\nBody."
    return workspace.write(f"{folder}/.dsh/skills/{name}/SKILL.md", text)


@pytest.fixture
def work(workspace):
    """Saves sessions that carry a server, a project skill and a user skill, and use none."""
    workspace.write("~/.dsh/cordis.patch.yml", json.dumps([{"insert": [SERVER_ROW]}]))
    skill(workspace, ".", "local")
    skill(workspace, "~", "shared")

    def sessions(number=3, requests=20, skills=("local", "shared"), tools=TOOLS, **header):
        for _ in range(number):
            diary = Diary(workspace, tools=tools, **header).catalog(*skills).say("my secret plan")
            diary.reply(requests).call("mine", note="my secret plan").save()
        return diary

    return sessions


def advised(report):
    return {name for suggestion in report["suggestions"] for name in suggestion["names"]}


def verdicts(report):
    return {item["name"]: item["verdict"] for item in report["items"]}


def test_the_report_leads_with_what_was_never_used(work, history):
    work()

    report = history()

    assert re.match(
        r"These 2 tools and 2 skills were never used in 60 requests; they are \d+% of every",
        report["headline"],
    )
    assert advised(report) == {"git", "local", "shared"}
    assert all("60 requests of 3 sessions" in s["text"] for s in report["suggestions"])


@pytest.mark.parametrize("little", [{"number": 2, "requests": 99}, {"requests": 16}, {"age": 6}])
def test_too_little_evidence_calls_nothing_unused(work, history, little):
    work(**little)

    report = history()

    assert set(verdicts(report).values()) == {"used", "new"}
    assert report["suggestions"] == []
    assert "too early" in report["headline"]


def test_an_unused_skill_that_the_instructions_name_is_not_to_be_hidden(workspace, work, history):
    text = "Before a release, load the `local` skill."
    workspace.write("AGENTS.md", text)
    work()
    diary = Diary(workspace, tools=TOOLS).instructions(text).catalog("local", "shared")
    diary.say("Hello").reply().save()

    report = history()

    assert (verdicts(report)["local"], advised(report)) == ("unused", {"git", "shared"})


def test_subagents_are_not_separate_occasions(work, history):
    work(1)
    work(origin="subagent")

    assert history()["suggestions"] == []


def test_what_was_only_just_added_is_not_unused(work, history, workspace):
    skill(workspace, ".", "fresh")
    work()
    work(age=1, skills=("fresh", "local", "shared"))

    report = history()

    assert (verdicts(report)["fresh"], verdicts(report)["local"]) == ("new", "unused")
    assert "fresh" not in advised(report)
    assert "fresh" in advised(history("--min-days", "0"))
    assert advised(history("--since", "2d")) == advised(report)


def test_what_is_no_longer_sent_is_not_counted_or_advised(work, history):
    work()
    work(1, age=1, tools=("mine",), skills=("local",))

    report = history()

    assert verdicts(report)["shared"] == verdicts(report)["mcp__git__log"] == "gone"
    assert advised(report) == {"local"}


def test_what_is_already_turned_off_is_not_advised(work, history, workspace):
    work()
    skill(workspace, ".", "local", "disable-model-invocation: true\n")
    workspace.write("~/.dsh/cordis.patch.yml", "[]")

    assert advised(history()) == {"shared"}


@pytest.mark.parametrize(
    ("tool", "arguments"), [("mcp__git__log", {}), ("read_mcp_resource", {"server": "git"})]
)
def test_one_use_keeps_a_whole_server(work, history, tool, arguments):
    work().call(tool, **arguments).save()

    report = history()

    assert verdicts(report)["mcp__git__diff"] == "unused"
    assert [(server["name"], server["uses"]) for server in report["servers"]] == [("git", 1)]
    assert "git" not in advised(report)


def test_what_serves_every_project_is_judged_on_every_projects_logs(work, history, workspace):
    work()
    skill(workspace, "~/other", "local")
    other = work(1, 5, cwd=workspace.home / "other")
    before = history()
    other.call("mcp__git__log").call("skill", name="local")
    other.say("/shared", kind="skill-invocation", name="shared").save()

    after = history()

    assert {s["names"][0] for s in before["suggestions"] if "5 requests of your" in s["text"]} == {
        "git",
        "shared",
    }
    assert (after["requests"], verdicts(after)["shared"]) == (60, "unused")
    assert advised(after) == advised(history("--all")) == {"local"}


@pytest.mark.parametrize(("owner", "borrower"), [(".", "~/other"), ("~/other", ".")])
def test_a_skill_that_projects_share_by_a_link_is_judged_on_them_all(
    work, history, workspace, owner, borrower
):
    target = skill(workspace, owner, "linked")
    link = workspace.path(f"{borrower}/.dsh/skills/linked")
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(target.parent)
    work(skills=["linked"])
    before = history()

    work(1, skills=["linked"], cwd=workspace.home / "other").call("skill", name="linked").save()

    assert "linked" in advised(before)
    assert "linked" not in advised(history()) | advised(history("--all"))


def test_a_use_in_a_worktree_that_is_gone_keeps_a_skill(work, history, workspace):
    work()
    work(1, cwd=workspace.home / "removed").call("skill", name="local").save()

    assert advised(history()) == {"git", "shared"}


@pytest.mark.parametrize(("age", "advice"), [(3, {"shared"}), (8, {"git", "local", "shared"})])
def test_a_short_span_does_not_turn_off_what_was_used_this_week(work, history, age, advice):
    work()
    work(1, age=age).call("mcp__git__log").call("skill", name="local").save()
    work(age=1)

    assert advised(history("--since", "2d")) == advice


def test_the_first_day_already_says_what_went_unused_and_how_to_get_advice(work, cli, workspace):
    work(age=0.01)

    words = " ".join(cli("history", workspace.root).out.split())

    assert re.match(
        r"So far, 2 tools and 2 skills have had no use in 60 requests; they are \d+% of every "
        r"request's resident context \(\d+ of \d+ tokens on average\)",
        words,
    )
    assert "at least 7 days ago; --min-days 0 skips the wait." in words


def test_savings_in_different_projects_are_not_added_up(work, cli, workspace):
    skill(workspace, "~/other", "local")
    work()
    work(cwd=workspace.home / "other")

    one, every = (cli("history", workspace.root, *words).out for words in ([], ["--all"]))

    assert re.search(r"Skills to hide: 2 settings, \d+ tokens a request\n", one)
    assert "Skills to hide: 3 settings\n" in every
    assert "~/other/.dsh: local" in every


def test_the_engine_stops_advising_what_has_been_turned_off(work, workspace):
    def ask():
        answer = engine.run(engine.Params(str(workspace.root)))
        return {suggestion.names[0] for suggestion in answer.history.suggestions}

    work()
    before = ask()
    skill(workspace, ".", "local", "disable-model-invocation: true\n")

    assert before - ask() == {"local"}


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("view", ["text", "markdown", "json"])
def test_no_view_holds_conversation_text_or_a_credential(work, cli, workspace, view, lang):
    work().call("my secret plan").call("skill", name="my secret plan").save()

    out = cli("history", workspace.root, "--format", view, "--lang", lang).out

    assert "disable-model-invocation: true" in out
    assert ("从未用过" in out) == (lang == "zh")
    assert "secret" not in out
    assert "hunter2" not in out


def test_a_name_stays_text_in_a_terminal_and_in_markdown(workspace, cli):
    Diary(workspace, tools=("a\x1b[2J|<b>",)).add("x\x1b[2J").reply().save()

    text = cli("history", workspace.root).out
    markdown = cli("history", workspace.root, "--format", "markdown").out

    assert "\x1b" not in text + markdown
    assert r"\|\<b\>" in markdown


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_engine_gives_the_same_facts_and_a_short_text(work, history, workspace, lang):
    names = [f"a-rather-long-skill-name-{n}-{'x7' * 30}" for n in range(9)]
    for name in names:
        skill(workspace, ".", name)
    work(skills=names)

    answer = engine.run(engine.Params(str(workspace.root), lang=lang))

    assert answer.history.headline == history("--lang", lang)["headline"]
    assert answer.history.headline in answer.text
    assert count(answer.text) <= 150


def test_without_logs_the_report_says_so(workspace, cli):
    outcome = cli("history", workspace.root)

    assert outcome.status == 0
    assert outcome.out.startswith("No requests were found")


@pytest.mark.parametrize(
    "words",
    [
        ["--since", "yesterday"],
        ["--since", f"{10**30}d"],
        ["--prices", "nan", "1"],
        ["--min-days", "-1"],
        ["no-such-folder"],
    ],
)
def test_a_bad_argument_is_a_usage_error(cli, words):
    outcome = cli("history", *words)

    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err
