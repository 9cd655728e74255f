"""The audit, its advice and the history, held to the real host's requests."""

import json
import shutil
from types import SimpleNamespace

import pytest

from tests.on_demand.rig import EVERYDAY, Project, call, index, load, run_cli, schemas, server_row
from tests.rig.dsh_oracle import find_dsh, record
from tests.rig.encoder import render_prompt
from tests.rig.plugin import mcp_tool, resident_tokens, tool_results

ODD = [
    mcp_tool("search", "Find pages, by title (or text). Slow."),
    mcp_tool("fetch", "读取网页内容。很慢"),
    mcp_tool("Run", "😀" * 98 + "late words"),
    mcp_tool("ping", ""),
    mcp_tool("a.b", "A name that the host rewrites."),
]
SERVERS = {
    "odd": ODD,
    "two__parts": [mcp_tool("list", "List " + "everything " * 9)],
    **{
        f"big{n}": [mcp_tool(f"do_{n}_thing_{m}", f"Do thing {n}.{m}.", "id") for m in range(size)]
        for n, size in enumerate([600, 250, 144])
    },
}


def audit(project, *options):
    return json.loads(run_cli(project, "audit", "--format", "json", *options))


def advice(report, rule):
    return next((found for found in report["suggestions"] if found["rule"] == rule), None)


def follow(found, file):
    text = file.read_text() if file.exists() else ""
    file.write_text(f"{text.removesuffix('[]')}{found['setting']}\n")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A thousand tools: the audit's advice is followed, and then the model loads some."""
    project = Project.under(tmp_path_factory.mktemp("large")).install(find_dsh(), servers=SERVERS)
    whole = record(project.root, home=project.home).requests[0]
    before = audit(project)
    found = advice(before, "on-demand")
    follow(found, project.path(found["path"]))
    predicted = audit(project)
    replies = [load("mcp__big0__*", "big1 thing 17"), load("search", "workflow"), call("job_list")]
    run = record(project.root, home=project.home, replies=replies)
    return SimpleNamespace(
        project=project, whole=whole, before=before, predicted=predicted, run=run
    )


def test_the_advice_comes_first_and_saves_what_it_says(large):
    first, sent = large.before["suggestions"][0], large.run.requests[0]
    assert first["rule"] == "on-demand"
    assert first["savesTokens"] == resident_tokens(large.whole) - resident_tokens(sent)
    assert schemas(sent).keys() == {*EVERYDAY, "load_tools"}
    assert "on demand" in advice(large.before, "server-size")["text"]
    assert not large.predicted["suggestions"]


def test_a_thousand_tools_have_a_small_index_that_is_predicted_exactly(large):
    sent = large.run.requests[0]
    assert large.predicted["total"]["tokens"] == resident_tokens(sent) <= 6_000
    assert large.predicted["total"]["exact"]
    assert "\nmcp__big0__*: (600 tools)\nmcp__big1__*: (250 tools)\nmcp__big2__*: do_" in index(
        sent
    )
    assert "fetch (读取网页内容), ping, search (Find pages by title or text)" in index(sent)


def test_a_wide_pattern_lists_and_a_search_finds(large):
    wide, search = tool_results(large.run.requests[1])[0].split("\n\n")
    assert wide.startswith('"mcp__big0__*" matches 600 tools, too many to load at once.')
    assert search.splitlines()[1].startswith("- mcp__big1__do_1_thing_17:")
    assert schemas(large.run.requests[1]) == schemas(large.run.requests[0])


def test_tokens_on_demand_are_shown_apart(large):
    before = {tool["name"]: tool["tokens"] for tool in large.before["injected"]["tools"]["items"]}
    tools = large.predicted["injected"]["tools"]
    waiting = {t["name"]: t["onDemandTokens"] for t in tools["items"] if not t["tokens"]}
    assert waiting == {name: tokens for name, tokens in before.items() if name not in EVERYDAY}
    assert f"On demand: {sum(waiting.values()):,} tokens" in run_cli(large.project, "audit")


def test_the_log_gives_the_last_request_with_what_was_loaded(large):
    last = large.run.requests[-1]
    assert {"mcp__odd__search", "workflow", "job_list"} <= schemas(last).keys()
    report = audit(large.project, "--session", "latest")
    assert report["total"]["tokens"] == resident_tokens(last)
    assert len(report["injected"]["tools"]["items"]) == len(schemas(large.whole)) + 1


def test_the_index_in_a_log_is_enough_to_predict_but_not_once_the_setting_is_gone(large, tmp_path):
    project = Project(large.project.root, tmp_path / "copy")
    shutil.copytree(large.project.home, project.home)
    for folder in project.path("~/.dsh/sessions").glob("*/*"):
        if folder.name != large.run.session_log.parent.name:
            shutil.rmtree(folder)
    report = audit(project)
    assert report["total"]["tokens"] == resident_tokens(large.run.requests[0])
    assert report["total"]["exact"]

    project.set_on_demand([])
    assert any("big0" in gap["what"] for gap in audit(project)["unknown"])


def test_an_empty_or_wrong_setting_and_code_mode_leave_the_request_as_it_is(workspace):
    project = Project(workspace.root, workspace.home).install(find_dsh())

    def prompt(config, *, disabled=False, **options):
        row = {"id": "context-doctor", "config": {"tool": False, **config}, "disabled": disabled}
        run = record(project.root, home=project.home, patch=[row], **options)
        return render_prompt(run.requests[0]), run.stderr

    without, _ = prompt({}, disabled=True)
    assert prompt({}) == (without, "")
    wrong, complaint = prompt({"onDemand": ["workflow", 7]})
    assert wrong == without
    assert "onDemand in the config of context-doctor must be a list" in complaint
    code, _ = prompt({"onDemand": ["*"]}, env={"DSH_TOOLS_MODE": "ptc"})
    assert "workflow:" in code
    assert "load_tools" not in code


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return Project.under(tmp_path_factory.mktemp("installed")).install(find_dsh())


@pytest.mark.parametrize("value", ["workflow", ["workflow, ralph"], [7], [""], {"a": 1}, True])
def test_a_wrong_value_is_named_and_every_tool_is_counted(installed, value):
    installed.set_on_demand(None)
    whole = audit(installed)["total"]["tokens"]
    installed.set_on_demand(value)
    report = audit(installed)
    assert report["total"]["tokens"] == whole
    found = advice(report, "rejected-config")
    assert found["text"].startswith("onDemand must be a list")
    assert (found["path"].rpartition("/")[2], found["line"]) == ("cordis.patch.yml", 1)


def test_an_entry_that_matches_no_tool_is_named(installed):
    installed.set_on_demand(["workflw", "schedule_*", "job_*"])
    assert advice(audit(installed), "ignored-key")["text"].startswith("No tool matches workflw in")


def test_the_entry_of_a_server_that_is_turned_off_is_no_fault(workspace):
    rows = [{"id": "mcp-wiki", "disabled": True}]
    project = Project(workspace.root, workspace.home)
    project.install(find_dsh(), rows=[server_row("wiki", ["wiki"]), *rows])
    project.set_on_demand(["mcp__wiki__*", "mcp__wikki__*"])
    found = advice(audit(project), "ignored-key")
    assert found["text"].startswith("No tool matches mcp__wikki__* in")


def test_turning_off_a_tool_that_is_on_demand_saves_only_what_is_still_sent(installed):
    installed.set_on_demand(["workflow", "*_goal"])
    before = installed.predict()
    off = next(tool.off for tool in before.tools.items if tool.name == "workflow")
    follow({"setting": off.setting}, installed.path(off.file))
    try:
        assert before.tokens - installed.predict().tokens == off.saves_tokens < 100
    finally:
        installed.path(off.file).write_text("[]")


def test_a_server_that_starts_in_mid_session_is_announced_and_not_predicted_from_a_part(workspace):
    project = Project(workspace.root, workspace.home)
    project.install(find_dsh(), on_demand=["workflow", "mcp__*"])
    first = record(project.root, home=project.home)
    project.install(find_dsh(), on_demand=["workflow", "mcp__*"], servers={"odd": ODD})
    session = first.session_log.parent.name
    later = record(project.root, home=project.home, session_id=session, replies=[load("ping")])

    before, after, loaded = map(render_prompt, first.requests + later.requests)
    assert after.startswith(before)
    assert loaded.startswith(after)
    assert "More tools to load with load_tools:\nmcp__odd__*: Run" in after
    assert "mcp__odd__ping" in schemas(later.requests[1])
    assert any("odd" in gap["what"] for gap in audit(project)["unknown"])


def test_without_the_plugin_a_large_server_is_told_of_it(workspace, cli):
    tools = workspace.write("big.json", json.dumps({"tools": SERVERS["big2"]}))
    report = json.loads(cli(workspace.root, "--tools", tools, "--format", "json").out)
    assert "on demand, with the plugin" in advice(report, "server-size")["text"]
    assert not advice(report, "on-demand")
