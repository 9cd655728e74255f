"""The history's advice, followed on the real host."""

import json

from tests.history.logs import repeat_in_the_past
from tests.on_demand.rig import EVERYDAY, Project, call, load, run_cli, schemas
from tests.rig.dsh_oracle import find_dsh, record
from tests.rig.plugin import mcp_tool, resident_tokens
from tests.rig.provider import Reply

SERVERS = {"wiki": [mcp_tool(f"page_{n}", "Read a page.", "id") for n in range(4)]}


def test_it_keeps_tools_in_regular_use_and_brings_back_those_that_most_sessions_load(workspace):
    project = Project(workspace.root, workspace.home).install(find_dsh(), servers=SERVERS)
    patch = project.path("~/.dsh/profiles/headless/cordis.patch.yml")
    servers = patch.read_text()

    def history():
        return json.loads(run_cli(project, "history", "--format", "json"))

    before = record(project.root, home=project.home, replies=[call("job_list")])
    advice = history()["suggestions"][0]
    assert (advice["rule"], advice["file"]) == ("on-demand", str(patch))
    assert advice["setting"].splitlines()[1] in run_cli(project, "history")
    patch.write_text(servers + advice["setting"])

    replies = [load("mcp__wiki__page_2"), Reply(cache_read_tokens=1_000_000)]
    after = record(project.root, home=project.home, replies=replies)
    assert schemas(after.requests[0]).keys() == {*EVERYDAY, "job_list", "load_tools"}
    saved = resident_tokens(before.requests[0]) - resident_tokens(after.requests[0])
    assert advice["savesTokens"] == saved
    report = history()
    assert not report["suggestions"]
    assert not report["cacheBreaks"]
    assert report["residentTokens"] == sum(map(resident_tokens, before.requests + after.requests))

    repeat_in_the_past(after.session_log, 2)
    advice = history()["suggestions"][0]
    assert (advice["rule"], advice["names"]) == ("often-loaded", ["mcp__wiki__page_2"])
    assert "loaded in at least 3 of 3 sessions" in advice["text"]
    patch.write_text(f"{servers}- id: context-doctor\n  config:\n    {advice['setting']}")
    sent = {tool.name for tool in project.predict().tools.items if tool.tokens}
    assert sent == {*schemas(after.requests[0]), "mcp__wiki__page_2"}
    assert not history()["suggestions"]
