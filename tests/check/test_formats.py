"""How a verdict is shown."""

import json
import re
from urllib.parse import unquote

import jsonschema
import pyromark
import pytest

from context_doctor.core.rulebook import TITLES
from context_doctor.features.check.rule_help import HELP
from tests.rig.repository import OTHER, PARAGRAPH, prose, skill

MARKUP = "<img src=x> [a](b) *c* `d` | @e #1 {0} \x1b[2J 文"
SECRET = "ghp_" + "x7Kq2LmN9pR4sT6vW8yZ1bC3dF5gH0jKa2B4"


@pytest.fixture
def troubled(repo):
    repo.commit({"AGENTS.md": f"{PARAGRAPH}\nRead [the guide](guide.md) first.\n"})
    repo.write(f"{MARKUP}/AGENTS.md", f"{PARAGRAPH}\n{prose(300)}\nThe token is {SECRET}\n")
    repo.write(".agents/skills/cut/SKILL.md", skill("cut", "Use when: cutting video"))
    return ["check", repo.root, "--base", "HEAD", "--budget", 200]


def test_the_terminal_says_what_failed_and_by_how_much(repo, cli):
    repo.commit({"AGENTS.md": PARAGRAPH})
    repo.write("api/AGENTS.md", OTHER)

    outcome = cli("check", repo.root, "--base", "main", "--budget", 90)

    assert outcome.out == (
        "Context check failed\n"
        "1 directory grew past the budget of 90 tokens.\n"
        f"Checked 2 directories on DSH, against main ({repo.git('rev-parse', 'HEAD')[:7]}).\n"
        "\n"
        "What changed\n"
        "  DSH  Where          What\n"
        "  +13  api/AGENTS.md  added\n"
        "\n"
        "Tokens that the repository adds to a request\n"
        "  DSH  Now  Directory  Budget\n"
        "  +22   97  api        7 over\n"
    )


def test_a_change_that_many_directories_share_takes_one_row(repo, cli):
    repo.commit({"AGENTS.md": PARAGRAPH, **{f"p{n}/AGENTS.md": OTHER for n in range(20)}})
    repo.write("AGENTS.md", f"Be brief.\n{PARAGRAPH}")

    page = cli("check", repo.root, "--base", "main", "--format", "markdown").out

    assert re.findall(r"\| (\S+) \| \d+ \| (.+) \|", page) == [("+3", "p0 and 20 more")]


@pytest.mark.parametrize("form", ["text", "markdown", "json", "sarif"])
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_no_format_holds_a_secret_a_control_character_or_this_machines_path(
    repo, cli, troubled, form, lang
):
    outcome = cli(*troubled, "--format", form, "--lang", lang)

    assert outcome.status == 1
    assert "secret" in outcome.out
    assert ("请求" in outcome.out) == (lang == "zh")
    for unwanted in (SECRET[6:], "\x1b", str(repo.root), "/repo/"):
        assert unwanted not in outcome.out


def test_markup_in_a_name_stays_text_in_the_markdown(cli, troubled):
    page = cli(*troubled, "--format", "markdown").out

    html = pyromark.html(page, options=pyromark.Options.ENABLE_TABLES)

    table = {"table", "thead", "tbody", "tr", "th", "td"}
    ours = {"h3", "h4", "p", "strong", "ul", "li", "br", *table}
    assert set(re.findall(r"<(\w+)", html)) == ours
    assert r"<td>&lt;img src=x&gt; [a](b) *c* `d` | @<!---->e #1 {0} \x1b[2J 文</td>" in html


def test_a_comment_on_a_thousand_findings_fits_a_pull_request(repo, cli):
    repo.add({f".agents/skills/s{n}/SKILL.md": "No front matter." for n in range(1000)})

    outcome = cli("check", repo.root, "--format", "markdown", "--fail-on", "low")

    assert "1,000 findings are low or worse" in outcome.out
    assert len(outcome.out) < 65_536


def test_sarif_places_each_result_in_a_file_of_the_repository(repo, cli, troubled):
    (run,) = json.loads(cli(*troubled, "--format", "sarif").out)["runs"]

    results = {result["ruleId"]: result for result in run["results"]}
    assert sorted(results) == [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert results["missing-reference"]["baselineState"] == "unchanged"
    assert (results["secret"]["baselineState"], results["secret"]["level"]) == ("new", "error")
    assert r"\[a\](b) *c* `d` | @e #1 {{0}}" in results["over-budget"]["message"]["text"]
    for result in run["results"]:
        uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        assert re.fullmatch(r"[\w./%-]+", uri, re.ASCII)
        assert repo.path(unquote(uri)).is_file()


def test_sarif_is_valid_under_its_schema(repo, cli, troubled, corpus, corpus_repo):
    schema = json.loads((corpus.parent / "reference" / "sarif-schema-2.1.0.json").read_bytes())
    repo.link("CLAUDE.md", repo.home)
    empty = ["check", repo.home]
    public = ["check", corpus_repo("ruflo"), "--budget", 8000, "--lang", "zh"]

    for words in (troubled, empty, public):
        log = json.loads(cli(*words, "--format", "sarif").out)
        jsonschema.Draft4Validator(schema).validate(log)


@pytest.mark.parametrize("form", ["text", "markdown", "json", "sarif"])
def test_a_secret_that_a_message_would_quote_is_masked(repo, cli, form):
    secret = "sk-" + "Zq8Lm3Xv9Tb2Nc7Rd4Wf6Yh1Kp5Gs0A"
    repo.write(".agents/skills/a/SKILL.md", skill("a", f"Logs in.\n{secret}: 1\n{secret}: 2"))
    repo.add({"AGENTS.md": f"@{secret}.md\n", f"{secret}.md": "Text.\n"})

    outcome = cli("check", repo.root, "--format", form)

    assert outcome.out.count("masked") == 2
    assert secret[3:] not in outcome.out


@pytest.mark.parametrize("packages", [3, 40, 300])
def test_a_monorepos_table_is_short_and_stands_for_every_directory(repo, cli, packages):
    names = [
        f"{top}/p{n}" for top in ("apps", "libs/ui", "libs/data") for n in range(packages // 3)
    ]
    repo.add({f"{name}/AGENTS.md": OTHER for name in [".", "docs", *names]})
    repo.write("libs/ui/p0/AGENTS.md", prose(300))

    page = cli("check", repo.root, "--format", "markdown", "--budget", 400).out

    rows = re.findall(r"^\| [\d,]+ \| (\S+)(?: and (\d+) more)?", page, re.MULTILINE)
    assert len(rows) <= 14
    assert sum(1 + int(more or 0) for _, more in rows) == len(names) + 2
    assert [name for name, _ in rows[:2]] == ["(root)", "libs/ui/p0"]
    assert {"apps", "docs"} <= {name.partition("/")[0] for name, _ in rows}


def test_sarif_explains_each_rule(cli, troubled):
    (run,) = json.loads(cli(*troubled, "--format", "sarif").out)["runs"]

    assert HELP.keys() == {*TITLES, "over-budget"}
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    assert "password" in rules["secret"]["fullDescription"]["text"]
    assert "Revoke it" in rules["secret"]["help"]["text"]


LONG = f"# Project\n\n{prose(600)}"
GROWTH = {
    "a section": ("api/AGENTS.md", f"# API\n\nBe brief.\n{OTHER}\n## More\n\n{PARAGRAPH}", 6),
    "a skill": (".agents/skills/ship/SKILL.md", skill("ship", "Ships it, " * 9 + "fast."), 3),
}


@pytest.mark.parametrize("what", GROWTH)
def test_sarif_puts_over_budget_on_a_line_that_the_change_wrote(repo, cli, what):
    path, text, line = GROWTH[what]
    files = {"api/AGENTS.md": f"# API\n\n{OTHER}", ".agents/skills/ship/SKILL.md": skill("ship")}
    repo.commit({"AGENTS.md": LONG, **files})
    repo.write(path, text)

    words = ("--base", "HEAD", "--budget", 100, "--format", "sarif")
    (run,) = json.loads(cli("check", repo.root, *words).out)["runs"]

    (result,) = (result for result in run["results"] if result["baselineState"] == "new")
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == (path, line)


def test_sarif_calls_the_top_directory_the_root(workspace, cli):
    workspace.write("AGENTS.md", "Run the tests.\n")

    (run,) = json.loads(cli("check", workspace.root, "--budget", "1", "--format", "sarif").out)[
        "runs"
    ]

    assert run["results"][0]["message"]["text"].startswith("Started in the root, each DSH request")
