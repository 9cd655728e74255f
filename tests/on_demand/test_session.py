"""One long session of the real host, with a real MCP server and no engine."""

import json
from itertools import pairwise
from types import SimpleNamespace

import pytest

from tests.on_demand.rig import (
    EVERYDAY,
    Project,
    call,
    corpus_servers,
    index,
    load,
    schemas,
    server_row,
)
from tests.plugin.site import wait_until
from tests.rig.driver import agent
from tests.rig.dsh_oracle import system_prompt
from tests.rig.encoder import render_prompt
from tests.rig.installed import filesystem_server
from tests.rig.plugin import tool_results
from tests.rig.provider import Reply, recorder

SETTING = [
    "mcp__*", "*_goal", "job_*", "subagent*", "*_agent*", "send_message", "exit_plan_mode",
    "workflow", "ralph", "todo_write", "web_*", "read_image", "working_directory", "*_mcp_*",
    "context_audit", "write",
]  # fmt: skip
KEPT = EVERYDAY - {"write"}
STATEFUL = {"get_goal", "job_list", "list_agents"}


class Session:
    """Runs scripted turns, and keeps the requests of each under a name."""

    def __init__(self, mock):
        self.mock, self.turns, self.host = mock, {}, None

    def turn(self, name, *replies, command=None):
        start, script = len(self.mock.requests), iter(replies)
        self.mock.replies = lambda _: next(script, Reply())
        state = self.host.command(command) if command else self.host.say("Go on.")
        self.id = state["params"]["sessionId"]
        self.turns[name] = self.mock.requests[start:]

    def delegate(self, tool, *replies):
        """Keeps the subagent's requests alone. On 0.2.1 it runs beside its parent."""
        task, own, script = f"Your task, by {tool}.", [], iter(replies)
        parent = iter([call(tool, description="Help", prompt=task)])

        def reply(body):
            if not any(task in str(m["content"]) for m in body["messages"] if m["role"] == "user"):
                return next(parent, Reply())
            own.append(body)
            return next(script, Reply())

        self.mock.replies = reply
        self.host.say("Delegate.")
        wait_until(lambda: len(own) > len(replies))
        self.turns[tool] = own


@pytest.fixture(scope="module")
def story(tmp_path_factory, dsh):
    project = Project.under(tmp_path_factory.mktemp("on-demand"))
    note = str(project.write("note.txt", "A note.\n"))
    files = server_row("files", filesystem_server(project.root))
    project.install(dsh, rows=[files], servers=corpus_servers())
    engine = project.path("~/.dsh/profiles/headless/node_modules/dsh-context-doctor/engine.json")
    engine.write_text(json.dumps({"python": str(project.path("no-python"))}))
    calls = [
        call("mcp__files__read_text_file", path=note),
        call("mcp__files__read_text_file", path=str(project.home / "files.json")),
        call("mcp__files__list_directory", path=str(project.root)),
        call("todo_write", todos=[{"content": "Ship", "status": "pending"}]),
        call("get_goal"),
        call("write", file_path=note, content="Not read first."),
    ]
    with recorder() as mock:
        plain, session = Session(mock), Session(mock)
        with agent(dsh, project.root, project.home, mock) as plain.host:
            plain.turn("calls", *calls)
            names = schemas(plain.turns["calls"][0]).keys() - STATEFUL
            every = Reply("", [(name, {}) for name in sorted(names)])
            plain.turn("every", every)
        project.set_on_demand(SETTING)
        with agent(dsh, project.root, project.home, mock) as session.host:
            session.turn("calls", load("mcp__files__read_*"), *calls)
            questions = [load("workflw"), load("rename a file"), call("load_tools", names=7)]
            session.turn("questions", *questions, load("directory_tree", "ralph2"))
            job = call("bash", command="true", description="Wait", run_in_background=True)
            session.turn("job", job)
            session.turn("settled")
        project.set_on_demand(["bash"])
        with agent(dsh, project.root, project.home, mock, resume=session.id) as session.host:
            session.turn("resumed", load("web_fetch"))
            session.turn("compact", command="/compact")
            session.turn("compacted")
            session.turn("plan", command="/plan Think.")
            session.turn("goal", call("create_goal", objective="Ship.", max_goal_rounds=1))
            session.delegate("subagent_fork")
            session.delegate("subagent", load("bash"))
            session.turn("all", load("*"))
            session.turn("every", every)
    return SimpleNamespace(
        plain=plain.turns["calls"], plain_every=plain.turns["every"], **session.turns
    )


def test_the_first_request_has_the_other_tools_and_an_index_of_these(story):
    first, whole = story.calls[0], schemas(story.plain[0])
    assert schemas(first).keys() == {*KEPT, "load_tools"}
    for name in whole.keys() - KEPT:
        assert name.split("__")[-1] in index(first)
    assert "\nmcp__files__*: create_directory, directory_tree, " in index(first)
    assert "workflow (script many subagents)" in index(first)
    assert "load_tools" not in whole


def test_the_guidance_in_the_system_prompt_stays(story):
    assert system_prompt(story.calls[0]) == system_prompt(story.plain[0])


def test_a_pattern_loads_its_tools_and_no_others(story):
    before, after = (schemas(body).keys() for body in story.calls[:2])
    ends = ("file", "media_file", "multiple_files", "text_file")
    assert after - before == {f"mcp__files__read_{end}" for end in ends}


def test_calls_give_the_same_results_loaded_or_not(story):
    results = tool_results(story.calls[-1])[1:]
    assert results == tool_results(story.plain[-1])
    assert "A note." in results[0]
    assert "Access denied" in results[1]
    assert results[-1].startswith("Error")  # The host lets no unread file be overwritten.
    assert {"mcp__files__list_directory", "todo_write"} <= schemas(story.calls[-1]).keys()


def test_an_unknown_name_gets_the_nearest_and_words_search(story):
    misspelt, search, wrong, mixed = tool_results(story.questions[-1])[-4:]
    assert misspelt.splitlines()[1].startswith("- workflow: ")
    assert search.splitlines()[1].startswith("- mcp__files__move_file: Move or rename")
    assert wrong.startswith("Error: names must be a list")
    assert mixed.startswith('Loaded: mcp__files__directory_tree.\n\nNo tool is named "ralph2".')
    assert schemas(story.questions[-2]) == schemas(story.questions[0])


def test_the_tools_that_the_host_asks_for_come_with_its_request(story):
    for before, after, tool in [
        (story.job[0], story.job[1], "job_output"),
        (story.compacted[-1], story.plan[0], "exit_plan_mode"),
        (story.goal[0], story.goal[1], "update_goal"),
    ]:
        assert tool in schemas(after).keys() - schemas(before).keys()


def test_a_restart_a_fork_and_a_compaction_keep_the_tools_despite_a_new_setting(story):
    assert schemas(story.resumed[0]) == schemas(story.settled[-1])
    assert "web_fetch" in schemas(story.resumed[1])
    assert schemas(story.compacted[0]) == schemas(story.resumed[-1])
    forked, parent = schemas(story.subagent_fork[0]).keys(), schemas(story.goal[-1]).keys()
    assert forked - {"send_message"} == parent


def test_a_subagent_starts_with_the_current_setting_and_loads_for_itself(story):
    first, second = story.subagent[:2]
    assert index(first).endswith("\nbash (run a shell command)")
    assert schemas(second).keys() - schemas(first).keys() == {"bash"}


def test_every_loaded_tool_has_the_schema_that_it_has_without_the_setting(story):
    loaded = schemas(story.all[-1])
    del loaded["load_tools"]
    assert loaded == schemas(story.plain[0])


def test_every_tool_answers_a_call_without_arguments_as_it_does_without_the_setting(story):
    count = len(schemas(story.plain[0])) - len(STATEFUL)
    assert tool_results(story.every[-1])[-count:] == tool_results(story.plain_every[-1])[-count:]


def test_each_request_begins_with_the_one_before(story, line):
    requests = [*story.calls, *story.questions, *story.job, *story.settled, *story.resumed]
    for before, after in pairwise(requests):
        if line == "0.2.1" or schemas(before) == schemas(after):
            assert render_prompt(after).startswith(render_prompt(before))
