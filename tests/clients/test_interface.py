"""What `check`, `fix` and the renderers rely on in every host."""

import re

import pytest

from context_doctor.hosts import open_host
from context_doctor.hosts.interface import Setup
from context_doctor.tokens import count
from context_doctor.tree import Disk, is_within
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

    assert file.tokens == count(text, "o200k") > 2 * len(text) / 4
    for output in ("text", "markdown"):
        words = ("--host", client, "--format", output, "--detail", "developer", "--skill-bodies")
        screen = cli(project.root, *words).out
        marks = re.findall(rf"(~?){file.tokens:,}", screen)
        assert set(marks) == {"~" if client == "claude" else ""}
