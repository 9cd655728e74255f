import pytest

from tests.rules.contexts import file, find


@pytest.fixture
def missing(workspace):
    for name in ("docs/guide.md", "app/src/main.py", "server/tests/test_api.py", "tests/a.py"):
        workspace.write(name, "")
    workspace.write("dist/old.js", "")
    workspace.write(".tasks/README.md", "")
    workspace.write(".gitignore", "\ufeff/dist/\r\n*.local.md\r\n")

    def targets(text, name="AGENTS.md", **fields):
        root = workspace.root
        findings = find(file(name, text, root=root, **fields), root=root)
        return [(f.subject, f.line) for f in findings if f.rule == "missing-reference"]

    return targets


def test_a_link_or_a_path_to_a_file_that_is_gone_is_reported_at_its_line(missing):
    text = "Read [this](setup.md#install)\nand `docs/style.md`.\n\n- 入口见 `app/src/cli.py`。\n"

    assert missing(text) == [("setup.md", 1), ("docs/style.md", 2), ("app/src/cli.py", 4)]


def test_a_path_may_start_at_the_file_at_any_folder_above_it_or_at_a_top_folder(missing):
    text = "`src/main.py`, `docs/guide.md`, [guide](../docs/guide.md), `tests/test_api.py`"

    assert missing(text, "app/AGENTS.md") == []


@pytest.mark.parametrize(
    "text",
    [
        "[site](https://example.com/a.md) [mail](mailto:a@b.c) [top](#top) [up](../other/a.md)",
        "[guide](docs/guid%65.md) and `[text](target.md)`",
        "`docs/*.md`, `docs/<name>.md`, `docs/vX.Y.Z.md`, `~/docs/a.md`, `@scope/name.js`",
        "The bundle is `dist/main.js`; see [yours](docs/notes.local.md).",
        "Its tests live in `tests/test_EventNameHere.py` or `tests/MyEvent.py`.",
        "The plan is `.tasks/plan.md`.",
        "Create `docs/plan.md` first.",
        "See `docs/plan.md` in that repo.",
        "先创建 `docs/plan.md`。",
        "In a plugin, `plugin/index.ts` is the entry.",
        "```\nsee [this](gone.md)\n```",
        "[a](a.md) [b](b.md) [c](c.md) [d](d.md) [e](e.md): a checkout of some other tree",
    ],
)
def test_what_need_not_exist_here_is_not_reported(missing, text):
    assert missing(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "- Under `.agents/skills`, read `docs/RUNBOOK.md` first.",
        "- `docs/RUNBOOK.md` lies in .agents/skills/.",
        "Everything is in `.agents/skills/`:\n\n- Start here.\n- `docs/RUNBOOK.md`",
        "## Skills (.agents/skills)\n\n### Reading\n\nSee `docs/RUNBOOK.md`.",
        "| Folder | File |\n|-|-|\n| `.agents/skills` | `docs/RUNBOOK.md` |",
        "手册位于.agents/skills下的 `docs/RUNBOOK.md`。",
    ],
)
def test_a_path_may_start_at_a_folder_that_the_text_around_it_names(missing, workspace, text):
    assert [target for target, _ in missing(text)] == ["docs/RUNBOOK.md"]

    workspace.write(".agents/skills/docs/RUNBOOK.md", "")

    assert missing(text) == []


def test_a_global_file_speaks_of_other_projects_too(missing):
    assert missing("See [this](gone.md).", scope="global") == []
