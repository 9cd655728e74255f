"""The user's DSH configuration, read from disk."""

import json
import os
import subprocess
import sys

import pytest

from context_doctor import audit
from context_doctor.core.tree import Disk
from context_doctor.hosts.dsh.config import Script, load_profile
from context_doctor.hosts.dsh.config.script import KEY, Scripts
from context_doctor.hosts.interface import Setup
from tests.stock.conftest import off

SECRET = "sk-hunter2hunter2"
BUDGET = "- id: agent-instructions\n  config:\n    maxBytes: {}\n"
ALIAS_BOMB = "- a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"  a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


def profile(name="headless", **options):
    return load_profile(Setup(Disk(), os.environ, name, **options))


def unknown(report):
    return [item.what for item in report.unknown]


def install_bundle(workspace, name, patch_text, profile="headless"):
    folder = f"~/.dsh/profiles/{profile}"
    bundles = ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-headless", name]
    workspace.write(
        f"{folder}/package.json", json.dumps({"dsh": {"profile": {"bundles": bundles}}})
    )
    package = {"name": name, "dsh": {"bundle": {"patch": "./cordis.patch.yml"}}}
    workspace.write(f"{folder}/node_modules/{name}/package.json", json.dumps(package))
    workspace.write(f"{folder}/node_modules/{name}/cordis.patch.yml", patch_text)


def test_later_layers_win_and_a_config_is_replaced_whole(workspace, patch):
    install_bundle(workspace, "tuning", BUDGET.format(100) + "    maxSourceBytes: 7\n")
    assert profile().instructions.max_source_bytes == 7

    patch(BUDGET.format(200), "headless")
    assert profile().instructions.max_source_bytes == 1_048_576

    patch(BUDGET.format(300))
    assert profile().instructions.max_bytes == 300


def test_a_top_level_patch_does_not_reach_into_a_web_preset(patch):
    patch(BUDGET.format(100))

    assert profile("web").instructions.max_bytes == 65_536


def test_a_patch_with_another_plugin_name_or_an_unknown_id_is_skipped(patch):
    patch([{"id": "tool-skill", "name": "other", "disabled": True}, *off("nothing-such")])

    assert profile().skills is not None


def test_rows_that_are_off_send_no_block(patch):
    patch(off("agent-instructions", "tool-skill", "compaction-basic"))

    found = profile()

    assert (found.instructions, found.skills, found.config("compaction-basic")) == (None,) * 3


def test_the_preset_chosen_in_the_web_settings_is_the_default(patch):
    config = {"default": "standard", "selectedDefault": "minimal"}
    patch([{"id": "agent-preset-registry", "config": config}], "web")

    assert (profile("web").preset, profile("web").instructions) == ("minimal", None)


def test_the_old_line_keeps_settings_and_presets_in_the_home(workspace):
    workspace.write("~/.dsh/sessions/--p--/s/session.v3.jsonl.zstd", "")
    workspace.write(
        "~/.dsh/settings.yaml",
        "agent-presets: {default: mine}\nagent-default-model: {model: deepseek-v4-pro}\n",
    )
    workspace.write(
        "~/.dsh/.agent-presets/mine/agent.cordis.yml",
        "- {id: i, name: '@deepseek-ai/dsh-agent-instructions', config: {maxBytes: 9}}",
    )

    found = profile("web")

    assert (found.line, found.preset, found.model) == ("0.1.5", "mine", "deepseek-v4-pro")
    assert found.instructions.max_bytes == 9


def test_a_repository_is_judged_without_the_users_settings(patch, monkeypatch):
    patch("not: [valid")
    monkeypatch.setenv("DSH_TOOLS_MODE", "ptc")

    assert profile(repository_only=True).config("tools") == {}


def test_a_third_party_plugin_is_unknown_not_free(workspace):
    install_bundle(workspace, "dsh-weather", "- insert: [{id: weather, name: dsh-weather}]")

    report = audit(workspace.root, profile="headless")

    assert (unknown(report), report.total.exact) == (["Plugin dsh-weather"], False)


def test_our_own_tool_is_priced_until_it_is_turned_off(workspace, patch):
    name = "dsh-context-doctor"
    install_bundle(workspace, name, f"- insert: [{{id: context-doctor, name: {name}}}]")
    on = audit(workspace.root, profile="headless").total
    patch([{"id": "context-doctor", "config": {"tool": False}}])
    without = audit(workspace.root, profile="headless").total

    assert on.exact
    assert 0 < on.tokens - on.stock_tokens <= 150
    assert without.tokens == on.stock_tokens


@pytest.mark.parametrize(
    ("rows", "what"),
    [
        ("- {id: agent-instructions, config: {maxBytes: !!js 2 ** 10}}", "maxBytes of row"),
        ("- {id: tool-web, disabled: !!js isOffline()}", "disabled of row tool-web"),
        ("- {id: tool-skill, disabled: !!js isOffline()}", "disabled of row tool-skill"),
        ("- {id: agent-instructions, disabled: !!js f()}", "disabled of row agent-instructions"),
        ("- {id: system-prompt, config: {personaPrefix: !!js read()}}", "personaPrefix of row"),
        (
            "- {id: tool-todo, config: {allowParallelInProgress: false}}",
            "tool-todo.allowParallelInProgress",
        ),
        ("- {id: system-prompt, config: {toolOrder: [bash]}}", "system-prompt.toolOrder"),
        ("- {id: plan-mode, config: {}}", "plan-mode.section"),
        ("- insert: [{id: b, name: '@deepseek-ai/dsh-skill-filesystem'}]", "row b"),
        ("- insert: [{id: p, name: '@deepseek-ai/dsh-persona', config: {prefix: a}}]", "row p"),
        ("- {id: tool-todo, inject: [weather]}", "tool-todo.inject"),
        ("- {id: agent-default-model, config: {provider: a, model: b}}", "model b from a"),
    ],
)
def test_what_the_disk_cannot_tell_is_listed(workspace, patch, rows, what):
    patch(rows)

    (item,) = unknown(audit(workspace.root, profile="headless"))

    assert what in item


def test_a_variable_that_a_dotenv_file_could_set_is_not_taken_for_unset(workspace, patch):
    patch("- {id: tool-web, disabled: !!js '!process.env.ONLINE'}")
    assert audit(workspace.root, profile="headless").total.exact

    workspace.write("~/.dsh/.env", "ONLINE=1")

    assert unknown(audit(workspace.root, profile="headless")) == ["disabled of row tool-web"]


def test_settings_that_do_not_reach_the_prompt_leave_the_figures_exact(workspace, patch):
    stock = audit(workspace.root).total
    patch(
        "- {id: session-telemetry-otel, disabled: true}\n"
        "- {id: llm-deepseek, config: {maxTokens: 8000, baseURL: !!js pick()}}\n"
    )

    assert audit(workspace.root).total == stock


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("process.env.A", "a"),
        ("process.env.B ?? 'b ?? c'", "b ?? c"),
        ("`Bearer ${process.env.A}`", "Bearer a"),
        ("'Bearer ' + process.env.A", "Bearer a"),
        ("!(process.env.B ?? process.env.C) && !process.env.A", False),
        ("process.platform === 'nowhere'", False),
        ("Number(process.env.B ?? 1000)", 1000),
        ("process.env.A ? 'x' : 'y'", Script()),
        ("process.env.A || process.exit(1) ? 1 : 2", Script()),
        ("require('fs').readFileSync('key')", Script()),
        ("(" * 9000 + "1" + ")" * 9000, Script()),
        ("!" * 249 + "1", False),
    ],
)
def test_javascript_is_recognised_or_left_unknown(source, value):
    assert Scripts({"A": "a"}, "web", "/").resolve({KEY: source}) == value


@pytest.mark.parametrize("tail", ["", "- id: tools\n  config: {mode: !!js process.env.X}\n"])
@pytest.mark.parametrize(
    "save",
    [lambda t: f"\ufeff{t}", lambda t: t.replace("\n", "\r\n"), lambda t: f"\n# Mine\n---\n{t}\n"],
    ids=["BOM", "CRLF", "comments"],
)
def test_a_patch_reads_the_same_however_it_was_saved(patch, save, tail):
    patch(save(BUDGET.format(123) + tail))

    assert profile().instructions.max_bytes == 123


@pytest.mark.parametrize("tail", ["", "- {id: tools, config: {mode: !!js process.env.X}}"])
def test_a_merge_key_merges_nothing_as_in_the_host(patch, tail):
    patch("- id: tool-skill\n  <<: {disabled: true}\n  note: =\n" + tail)

    assert profile().skills is not None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"[]\n- id: a\n  config: {{key: {SECRET}}}", "not valid YAML at line 2"),
        (f"- id: a\n  config: {{key: '{SECRET}}}\n- !!js x", "not valid YAML"),
        (f"- id: a\n  id: {SECRET}", "duplicate"),
        (f"- id: !!int {SECRET}", "not valid YAML"),
        (f"key: {SECRET}", "must be a YAML list"),
        ("# Only a comment", "must be a YAML list"),
        ("- insert: {id: a}", "must be a YAML list"),
        (BUDGET.format(SECRET), "maxBytes must be a number"),
        ("- {id: agent-instructions, config: {maxSourceBytes: 1}}", "maxBytes is required"),
        ("- insert: [{name: '@deepseek-ai/dsh-mcp-client', config: {}}]", "serverName is required"),
        ("- {id: tool-skill, config: {catalogDescriptionMaxLength: 0}}", "at least 3"),
        ("- {id: tools, config: {mode: both}}", "mode must be one of native, ptc"),
        ("- {id: system-prompt, config: {personaSuffix: 'In {{cwd}}'}}", "no variable {{cwd}}"),
        ("[]".encode("utf-16"), "it is UTF-16"),
        (f"[]\0{SECRET}", "a NUL character"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_patch_that_the_host_rejects_is_a_finding_that_quotes_no_value(
    workspace, patch, content, cause
):
    path = patch(content)

    report = audit(workspace.root, profile="headless")

    (finding,) = report.suggestions
    assert (finding.rule, finding.path) == ("rejected-config", str(path))
    assert cause in finding.text
    assert SECRET not in repr(report)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ALIAS_BOMB, "not valid YAML"),
        (ALIAS_BOMB + "  b: !!js x", "not valid YAML"),
        (f"- &a {'x' * 500_000}\n" + "- *a\n" * 9000, "not valid YAML"),
        ("[" * 100 + "]" * 100, "nested more than"),
        ("- " * 100_000, "nested too deeply"),
        ("[]" + " " * 1_100_000, "over the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_patch_past_a_limit_is_refused_in_one_line(workspace, patch, cli, content, cause):
    path = patch(content)

    outcome = cli(workspace.root, "--profile", "headless")

    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert str(path) in outcome.err
    assert cause in outcome.err
    assert SECRET not in outcome.err


@pytest.mark.skipif(os.name == "nt", reason="Windows has no FIFOs")
def test_a_fifo_for_a_patch_does_not_hang(workspace, cli):
    workspace.path("~/.dsh").mkdir()
    os.mkfifo(workspace.path("~/.dsh/cordis.patch.yml"))

    assert "not a regular file" in cli(workspace.root).err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--profile", "nope"], "no such profile"),
        (["--preset", "nope"], "the profile has standard, ptc, minimal, cordis"),
        (["--profile", "headless", "--preset", "ptc"], "has no presets"),
    ],
)
def test_an_unknown_profile_or_preset_is_refused(workspace, cli, words, message):
    outcome = cli(workspace.root, *words)

    assert outcome.status == 2
    assert message in outcome.err


def test_the_version_comes_from_the_installed_wheel(installed):
    assert (profile().version, profile().unknown) == (installed, ())


def test_an_npm_host_of_a_version_that_was_not_recorded_is_not_exact(workspace, monkeypatch):
    package = "~/lib/node_modules/@deepseek-ai/dsh"
    workspace.write(f"{package}/package.json", '{"name":"@deepseek-ai/dsh","version":"0.3.0-rc.1"}')
    script = workspace.write(f"{package}/lib/bin.js", "")
    script.chmod(0o755)
    workspace.path("~/dsh").symlink_to(script)
    monkeypatch.setenv("PATH", str(workspace.home))

    report = audit(workspace.root)

    assert (report.host.version, unknown(report)) == ("0.3.0", ["The stock prompt of DSH 0.3.0"])


def test_only_a_patch_with_javascript_loads_the_slow_parser(patch):
    patch(BUDGET.format(1) + "# `!!js` expressions allowed\n")
    code = "import sys, context_doctor as c; c.audit('.'); print('ruamel.yaml' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
