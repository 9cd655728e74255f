"""How Codex's and Claude Code's figures are counted and marked in reports."""

import re
import subprocess

import pytest

from context_doctor.core.tokens import count
from context_doctor.hosts import HOSTS
from tests.clients.agreement import predict
from tests.clients.samples import skill

pytestmark = pytest.mark.parametrize("client", ["codex", "claude"])
SKILLS = [f"{folder}/skills/one/SKILL.md" for folder in (".agents", ".claude")]


def test_an_empty_project_adds_nothing_and_has_no_finding(project, cli, client):
    context = predict(client, project.root, project.home)

    assert context.tokens == context.stock_tokens > 9_000
    assert "No findings." in cli("--host", client, project.root).out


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
    project.write({".mcp.json": {"mcpServers": {"docs": {"command": "x"}}}})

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

    assert re.search(rf" {mark}\+\d+ +{mark}\d+ .* {mark}\d+ over", cli(*words).out)
    assert re.search(rf"gets {mark}\d+ tokens", cli(*words, "--format", "sarif").out)
