"""What the commands ask of the system, and what they do when it refuses."""

import json
import os
import re
import subprocess
from glob import glob

import pytest

from context_doctor.hosts.dsh.install import install
from tests.rig import mcp_server
from tests.rig.installed import LINES, dsh_command
from tests.robustness.conftest import run
from tests.robustness.samples import commit

READING = ["--host all", "--session latest", "guard", "history", "check --base HEAD", "fix"]
READING += [
    "explain web/AGENTS.md",
    "check --base HEAD --host all --tools git.json --format html",
    "fix web --target 50% --move web/AGENTS.md#Routes --hide deploy",
]
_CHANGES = (
    "creat|mkdir|mknod|rmdir|unlink|rename|link|symlink|truncate|utime|f?chmod|[fl]?chown"
    "|l?setxattr|l?removexattr"
)
_NOT_OURS = r'"/dev/null"|/__pycache__'  # Python keeps its bytecode beside the installed package.
# Root ignores a file's mode only by these capabilities.
WITHOUT_PRIVILEGE = (
    ("setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all")
    if os.geteuid() == 0
    else ()
)


@pytest.fixture
def repository(furnished):
    """Every host has a server that would really start, and git has programs to run."""
    command, *args = mcp_server.command(furnished.path("git.json"))
    server = {"command": command, "args": args}
    config = {"transport": "stdio", "serverName": "git", **server}
    row = {"id": "mcp-git", "name": "@deepseek-ai/dsh-mcp-client", "config": config}
    furnished.write("~/.dsh/cordis.patch.yml", json.dumps([{"insert": [row]}]))
    toml = f"[mcp_servers.git]\ncommand = {json.dumps(command)}\nargs = {json.dumps(args)}\n"
    furnished.write("~/.codex/config.toml", toml)
    furnished.write(".mcp.json", json.dumps({"mcpServers": {"git": server}}))
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": "true"}]}]}
    furnished.write(".claude/settings.json", json.dumps({"hooks": hooks}))
    furnished.write(".gitattributes", "*.md filter=own\n")
    commit(furnished)
    for words in ("config core.fsmonitor /bin/true", "config filter.own.clean /bin/cat"):
        subprocess.run(["git", *words.split()], check=True)
    furnished.write("api/AGENTS.md", furnished.path("api/AGENTS.md").read_text() + "\nMore.\n")
    return furnished


def trace(workspace, words, **options):
    """The calls that write, those that open a socket, and the programs started, children's too."""
    log = workspace.home.with_name("trace")
    strace = ("strace", "-f", "-qq", "-s500", "-e", "trace=%file,%network", "-o", log)
    done = run(workspace, words, before=strace, **options)
    assert done.returncode in (0, 1), done.stderr
    assert done.stdout
    calls = re.findall(r"^\d+ +(\w+\(.*)", log.read_text(), re.MULTILINE)
    writes = [
        call
        for call in calls
        if re.match(rf"{_CHANGES}|open.*O_(WRONLY|RDWR|CREAT|TRUNC)", call)
        and not re.search(_NOT_OURS, call)
    ]
    sockets = [call for call in calls if re.match("socket|connect|bind", call)]
    started = [call for call in calls if call.startswith("execve")][1:]
    return writes, sockets, started


@pytest.mark.parametrize("words", READING)
def test_a_command_writes_no_file_opens_no_socket_and_starts_only_git(repository, words):
    writes, sockets, started = trace(repository, words)

    allowed = {"git"} if words.startswith(("check", "fix", "explain")) else set()
    assert (writes, sockets) == ([], [])
    assert {os.path.basename(call.split('"')[1]) for call in started} == allowed


def test_the_trace_sees_the_probe_start_a_server_and_open_sockets(repository):
    _, sockets, started = trace(repository, "--probe-mcp")

    assert sockets  # The event loop's own pair.
    assert any(mcp_server.__file__ in call for call in started)


def test_the_trace_sees_a_write(workspace):
    install(workspace.path("~/.dsh"), ["headless"], str(dsh_command(LINES[0])))

    writes, _, _ = trace(workspace, "uninstall")

    assert any("package.json" in call for call in writes)


def refused(workspace, words):
    return run(workspace, words, before=WITHOUT_PRIVILEGE)


@pytest.mark.parametrize("words", ["--host all", "history", "fix"])
def test_a_read_only_home_and_project_give_the_same_output(furnished, cli, words):
    expected = cli(*words.split())
    subprocess.run(["chmod", "-R", "a-w", furnished.home, furnished.root], check=True)
    touch = subprocess.run([*WITHOUT_PRIVILEGE, "touch", furnished.home / "x"], check=False)

    done = refused(furnished, words)

    assert touch.returncode
    assert (done.returncode, done.stdout.decode()) == (expected.status, expected.out)


def test_installing_into_a_read_only_home_names_the_cause(workspace):
    workspace.home.chmod(0o500)

    done = refused(workspace, f"install --dsh {dsh_command(LINES[0])}")

    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert b"permission denied" in done.stderr.lower()


def test_unreadable_files_are_named_and_do_not_stop_an_audit(furnished):
    names = ["AGENTS.md", ".agents/skills/deploy/SKILL.md", ".claude/skills/deploy/SKILL.md"]
    for name in names:
        furnished.path(name).chmod(0)

    done = refused(furnished, "--host all --format json")

    dsh, codex, claude = (
        {os.path.relpath(item["path"]) for item in report["leftOut"] if item.get("path")}
        for report in json.loads(done.stdout)["reports"].values()
    )
    assert dsh >= {names[0], os.path.dirname(names[1])}
    assert codex >= set(names[:2])
    assert claude >= {names[0], names[2]}


@pytest.mark.parametrize(
    ("words", "pattern"),
    [
        ("audit", "~/.dsh/cordis.patch.yml"),
        ("check", "context-doctor.toml"),
        ("guard", "~/.dsh/sessions/*/*/*"),
        ("guard", "~/.dsh/sessions"),
        ("guard", "~/.dsh/sessions/*/*"),
        ("audit", "~/.dsh"),
    ],
)
def test_an_unreadable_config_or_log_is_an_error_that_names_the_cause(furnished, words, pattern):
    [path] = glob(str(furnished.path(pattern)))
    os.chmod(path, 0)

    done = refused(furnished, words)

    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert path.encode() in done.stderr
    assert done.stderr.endswith(b": Permission denied\n")


@pytest.mark.parametrize("pattern", ["sessions", "sessions/*", "sessions/*/*", "sessions/*/*/*"])
def test_the_history_names_what_it_may_not_read(furnished, pattern):
    [path] = furnished.path("~/.dsh").glob(pattern)
    path.chmod(0)

    [skipped] = json.loads(refused(furnished, "history --format json").stdout)["skipped"]

    assert skipped["path"].startswith(str(path))
    assert "Permission denied" in skipped["reason"]
