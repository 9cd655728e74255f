import json
import re

import jsonschema
import pytest

import context_doctor
from context_doctor.features.audit.brief import brief
from context_doctor.features.audit.view import view
from context_doctor.output.terminal import Screen, width
from context_doctor.output.text import render
from scripts import report_schema
from tests.rig.encoder import count_tokens
from tests.rig.tricky import filler, skill

PARAGRAPH = "Run the whole test suite before every commit, and never skip a failing test to pass.\n"
HOSTILE = "\x1b[31m\u202e<img src=x>|[a](b)\n# `x`\x9b"


@pytest.fixture
def busy(workspace):
    """A project with something in every part of the report."""
    workspace.write("AGENTS.md", f"{PARAGRAPH}\n{filler('root', 50_000)}")
    workspace.write("CLAUDE.md", f"# Notes\n\n{PARAGRAPH}")
    workspace.write("~/.agents/skills/s1.md", skill("s1", "The user's own."))
    for n in range(150):
        workspace.write(f".dsh/skills/s{n}.md", skill(f"s{n}", f"处理第 {n // 2} 类任务。" * 8))
        workspace.write(f".dsh/skills/{'long-name-' * 9}{n}.md", skill("Bad"))
    tools = [{"name": f"t{n}", "inputSchema": {"type": "object"}} for n in range(60)]
    listing = workspace.write("tracker.json", json.dumps({"tools": tools, "nextCursor": "more"}))
    return workspace.root, listing


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_summary_fits_80_columns_and_folds_findings_of_one_kind(cli, busy, lang):
    result = cli(busy[0], "--tools", busy[1], "--lang", lang)

    lines = result.out.splitlines()
    assert (result.status, result.err) == (0, "")
    assert max(map(width, lines)) <= 80
    assert len(lines) <= 60
    assert result.out.count("(150)") == 1
    assert "\x1b" not in result.out
    assert ("每次请求" in lines[0]) == (lang == "zh")


def test_developer_detail_lists_every_finding(cli, busy):
    out = cli(busy[0], "--detail", "developer").out

    assert out.count("Skills that the host ignores") == 150


def test_the_json_adds_up_and_obeys_the_published_schema(cli, busy):
    words = ["--tools", busy[1], "--detail", "developer", "--skill-bodies", "--format", "json"]

    report = json.loads(cli(busy[0], *words).out)

    assert report_schema.PATH.read_text("utf-8") == report_schema.render()
    jsonschema.validate(report, json.loads(report_schema.render()))
    parts, tools = report["injected"], report["injected"]["tools"]
    blocks = parts["instructions"]["blockTokens"] + parts["skills"]["blockTokens"]
    assert report["total"]["tokens"] == parts["system"]["tokens"] + tools["schemaTokens"] + blocks
    assert tools["schemaTokens"] == tools["nativeTokens"] + tools["mcp"]["totalTokens"]
    assert report["receipt"]["agentsFiles"][1]["duplicateBlocks"][0]["preview"] == PARAGRAPH.strip()


def test_a_summary_holds_no_text_of_any_file(cli, busy):
    for form in ("text", "markdown", "json"):
        out = cli(busy[0], "--format", form).out
        assert "never skip" not in out
        assert "keep each change small" not in out


def test_with_anything_unknown_the_total_is_a_floor_and_never_green(workspace):
    partial = workspace.write("tracker.json", '{"tools": [], "nextCursor": "more"}')
    reports = [context_doctor.audit(workspace.root, tools=files) for files in ([], [partial])]

    whole, floor = (render(view(report, "en"), Screen(colour=True)) for report in reports)

    assert "\x1b[32m" in whole
    assert "At least" not in whole
    assert "\x1b[32m" not in floor
    assert "At least" in floor


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(("detail", "limit"), [("summary", 860), ("developer", 3_800)])
def test_the_brief_for_a_model_stays_within_its_budget(busy, lang, detail, limit):
    report = context_doctor.audit(busy[0], tools=[busy[1]], lang=lang, detail=detail)

    short = brief(report, lang)

    assert limit / 2 < count_tokens(short) <= limit
    assert report.suggestions[0].title in short


def test_a_hostile_name_stays_text_in_every_format(cli, workspace):
    workspace.write(f".dsh/skills/{HOSTILE}.md", "No front matter.\n")
    workspace.write(".dsh/skills/\udcff.md", "A name that is not UTF-8.\n")

    plain, markdown, data = (
        cli(workspace.root, "--detail", "developer", "--format", form).out
        for form in ("text", "markdown", "json")
    )

    assert not re.search("[\x1b\x9b\u202e]", plain + markdown + data)
    assert "\\x1b[31m\\u202e" in plain
    assert not re.search(r"(?<!\\)(<img|\[a\]|`x)|^# `", markdown, re.MULTILINE)
    assert [item["name"] for item in json.loads(data)["leftOut"]] == [HOSTILE, "\ufffd"]


def test_other_hosts_are_named_only_when_no_host_was_chosen(cli, workspace):
    workspace.write("~/.codex/config.toml", "")
    workspace.path("~/.dsh").mkdir()

    assert cli(workspace.root).out.splitlines()[-1].startswith("Also set up here: Codex.")
    assert "Codex" not in cli(workspace.root, "--host", "dsh").out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nowhere"], "nowhere: No such file"),
        (["AGENTS.md"], "AGENTS.md: not a directory"),
        (["--tools", "AGENTS.md"], "AGENTS.md: "),
        (["--session", "latest"], "no session"),
        (["--session", "latest", "--host", "codex"], "no session of this project"),
        (["--skill-bodies", "-1"], "0 or more"),
        (["..", "--skill-bodies", "many"], "takes a number"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(cli, workspace, monkeypatch, words, cause):
    workspace.write("AGENTS.md", "Rules.\n")
    monkeypatch.chdir(workspace.root)

    result = cli(*words)

    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_a_path_may_follow_skill_bodies(cli, workspace):
    workspace.write(".dsh/skills/a.md", skill("a"))

    report = json.loads(cli("--format", "json", "--skill-bodies", workspace.root).out)

    assert report["injected"]["skills"]["bodies"]["count"] == 1


@pytest.mark.parametrize(
    "wrong", [{"detail": "full"}, {"lang": "fr"}, {"host": "all"}, {"skill_bodies": True}]
)
def test_the_library_refuses_a_value_that_the_command_line_would(workspace, wrong):
    with pytest.raises(context_doctor.InputError, match=repr(*wrong.values())):
        context_doctor.audit(workspace.root, **wrong)


def test_the_library_takes_one_tools_file_without_a_list(workspace):
    listing = workspace.write("tracker.json", '{"tools": []}')

    reports = [context_doctor.audit(workspace.root, tools=t) for t in (listing, str(listing))]

    assert reports == [context_doctor.audit(workspace.root, tools=[listing])] * 2


CONTRACT = """
tool version cwd host.{name,version,profile,source} total.{tokens,stockTokens,severity,exact}
injected.system.tokens injected.later.{tokens,items}
injected.instructions.{root,totalTokens,blockBytes,blockTokens}
injected.instructions.files.{path,bytes,sentBytes,tokens}
injected.instructions.duplicateBlocks.{tokens,paths}
injected.skills.{catalogCount,catalogDescriptionTokens,blockBytes,blockTokens}
injected.skills.items.{name,source,path,tokens}
injected.skills.bySource.{source,count,descriptionTokens}
injected.skills.duplicateDescriptions.{name,description,count}
injected.skills.bodies.{count,totalTokens}
injected.tools.{visibleCount,schemaTokens,nativeCount,nativeTokens}
injected.tools.mcp.{totalTools,totalTokens} injected.tools.mcp.servers.{server,tools,schemaTokens}
leftOut.{kind,path,name,state,reason,line} unknown.{what,why} conflicts.name
conflicts.winner.{source,provider,path} conflicts.shadowed.{source,provider,path}
suggestions.{severity,text,rule,path,line,savesTokens}
receipt.{kind,version,detail,duplicateMcpEntries,shadowedSkills,repairPlan}
receipt.agentsFiles.{path,bytes,tokens,loadOrder}
receipt.agentsFiles.duplicateBlocks.{sha256,tokens,paths,preview}
receipt.skills.{name,source,provider,descriptionBytes} receipt.toolSchemas.totalBytes
receipt.toolSchemas.items.{name,bytes,tokens,schemaHash,server} receipt.trimmed.{status,items}
"""


def test_version_1_of_the_json_loses_no_key(cli, busy):
    """The schema is generated from the types, so it would follow a renamed field."""
    words = ["--tools", busy[1], "--detail", "developer", "--skill-bodies", "--format", "json"]
    report = json.loads(cli(busy[0], *words).out)

    for place in CONTRACT.split():
        *parents, keys = place.split(".")
        node = report
        for parent in parents:
            node = node[parent][0] if isinstance(node[parent], list) else node[parent]
        assert set(keys.strip("{}").split(",")) <= node.keys(), place


def test_a_low_fault_does_not_come_before_a_medium_saving(workspace, cli):
    rule = "Run the whole test suite and the type checker before you open a pull request."
    workspace.write("AGENTS.md", f"# A\n\n{rule}\n\nSee [it](gone.md).\n\n# B\n\n{rule}\n")

    advice = cli(workspace.root).out.partition("What to do first")[2]

    assert advice.index("  medium ") < advice.index("  low ")
