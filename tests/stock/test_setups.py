"""The desktop app, Windows, a later release, and the choice of a host."""

import json
import sys

import pytest

from context_doctor import audit
from context_doctor.hosts.dsh.install import install, uninstall
from tests.rig.dsh_oracle import figures
from tests.rig.dsh_probe import greet
from tests.stock.conftest import mcp_row, plugin_row, tool, total

WINDOWS = """
export const inject = ['skills']
export async function apply(ctx) {
  const acl = await ctx.loader.import('@deepseek-ai/dsh-sandbox-windows-acl')
  acl.registerAclDiagnosisSkill(ctx)
}
"""


WEB = {"dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-web-app"]}}}


def test_the_desktop_profile_is_the_default_where_it_is_the_only_one(workspace, patch, tools_file):
    listing = tools_file("big", [tool(f"t{n}") for n in range(40)])
    workspace.write("~/.dsh/profiles/desktop/package.json", json.dumps(WEB))
    patch([{"insert": [mcp_row("big", listing)]}], "desktop")
    install(workspace.path("~/.dsh"), ["desktop"], "no-such-command")

    report = audit(workspace.root, tools=listing)

    # The `dsh` command refuses this profile. Run it as the web's, with what the app mounts.
    workspace.path("~/.dsh/profiles/desktop").rename(workspace.path("~/.dsh/profiles/web"))
    source = {"source": str(workspace.root)}
    mounted = [
        {"id": "office", "name": "@deepseek-ai/dsh-skill-office", "config": {"cli": False}},
        {"id": "deps", "name": "@deepseek-ai/dsh-tool-workspace-dependencies", "config": source},
    ]
    patch([{"insert": mounted}])
    (run,) = greet("0.2.1", workspace.root, workspace.home)
    assert "context_audit" in figures(run)["tools"]["names"]
    assert (report.host.profile, report.total.tokens) == ("desktop", total(run))
    assert [item.what for item in report.unknown] == ["What the desktop app adds in code"]


def test_installing_needs_the_desktop_apps_own_profile(workspace, cli):
    assert "only the desktop app creates" in cli("install", "--profile", "desktop").err
    manifest = workspace.write("~/.dsh/profiles/desktop/package.json", json.dumps(WEB))

    assert cli("install", "--profile", "desktop").status == 0

    assert "dsh-context-doctor" in manifest.read_text()
    uninstall(workspace.path("~/.dsh"))
    assert "dsh-context-doctor" not in manifest.read_text()


def test_the_skill_that_windows_adds_is_counted(workspace, headless, monkeypatch):
    sent = figures(headless(patch=[plugin_row(workspace, "acl", WINDOWS)]))["skills"]
    audit(workspace.root)  # Imports all that is needed, as the real platform.
    monkeypatch.setattr(sys, "platform", "win32")

    skills = audit(workspace.root).injected.skills

    assert [(item.name, item.stock) for item in skills.items] == [(sent["names"][0], True)]
    assert (skills.block_tokens, skills.block_bytes) == (sent["tokens"], sent["bytes"])


def test_a_later_release_gives_global_and_project_files_a_budget_each(workspace, monkeypatch):
    workspace.write("~/.dsh/AGENTS.md", "Be brief.\n" * 4000)
    workspace.write("AGENTS.md", "Run tests.\n" * 4000)
    assert len(audit(workspace.root).left_out) == 1
    package = "~/npm/node_modules/@deepseek-ai/dsh/package.json"
    workspace.write(package, '{"name": "@deepseek-ai/dsh", "version": "0.2.3-alpha.2"}')
    workspace.write("~/npm/dsh", "").chmod(0o755)
    monkeypatch.setenv("PATH", str(workspace.path("~/npm")))

    report = audit(workspace.root)

    assert (report.left_out, report.total.exact) == ([], False)


@pytest.mark.parametrize(
    ("homes", "words", "host"),
    [
        ([], [], "DSH"),
        ([".codex"], [], "Codex"),
        ([".codex", ".claude"], [], "Claude Code"),
        ([".claude", ".dsh"], [], "DSH"),
        ([".claude"], ["--profile", "web"], "DSH"),
        ([".claude"], ["--preset", "ptc"], "DSH"),
    ],
)
def test_the_command_takes_the_host_that_is_set_up(workspace, cli, homes, words, host):
    for name in homes:
        workspace.path(f"~/{name}").mkdir()

    assert cli(workspace.root, *words).out.splitlines()[1].startswith(host)
    assert audit(workspace.root).host.name == "dsh"
