"""`explain FILE`: the sections, the cut, the directories and the causes."""

import json
import shlex

import pytest

import context_doctor
from tests.rig.encoder import count_tokens
from tests.rig.repository import git

LAYOUT = "## Layout\n\n```\n" + "".join(f"src/part{n}/  the part number {n}\n" for n in range(80))
GUIDE = f"This is a shop.\n\n{LAYOUT}```\n\n## Safety\n\nNever push to main.\n"


def filler(size):
    return "".join(f"## Topic {n}\n\n{'word ' * 200}\n\n" for n in range(size // 1_000))


def test_sections_have_their_kind_and_add_up_to_the_file(project):
    project.write({"AGENTS.md": GUIDE})

    [item] = project.items("AGENTS.md")

    rows = [(row["heading"], row["line"], row["kind"]) for row in item["sections"]]
    assert rows == [("", 1, "reference"), ("Layout", 3, "reference"), ("Safety", 88, "rules")]
    tokens = sum(row["tokens"] for row in item["sections"])
    assert tokens == item["hosts"][0]["tokens"] == count_tokens(GUIDE)


@pytest.mark.parametrize("form", [lambda text: "\ufeff" + text, lambda t: t.replace("\n", "\r\n")])
def test_a_saved_form_has_the_same_sections(project, form):
    project.write({"AGENTS.md": form(GUIDE)})

    for host in ("dsh", "codex", "claude"):
        [item] = project.items("AGENTS.md", "--host", host)
        assert [(row["heading"], row["line"]) for row in item["sections"]][1:] == [
            ("Layout", 3),
            ("Safety", 88),
        ]


def test_what_claude_code_strips_costs_nothing_and_lines_stay_the_files(project):
    project.write({"CLAUDE.md": f"<!--\n{'a note ' * 300}\n-->\n\n# Rules\n\nBe kind.\n"})

    [item] = project.items("CLAUDE.md", "--host", "claude")

    rows = [(row["heading"], row["line"], row["tokens"]) for row in item["sections"]]
    assert rows == [("Rules", 5, item["hosts"][0]["tokens"])]


def test_the_command_that_it_names_saves_what_it_says(project):
    project.write({"AGENTS.md": GUIDE})
    git(project.root, "add", "--all")
    before = context_doctor.audit(project.root, host="dsh").total.tokens

    [item] = project.items("AGENTS.md")
    project.workspace.write(
        "../move.diff", project.cli(*shlex.split(item["contents"]["command"])[1:]).out
    )
    git(project.root, "apply", "../move.diff")

    assert item["contents"]["moves"] == ["AGENTS.md#Layout"]
    after = context_doctor.audit(project.root, host="dsh").total.tokens
    assert before - after == item["contents"]["savesTokens"] > 0


def test_the_cut_is_shown_at_its_section(project):
    text = filler(40_000)
    project.write({"AGENTS.md": text})
    line = text[:32_768].count("\n") + 1

    codex, screen = project.hosts("AGENTS.md")["codex"], project.ask("AGENTS.md").out

    assert (codex["state"], codex["line"]) == ("truncated", line)
    assert f"Codex cuts the file at line {line};" in screen
    assert [
        row.split("## ")[1].split()[1] for row in screen.split("\n") if row.endswith(" cut")
    ] == [str(text[:32_768].count("## ") - 1)]


def test_the_directories_where_a_budget_drops_it_name_the_file_to_shorten(project):
    project.write({"AGENTS.md": GUIDE, "big/AGENTS.md": filler(64_000), "small/AGENTS.md": "Hi\n"})

    dsh = project.hosts("AGENTS.md")["dsh"]

    assert project.areas(dsh) == [("", "tree", "sent"), ("/big", "tree", "dropped")]
    assert "Shorten big/AGENTS.md" in dsh["directories"][1]["remedy"]
    assert project.states("../AGENTS.md", cwd="big") == ["dropped", "sent", "sent"]


def test_a_nested_file_is_sent_from_its_own_directory(project):
    project.write({"api/AGENTS.md": GUIDE})

    for delivery in project.hosts("api/AGENTS.md").values():
        assert (delivery["state"], delivery["tokens"]) == ("not-read", 0)
        assert project.areas(delivery) == [("/api", "tree", "sent")]
        assert ("adds it once" in delivery["reason"]) == (delivery["host"] != "codex")


def test_an_import_reaches_only_directories_that_hold_it(project):
    project.write({"CLAUDE.md": "@docs/style.md\n", "docs/style.md": "Use tabs.\n"})

    hosts = project.hosts("docs/style.md")

    assert project.areas(hosts["claude"]) == [
        ("", "itself", "sent"),
        ("", "below", "not-read"),
        ("/docs", "itself", "sent"),
    ]
    assert "@ import" in hosts["dsh"]["reason"]


def test_an_imported_agents_file_is_not_told_to_be_imported(project):
    project.write({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": GUIDE})

    assert "Approve" in project.hosts("../AGENTS.md", cwd="src")["claude"]["reason"]


@pytest.mark.parametrize(
    ("files", "word", "states", "words"),
    [
        ({"AGENTS.md": "A\n", "CLAUDE.md": "B\n"}, "AGENTS.md", "sent sent shadowed", "@AGENTS.md"),
        ({"AGENTS.md": "A\n", "CLAUDE.md": "A\n"}, "CLAUDE.md", "duplicate duplicate sent", "same"),
        ({"AGENTS.md": "A\n", "CLAUDE.md": "-> AGENTS.md"}, "AGENTS.md", "sent sent sent", "root"),
        ({"AGENTS.md": "-> gone.md"}, "AGENTS.md", "invalid invalid invalid", "link to nothing"),
        ({"agents.md": "A\n"}, "agents.md", "not-read not-read not-read", "Letter case"),
        ({"AGENTS.md": "See [it](a.md).\n", "a.md": "A\n"}, "a.md", "not-read " * 3, "AGENTS.md:1"),
        ({"~/.claude/CLAUDE.md": "A\n"}, "~/.claude/CLAUDE.md", "not-read not-read sent", "root"),
        ({".claude/rules/sql.mdc": "A\n"}, "sql", "not-read not-read invalid", "end in .md"),
        ({".claude/rules/sql.md": "A\n"}, "sql", "not-read not-read sent", "put its text in"),
        (
            {".claude/rules/sql.md": "---\npaths: ['*.sql']\n---\nA\n", "a.sql": ""},
            "sql",
            "not-read not-read hidden",
            "remove the key at .claude/rules/sql.md:2",
        ),
        ({".mcp.json": "{,}"}, ".mcp.json", "not-read not-read invalid", "ignores this whole file"),
        ({".claude/settings.json": {}}, ".claude/settings.json", "not-read " * 3, "a config file"),
    ],
)
def test_each_cause_is_named(project, files, word, states, words):
    project.write(files)

    assert project.states(word) == states.split()
    assert words in " ".join(project.ask(word).out.split())


def test_no_secret_and_no_body_is_printed(project):
    key = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    project.write({"AGENTS.md": f"{LAYOUT.replace('Layout', key)}```\n", ".env": "# hunter2\n"})

    for word in ("AGENTS.md", ".env"):
        for form in ("text", "json", "markdown"):
            printed = project.ask(word, "--format", form).out
            assert not [bit for bit in (key[:14], "hunter2", "part number") if bit in printed]


def test_the_library_gives_what_the_command_prints(project):
    project.write({"AGENTS.md": GUIDE})

    result = context_doctor.explain("AGENTS.md", project.root, host="codex", lang="zh")

    printed = json.loads(project.ask("AGENTS.md", "--host", "codex", "--format", "json").out)
    assert result.items[0].hosts[0].tokens == printed["items"][0]["hosts"][0]["tokens"] > 0
    assert "已发送：根目录及其下层。" in project.ask("AGENTS.md", "--lang", "zh").out
    with pytest.raises(context_doctor.InputError, match="unknown host"):
        context_doctor.explain("AGENTS.md", project.root, host="emacs")


def test_without_git_the_directories_are_found_on_disk(project, monkeypatch):
    project.write({"AGENTS.md": GUIDE, "big/AGENTS.md": filler(64_000)})
    monkeypatch.setenv("PATH", "")

    assert project.areas(project.hosts("AGENTS.md")["dsh"])[1] == ("/big", "tree", "dropped")


def test_every_config_file_that_claude_code_reads_is_known_as_one(project):
    plugin = "~/.claude/skills/kit"
    files = ["~/.claude/settings.json", ".claude/settings.local.json", f"{plugin}/hooks/hooks.json"]
    project.write({**dict.fromkeys(files, "{}"), ".mcp.json": {"mcpServers": {}}})
    project.write({f"{plugin}/.claude-plugin/plugin.json": {"name": "kit"}})

    for file in (*files, ".mcp.json", f"{plugin}/.claude-plugin/plugin.json"):
        assert "a config file" in project.hosts(file, "--host", "claude")["claude"]["reason"]
