"""What features rely on in every host. A new entry in the registry is tested here at once."""

import os
from importlib.util import find_spec

import pytest

from context_doctor.core.errors import InputError
from context_doctor.core.tokens import count
from context_doctor.core.tree import Disk, is_within
from context_doctor.hosts import HOSTS, host_home, open_host, open_logs
from context_doctor.hosts.interface import Setup

SKILL = "---\nname: {0}\ndescription: Does {0}.\n---\nGo.\n"
NAMES = sorted({name for entry in HOSTS.values() for name in entry.instruction_names})
FOLDERS = sorted({folder for entry in HOSTS.values() for folder in entry.skill_folders})

every_host = pytest.mark.parametrize("host", HOSTS)
with_logs = pytest.mark.parametrize("host", [name for name in HOSTS if HOSTS[name].has_logs])


class WatchedDisk(Disk):
    def __init__(self):
        self.read_paths = []

    def read(self, path, limit):
        self.read_paths.append(path)
        return super().read(path, limit)


def setup_of(workspace, tree=None, **options):
    return Setup(tree or Disk(), {"HOME": str(workspace.home)}, **options)


def predict(host, workspace, tree=None, **options):
    return open_host(host, setup_of(workspace, tree, **options)).predict(str(workspace.root))


def furnish(workspace, host):
    """One instruction file and one skill that the host reads."""
    entry = HOSTS[host]
    return (
        workspace.write(entry.instruction_names[0], "提交之前 run the tests.\n"),
        workspace.write(f"{entry.skill_folders[0]}/skills/one/SKILL.md", SKILL.format("one")),
    )


def own_skills(context):
    return [skill for skill in context.catalog.skills if not skill.stock]


@every_host
def test_an_empty_project_adds_nothing(workspace, host):
    context = predict(host, workspace)

    assert context.tokens == context.stock_tokens > 0
    assert (context.host.name, context.host.vocabulary) == (host, HOSTS[host].vocabulary)
    assert context.left_out == ()


@every_host
def test_what_a_project_adds_is_counted_in_the_hosts_vocabulary(workspace, host):
    furnish(workspace, host)

    context = predict(host, workspace)

    [file], [skill] = context.instructions.files, own_skills(context)
    assert file.tokens == count(file.sent, HOSTS[host].vocabulary)
    assert context.tokens >= context.stock_tokens + file.tokens + skill.tokens
    assert skill.off.changes


@every_host
@pytest.mark.parametrize("name", NAMES)
def test_an_instruction_file_is_sent_or_reported_as_the_registry_says(workspace, host, name):
    path = workspace.write(name if name.endswith(".md") else f"{name}/a.md", "Be brief.\n")

    context = predict(host, workspace)

    sent = [file.path for file in context.instructions.files]
    unread = [item.path for item in context.left_out if item.state == "not-read"]
    read = name in HOSTS[host].instruction_names
    assert (sent, unread) == (([str(path)], []) if read else ([], [str(workspace.path(name))]))


@every_host
def test_a_skill_folder_is_listed_or_reported_as_the_registry_says(workspace, host):
    for folder in FOLDERS:
        workspace.write(f"{folder}/skills/{folder[1:]}/SKILL.md", SKILL.format(folder[1:]))

    context = predict(host, workspace)

    own = set(HOSTS[host].skill_folders)
    assert {f".{skill.name}" for skill in own_skills(context)} == own
    assert {item.name for item in context.left_out} == {f"{f}/skills" for f in set(FOLDERS) - own}


@every_host
def test_directories_share_what_was_parsed(workspace, host):
    file, skill = furnish(workspace, host)
    nested, disk = workspace.write(f"a/{file.name}", "More."), WatchedDisk()
    opened = open_host(host, setup_of(workspace, disk, repository_only=True))

    first, *others = (opened.predict(str(workspace.root / name)) for name in ("", "a", "absent/b"))

    for other in others:
        assert other.catalog is first.catalog
        assert other.tools is first.tools
        assert other.instructions.files[0] is first.instructions.files[0]
    assert sorted(disk.read_paths) == sorted(map(str, (file, skill, nested)))
    assert {file.name, ".git"} <= opened.landmarks()


@every_host
def test_repository_only_ignores_the_home_and_the_environment(workspace, host):
    furnish(workspace, host)
    alone, disk = predict(host, workspace, repository_only=True), WatchedDisk()
    configs = ("config.toml", "settings.json", "cordis.patch.yml", "AGENTS.md", "CLAUDE.md")
    outside = [f"~/{HOSTS[host].home_folder}/{name}" for name in configs]
    outside += [f"~/{folder}/skills/two/SKILL.md" for folder in FOLDERS]
    for name in (*outside, "~/.claude.json", "../CLAUDE.md", "../AGENTS.md", "../.mcp.json"):
        workspace.write(name, SKILL.format("two"))
    environ = {"HOME": str(workspace.home), "ANTHROPIC_MODEL": "haiku"}
    environ[HOSTS[host].home_variable] = str(workspace.home / HOSTS[host].home_folder)

    opened = open_host(host, Setup(disk, environ, repository_only=True))

    assert opened.predict(str(workspace.root)) == alone
    assert all(is_within(path, str(workspace.root)) for path in disk.read_paths)


@every_host
def test_repository_only_follows_no_import_into_the_home(workspace, host):
    workspace.write("~/private.md", "Mine.")
    file, disk = workspace.write(HOSTS[host].instruction_names[0], "@~/private.md"), WatchedDisk()

    context = predict(host, workspace, disk, repository_only=True)

    assert [sent.path for sent in context.instructions.files] == disk.read_paths == [str(file)]


@every_host
def test_a_file_that_cannot_be_read_is_reported_and_stops_nothing(workspace, host):
    file, _ = furnish(workspace, host)
    file.unlink()
    file.symlink_to("nowhere")

    context = predict(host, workspace)

    assert [(item.path, item.state) for item in context.left_out] == [(str(file), "invalid")]
    assert len(own_skills(context)) == 1


@every_host
def test_the_registry_knows_which_hosts_have_a_log_reader(host):
    assert HOSTS[host].has_logs == bool(find_spec(f"context_doctor.hosts.{host}.sessions"))


@with_logs
def test_a_home_without_logs_has_none_to_list_or_find(workspace, host):
    setup = setup_of(workspace)
    logs = open_logs(host, setup)

    assert logs.list_logs(None) == logs.list_logs(str(workspace.root)) == []
    for session in ("latest", "no-such-id"):
        with pytest.raises(InputError, match="session"):
            logs.find(str(workspace.root), session)
    assert not os.path.exists(host_home(host, setup))


@with_logs
def test_a_file_that_is_no_log_stops_an_audit_but_not_a_scan(workspace, host):
    logs, cwd = open_logs(host, setup_of(workspace)), str(workspace.root)
    log = logs.find(cwd, str(workspace.write("notes.jsonl", "Not JSON.\n")))

    session = logs.scan(log)

    assert (session.id, session.stretches, len(session.problems)) == ("", (), 1)
    for read in (lambda: logs.last_request(log, cwd), lambda: next(logs.pressure(log))):
        with pytest.raises(InputError) as error:
            read()
        assert error.value.path == log
        assert error.value.cause.en != error.value.cause.zh
