"""What `check`, `fix` and the renderers rely on in every host."""

import re
import subprocess

import pytest

from context_doctor.core.tokens import count
from context_doctor.core.tree import Disk, is_within
from context_doctor.hosts import HOSTS, open_host
from context_doctor.hosts.interface import Setup
from tests.clients.agreement import predict
from tests.clients.samples import added, skill

pytestmark = pytest.mark.parametrize("client", ["codex", "claude"])
SKILLS = [f"{folder}/skills/one/SKILL.md" for folder in (".agents", ".claude")]


class WatchedDisk(Disk):
    def __init__(self):
        self.read_paths = []

    def read(self, path, limit):
        self.read_paths.append(path)
        return super().read(path, limit)


def test_an_empty_project_adds_nothing_and_has_no_finding(project, cli, client):
    context = predict(client, project.root, project.home)

    assert context.tokens == context.stock_tokens > 9_000
    assert "No findings." in cli("--host", client, project.root).out


def test_directories_share_what_was_parsed(project, client):
    project.write({"AGENTS.md": "Root.", "a/AGENTS.md": "A.", **dict.fromkeys(SKILLS, skill())})
    disk = WatchedDisk()
    host = open_host(client, Setup(disk, {"HOME": str(project.home)}, repository_only=True))

    first, *others = (host.predict(str(project.root / name)) for name in ("", "a", "absent/b"))

    for other in others:
        assert other.catalog is first.catalog
        assert other.tools is first.tools
        assert other.instructions.files[0] is first.instructions.files[0]
    assert len(disk.read_paths) == len(set(disk.read_paths)) == 3
    assert {"AGENTS.md", ".git"} <= host.landmarks()


def test_repository_only_reads_nothing_outside_the_project(project, client):
    outside = ["../CLAUDE.md", "~/.claude/CLAUDE.md", "~/.codex/AGENTS.md", "~/.claude.json"]
    outside += ["~/.codex/config.toml", "../.mcp.json", *(f"~/{name}" for name in SKILLS)]
    project.write({**dict.fromkeys(outside, skill()), "AGENTS.md": "@~/.codex/AGENTS.md"})
    disk, environ = WatchedDisk(), {"HOME": str(project.home), "ANTHROPIC_MODEL": "haiku"}

    context = open_host(client, Setup(disk, environ, repository_only=True)).predict(
        str(project.root)
    )

    assert (project.files(context), added(context)) == (["AGENTS.md"], {})
    assert all(is_within(path, str(project.root)) for path in disk.read_paths)
    assert "haiku" not in context.host.model


def test_chinese_is_counted_by_a_tokenizer_and_an_estimate_is_marked(project, cli, client):
    text = "每次提交之前都要运行完整的测试，并修复失败的用例。" * 160
    project.write({"AGENTS.md": text, **dict.fromkeys(SKILLS, skill("word " * 300))})

    [file] = predict(client, project.root, project.home).instructions.files

    assert file.tokens == count(text, HOSTS[client].vocabulary) > 2 * len(text) / 4
    for output in ("text", "markdown"):
        words = ("--host", client, "--format", output, "--detail", "developer", "--skill-bodies")
        screen = cli(project.root, *words).out
        marks = re.findall(rf"(~?){file.tokens:,}", screen)
        assert set(marks) == {"~" if client == "claude" else ""}


def test_the_total_is_called_a_floor_only_if_something_is_missing_from_it(project, cli, client):
    plain = cli("--host", client, project.root).out
    project.write({"~/.codex/config.toml": 'mcp_servers.docs.url = "x"'})
    project.write({".mcp.json": {"mcpServers": {"docs": {"url": "x"}}}})

    assert re.match({"codex": r"About \d", "claude": r"~\d"}[client], plain)
    assert cli("--host", client, project.root).out.startswith("At least ")


def test_check_marks_each_figure_that_is_an_estimate(project, cli, client):
    (project.root / ".git" / "HEAD").unlink()
    git = ["git", "-C", project.root, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for words in (["init", "-q"], ["commit", "-qm", "Start", "--allow-empty"]):
        subprocess.run([*git, *words], check=True)
    project.write({"AGENTS.md": "Keep it short. " * 100})
    project.write({"context-doctor.toml": f'hosts = ["{client}"]\nbudget = 10'})
    words, mark = ("check", project.root, "--base", "HEAD"), "~" * (client == "claude")

    assert re.search(rf" {mark}\d+ +{mark}\+\d+ .* {mark}\d+ over", cli(*words).out)
    assert re.search(rf"gets {mark}\d+ tokens", cli(*words, "--format", "sarif").out)
