"""Where an MCP server's tools come from: a file, a probe, or nowhere."""

import json
import os
import subprocess
import sys

import pytest

from context_doctor import audit
from context_doctor.hosts.shared.mcp import Listing, ServerSpec
from context_doctor.hosts.shared.mcp.probe import MAX_PAGES, probe
from tests.rig import mcp_server
from tests.stock.conftest import mcp_row, tool

SECRET = "hunter2hunter2"
CLIENT = "@deepseek-ai/dsh-mcp-client"


def servers(report):
    return {server.server: server.tools for server in report.injected.tools.mcp.servers}


def python(name, code, *args):
    return ServerSpec(name, sys.executable, ("-IS", "-c", code, *map(str, args)))


def test_a_server_that_was_not_asked_is_unknown_and_is_not_started(workspace, patch):
    started = workspace.path("~/started")
    config = {"transport": "stdio", "serverName": "git", "command": "touch", "args": [str(started)]}
    patch([{"insert": [{"id": "git", "name": CLIENT, "config": config}]}])

    report = audit(workspace.root)

    assert [item.what for item in report.unknown] == ["The tools of MCP server git"]
    assert servers(report) == {"git": 0}
    assert not started.exists()


def test_a_damaged_log_does_not_stop_the_search_for_a_servers_tools(workspace, patch, tools_file):
    patch([{"insert": [mcp_row("git", tools_file("git", []))]}])
    workspace.write("~/.dsh/sessions/--p--/s/session.v4.jsonl.zstd", b"\x28\xb5\x2f\xfd junk")

    assert len(audit(workspace.root).unknown) == 1


def test_a_tools_file_may_keep_its_envelope_a_bom_and_crlf(workspace, tools_file):
    bare = tools_file("git", [tool("status")])
    envelope = {"jsonrpc": "2.0", "id": 1, "result": json.loads(bare.read_text())}
    saved = workspace.write(
        "git.json", "\ufeff" + json.dumps(envelope, indent=1).replace("\n", "\r\n")
    )

    assert audit(workspace.root, tools=[saved]) == audit(workspace.root, tools=[bare])


def test_a_tools_file_with_a_cursor_is_reported_as_partial(workspace, tools_file):
    report = audit(workspace.root, tools=[tools_file("git", [tool("status")], nextCursor="2")])

    assert servers(report) == {"git": 1}
    assert "partial" in report.unknown[0].why
    assert not report.total.exact


def test_the_preamble_is_charged_once_not_to_every_tool(workspace, tools_file):
    one, sixty = (
        audit(
            workspace.root, tools=[tools_file("s", [tool(f"t{n}") for n in range(100, 100 + size)])]
        )
        for size in (1, 60)
    )

    each = one.injected.tools.mcp.total_tokens
    assert each < 50
    assert sixty.total.tokens - one.total.tokens == 59 * each


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON"),
        ('{"tools": [', "not valid JSON"),
        ("[]", "not an MCP tools/list result"),
        ('{"jsonrpc": "2.0", "error": {}}', "not an MCP tools/list result"),
        ('{"tools": [{"name": "a"}]}', "inputSchema"),
        (json.dumps({"tools": [tool("a"), tool("a")]}), "'a' twice"),
        (
            '{"tools": [{"name": "a", "inputSchema": ' + '{"a":' * 200 + "1" + "}" * 201 + "]}",
            "nested",
        ),
        ("[" * 100_000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_corrupt_tools_file_is_one_line(workspace, cli, content, cause):
    path = workspace.write("git.json", content)

    outcome = cli(workspace.root, "--tools", path)

    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert str(path) in outcome.err
    assert cause in outcome.err


def test_a_probe_reads_every_page_over_stdio_and_http(workspace, patch, tools_file, monkeypatch):
    tools = [tool(f"t{n}") for n in range(54)]
    monkeypatch.setenv("WIKI_TOKEN", SECRET)
    with mcp_server.over_http(tools, page_size=50, authorization=f"Bearer {SECRET}") as url:
        patch([{"insert": [mcp_row("git", tools_file("git", tools), page_size=50)]}], "web")
        patch(
            f"- insert:\n  - name: '{CLIENT}'\n    config:\n      transport: streamable-http\n"
            f"      serverName: wiki\n      url: {url}\n      headers:\n"
            "        Authorization: !!js '`Bearer ${process.env.WIKI_TOKEN}`'\n"
        )

        report = audit(workspace.root, probe_mcp=True)

    assert servers(report) == {"git": 54, "wiki": 54}
    assert report.total.exact


def test_a_failed_probe_shows_no_credential(workspace, patch, tools_file):
    leak = "import os, sys; print(os.environ['KEY']); sys.exit(os.environ['KEY'])"
    with mcp_server.over_http([], authorization="another") as url:
        configs = [
            {"serverName": "a", "url": f"{url}?key={SECRET}", "headers": {"Authorization": SECRET}},
            {"serverName": "b", "url": url, "headers": {"Authorization": f"{SECRET}\n"}},
            {
                "serverName": "c",
                "command": sys.executable,
                "args": ["-c", leak],
                "env": {"KEY": SECRET},
            },
            {"serverName": "d", "command": f"missing-{SECRET}"},
        ]
        for config in configs:
            config["transport"] = "streamable-http" if "url" in config else "stdio"
        rows = [{"name": CLIENT, "config": config} for config in configs]
        patch([{"insert": [*rows, mcp_row("fine", tools_file("fine", [tool("t")]))]}])
        argv = [sys.executable, "-m", "context_doctor", workspace.root, "--probe-mcp"]
        done = subprocess.run(
            [*argv, "--format", "json"], capture_output=True, text=True, check=True
        )

    report = json.loads(done.stdout)
    assert len(report["unknown"]) == 4
    assert report["injected"]["tools"]["mcp"]["totalTools"] == 1
    assert SECRET not in done.stdout + done.stderr
    assert done.stderr.count("\n") == done.stderr.count(" MCP server ") == 5


def test_servers_are_asked_at_the_same_time(tmp_path, tools_file):
    """Each one answers only once the other has started."""
    meet = (
        "import os, sys, time; open(sys.argv[1], 'w')\n"
        "while not os.path.exists(sys.argv[2]): time.sleep(0.01)\n"
        "os.execv(sys.argv[3], sys.argv[3:])"
    )
    serve = mcp_server.command(tools_file("any", [tool("t")]))
    a, b = tmp_path / "a", tmp_path / "b"

    answers = probe([python("a", meet, a, b, *serve), python("b", meet, b, a, *serve)])

    assert all(isinstance(answer, Listing) for answer in answers.values())


@pytest.mark.skipif(sys.platform != "linux", reason="looks for the processes in /proc")
def test_a_silent_server_is_stopped_with_its_children(tmp_path):
    silent = (
        "import os, signal, sys, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); os.fork()\n"
        "open(f'{sys.argv[1]}/{os.getpid()}.pid', 'w'); time.sleep(120)"
    )

    answers = probe([python("silent", silent, tmp_path)], seconds=3)

    assert answers["silent"].en == "no answer within 3 s"
    pids = [path.stem for path in tmp_path.glob("*.pid")]
    assert len(pids) == 2
    assert not [pid for pid in pids if os.path.exists(f"/proc/{pid}/exe")]


def test_an_endless_list_is_given_up(tools_file):
    listing = tools_file("long", [tool(f"t{n}") for n in range(MAX_PAGES + 1)])
    command, *args = mcp_server.command(listing, page_size=1)

    assert "pages" in probe([ServerSpec("long", command, tuple(args))])["long"].en


def test_without_the_extra_only_the_probe_is_refused(
    workspace, patch, tools_file, cli, monkeypatch
):
    patch([{"insert": [mcp_row("git", tools_file("git", []))]}])
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.delitem(sys.modules, "context_doctor.hosts.shared.mcp.probe")

    refused = cli(workspace.root, "--probe-mcp")

    assert refused.status == 2
    assert "'.[mcp]'" in refused.err
    assert cli(workspace.root).status == 0
