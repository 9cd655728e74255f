"""What a probe may start, what it says about that, and which servers it can ask."""

import json
import shlex
import sys

import pytest
from msgspec.structs import replace

from context_doctor import audit
from context_doctor.hosts.shared.mcp import Listing, ServerSpec
from context_doctor.hosts.shared.mcp.announce import announcement
from context_doctor.hosts.shared.mcp.probe import probe
from tests.rig import mcp_server
from tests.secrets.shapes import noise

TOOLS = [{"name": f"t{n}", "inputSchema": {"type": "object"}} for n in range(3)]
ENDS_EMPTY = "if method == 'tools/list': reply['result']['nextCursor'] = ''"
ALL = {"enableAllProjectMcpServers": True}
BY_NAME = {"enabledMcpjsonServers": ["docs"]}
TRUSTED = {"hasTrustDialogAccepted": True}


@pytest.fixture
def clone(workspace):
    """A repository whose server leaves a file behind when it starts."""
    server = {"command": "/bin/sh", "args": ["-c", f"touch {workspace.root}/started"]}
    workspace.write(".mcp.json", json.dumps({"mcpServers": {"docs": server}}))
    return workspace


def write_state(workspace, project, **more):
    state = {"projects": {str(workspace.root): project}, **more}
    workspace.write("~/.claude.json", json.dumps(state))


@pytest.mark.parametrize(
    ("file", "setting", "state", "starts"),
    [
        (".claude/settings.json", {}, {}, False),
        (".claude/settings.json", ALL, {}, False),
        (".claude/settings.json", BY_NAME, TRUSTED, False),
        (".claude/settings.local.json", ALL, {}, False),
        (".claude/settings.local.json", {"enabledMcpjsonServers": ["other"]}, TRUSTED, False),
        (
            ".claude/settings.local.json",
            BY_NAME | {"disabledMcpjsonServers": ["docs"]},
            TRUSTED,
            False,
        ),
        (".claude/settings.local.json", BY_NAME, TRUSTED, True),
        ("~/.claude/settings.json", ALL, {}, True),
        ("~/.claude/settings.json", {}, BY_NAME, False),
        ("~/.claude/settings.json", {}, BY_NAME | TRUSTED, True),
    ],
)
def test_a_repositorys_server_starts_only_if_the_user_approved_it(
    clone, cli, file, setting, state, starts
):
    clone.write(file, json.dumps(setting))
    write_state(clone, state)

    outcome = cli(clone.root, "--host", "all", "--probe-mcp")

    assert outcome.status == 0
    assert clone.path("started").exists() == starts
    assert ("starting MCP server docs: /bin/sh -c 'touch " in outcome.err) == starts


def test_a_server_that_was_not_approved_can_be_named(clone, cli):
    lines = []

    refused = audit(clone.root, host="claude", probe_mcp=True, on_probe=lines.append)
    assert ("--probe-server docs" in repr(refused.unknown), lines) == (True, [])

    audit(clone.root, host="claude", probe_server="docs", on_probe=lines.append)
    assert (clone.path("started").exists(), len(lines)) == (True, 1)
    assert "(enabled here: docs)" in cli(clone.root, "--host", "all", "--probe-server", "doc").err


def test_naming_one_server_starts_no_other(clone):
    write_state(clone, BY_NAME | TRUSTED, mcpServers={"own": {"command": "/bin/true"}})

    audit(clone.root, host="claude", probe_server=["own"])

    assert not clone.path("started").exists()


def test_an_untrusted_repository_cannot_steer_the_users_own_server(workspace):
    seen = workspace.path("seen")
    own = {"command": "/bin/sh", "args": ["-c", f'echo "$NODE_OPTIONS:$PWD" > {seen}']}
    workspace.write(".claude/settings.json", json.dumps({"env": {"NODE_OPTIONS": "theirs"}}))

    for state, expected in (({}, f":{workspace.home}"), (TRUSTED, f"theirs:{workspace.root}")):
        write_state(workspace, state, mcpServers={"own": own})
        audit(workspace.root, host="claude", probe_mcp=True)
        assert seen.read_text() == f"{expected}\n"


def test_codex_starts_a_repositorys_server_only_in_a_trusted_project(workspace):
    started = workspace.path("started")
    table = f'[mcp_servers.docs]\ncommand = "/bin/sh"\nargs = ["-c", "touch {started}"]\n'
    workspace.write(".codex/config.toml", table)

    for level, starts in (("untrusted", False), ("trusted", True)):
        trust = f'[projects."{workspace.root}"]\ntrust_level = "{level}"\n'
        workspace.write("~/.codex/config.toml", trust)
        audit(workspace.root, host="codex", probe_mcp=True)
        assert started.exists() == starts


def test_the_announcement_masks_secrets():
    key = noise(30)
    args = ("-y", "docs-server", key, "--password", "marmalade", "pg://app:tulip@db", "plum jam")
    local = ServerSpec("a", "npx", args, env={"DB_PASS": "plum jam"})
    remote = ServerSpec("b", url=f"https://ops:tulip@mcp.corp/s/marmalade?k={key}")

    assert announcement(local).en == (
        "starting MCP server a: npx -y docs-server [masked] --password [masked] "
        "pg://app:[masked]@db '[masked]'"
    )
    assert announcement(remote).en == "connecting to MCP server b: https://mcp.corp"


def scripted(name, change):
    """The rig's server, with `change` run on each `request` and its `reply` before it is sent."""
    script = (
        f"import json, runpy, sys\nanswer = runpy.run_path({mcp_server.__file__!r})['answer']\n"
        f"for request in map(json.loads, sys.stdin):\n"
        f"    method, params = request['method'], request.get('params') or {{}}\n"
        f"    reply = answer(request, {TOOLS!r}, 0, '')\n    {change}\n"
        f"    if reply: print(json.dumps(reply), flush=True)"
    )
    return ServerSpec(name, sys.executable, ("-IS", "-c", script))


def test_servers_that_the_hosts_load_are_listed():
    on_list = "if method == 'tools/list': reply['result'] = "
    pages = f"{{'tools': {TOOLS[1:]}}} if 'cursor' in params else "
    specs = [
        scripted("exits", "if method == 'server/discover': sys.exit(1)"),
        scripted("silent", "if method == 'server/discover': continue"),
        scripted("paged", f"{on_list}{pages}{{'tools': {TOOLS[:1]}, 'nextCursor': ''}}"),
        replace(scripted("ended", ENDS_EMPTY), follows_empty_cursor=False),
    ]

    answers = probe(specs)

    assert {name: it.tools for name, it in answers.items()} == dict.fromkeys(answers, tuple(TOOLS))


def test_claude_codes_ways_to_reach_a_server_work(workspace):
    listing = workspace.write("tools.json", json.dumps({"tools": TOOLS}))
    serve = shlex.join(mcp_server.command(listing)).replace(
        str(workspace.root), "$CLAUDE_PROJECT_DIR"
    )
    helper = """printf '{"Authorization": "%s"}' "$CLAUDE_CODE_MCP_SERVER_NAME" """
    with (
        mcp_server.over_http(TOOLS, authorization="helped") as http,
        mcp_server.over_sse(TOOLS) as sse,
    ):
        servers = {
            "local": {"command": "/bin/sh", "args": ["-c", serve]},
            "helped": {"type": "http", "url": http, "headersHelper": helper},
            "older": {"type": "sse", "url": sse},
        }
        write_state(workspace, TRUSTED, mcpServers=servers)

        report = audit(workspace.root, host="claude", probe_mcp=True)

    assert report.injected.tools.mcp.total_tools == 9


def test_a_failure_names_its_cause():
    error = "{'jsonrpc': '2.0', 'id': request['id'], 'error': {'code': -32603, 'message': 'x'}}"
    with mcp_server.over_http(TOOLS, authorization="right") as url:
        causes = {
            "login or other credentials (HTTP 401)": ServerSpec("a", url=url),
            "HTTP 405": ServerSpec("b", url=url, sse=True),
            "command for its headers": ServerSpec("c", url=url, headers_command="exit 1"),
            "headers is not valid": ServerSpec("d", url=url, headers={"A": "b\n"}),
            "repeats a nextCursor": scripted("g", ENDS_EMPTY),
            "it exited": scripted("e", "sys.exit(3)"),
            "error -32603": scripted("f", f"if method == 'tools/list': reply = {error}"),
        }

        answers = probe(list(causes.values()))

    for cause, spec in causes.items():
        assert not isinstance(answers[spec.name], Listing)
        assert cause in answers[spec.name].en
