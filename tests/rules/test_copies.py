import pytest

from context_doctor.hosts.dsh.tokens import count
from context_doctor.rules import duplicates
from tests.rules.contexts import at, context, file, find, spots

RULE = "Always run `npm test` and wait 30 seconds for the linter before you open a pull request."
RULE_ZH = "提交合并请求之前，必须先运行 `npm test`，并等待 30 秒让代码检查完成。"
OTHER = "Database migrations live in their own folder and are applied by the release job."


def in_two_files(first, second):
    return find(file("AGENTS.md", f"{first}\n"), file("app/AGENTS.md", f"# App\n\n{second}\n"))


@pytest.mark.parametrize("paragraph", [RULE, RULE_ZH])
def test_a_repeated_paragraph_names_the_other_copy_and_when_it_can_go(paragraph):
    text = f"# App\n\n{paragraph}\n\n\n{OTHER}\n"

    [finding] = find(file("AGENTS.md", f"{paragraph}\n"), file("app/AGENTS.md", text))

    assert (finding.rule, finding.line) == ("duplicate-paragraph", 3)
    assert finding.path == at("app/AGENTS.md")
    assert "every agent that reads this file, in any clone, also reads AGENTS.md" in finding.text.en
    assert "AGENTS.md:1" in finding.text.en
    assert "AGENTS.md:1" in finding.text.zh


@pytest.mark.parametrize("copy", [f"- {RULE}", f"7. {RULE}", RULE.replace(" for ", "\r\nfor ")])
def test_wrapping_line_ends_and_list_markers_do_not_hide_a_repeat(copy):
    assert spots(in_two_files(RULE, copy)) == [("duplicate-paragraph", 3)]


@pytest.mark.parametrize(
    ("original", "copy"),
    [
        (RULE, RULE.replace("open", "create")),
        (RULE, RULE + " It is not slow."),
        (f"{RULE} (ABC-12)", f"{RULE} (see #34)"),
        (RULE.replace("Always", "Never"), RULE.replace("Always", "Don't")),
        (f"{RULE} {OTHER} Do not skip a step.", f"{RULE} {OTHER} It is easy to skip a file."),
        (RULE_ZH, RULE_ZH.replace("提交", "发起")),
        (RULE_ZH.replace("必须先", "不要"), RULE_ZH.replace("必须先", "禁止")),
    ],
)
def test_an_edited_copy_is_found_within_and_across_files(original, copy):
    assert spots(in_two_files(original, copy)) == [("edited-copy", 3)]
    assert spots(find(file("AGENTS.md", f"{original}\n\n{copy}\n"))) == [("edited-copy", 3)]


@pytest.mark.parametrize(
    ("original", "copy", "difference"),
    [
        (RULE, RULE.replace("Always", "Never"), "forbids"),
        (RULE, RULE.replace("Always", "Don’t"), "forbids"),
        (RULE, RULE.replace("30", "60"), "number"),
        (RULE.replace("30", "two"), RULE.replace("30", "five"), "number"),
        (RULE, RULE.replace("npm test", "pnpm test"), "command"),
        (RULE.replace("`", ""), RULE.replace("`npm test`", "yarn test"), "command"),
        (RULE_ZH, RULE_ZH.replace("必须", "不要"), "forbids"),
        (RULE_ZH, RULE_ZH.replace(" 30 ", "60"), "number"),
        (RULE_ZH, RULE_ZH.replace("npm test", "make check"), "command"),
    ],
)
def test_a_copy_that_disagrees_is_a_conflict_and_saves_nothing(original, copy, difference):
    [across] = in_two_files(original, copy)
    [within] = find(file("AGENTS.md", f"- {original}\n- {copy}\n"))

    assert (across.rule, across.saves_tokens) == (within.rule, 0) == ("conflicting-copy", 0)
    assert difference in across.text.en


@pytest.mark.parametrize(
    "text",
    [
        "- `pnpm --filter @scope/some-package build`\n- `pnpm --filter @scope/some-package test`",
        "- Tool: `mcp__some_long_server_name__spawn_agent`\n- Role: one\n\n"
        "- Tool: `mcp__some_long_server_name__spawn_agent`\n- Role: two",
        "- **npm** (on every platform, and installed for you when it is missing)\n"
        "- **uv** (on every platform, and installed for you when it is missing)",
        "- One-way copy: `tool push --all` (for personal projects only, and it can be slow)\n"
        "- Two-way copy: `tool sync --all` (for personal projects only, and it can be slow)",
        "Each unit test must finish in under 5 seconds on a laptop.\n\n"
        "Each browser test must finish in under 60 seconds on a laptop.",
        "Look for `config.yaml` in the parent directory of the project.\n\n"
        "Look for `plugins.json` in the parent directory of the project.",
        "- docs/storage/design.md — Storage design\n"
        "- docs/storage/cache-design.md — Storage cache design",
        "# A\n\n**Impact: CRITICAL (removes a server round trip)**\n\n"
        "# B\n\n**Impact: CRITICAL (removes a server round trip)**",
        "```\nconst total = items.map(price).reduce(add, 0) // wrong\n```\n\n"
        "```\nconst total = items.map(price).reduce(add, 0) // right\n```",
    ],
)
def test_parallel_statements_labels_and_examples_are_not_copies(text):
    assert find(file("AGENTS.md", text)) == []


def test_two_wordings_of_one_prohibition_do_not_conflict():
    rule = "wildcard imports in any module that other packages depend on."
    found = find(file("AGENTS.md", f"No {rule}\n\nDon't use {rule}"))

    assert [finding.rule for finding in found] == ["edited-copy"]


def test_a_paragraph_that_the_host_does_not_send_is_no_copy():
    root = file("AGENTS.md", RULE)
    cut = file("app/AGENTS.md", f"{OTHER}\n\n{RULE}\n", sent=f"{OTHER}\n\nAlways run")
    outdated = file("AGENTS.md", RULE, superseded=True)

    assert find(root, cut) == find(outdated, root) == []


def test_a_bom_that_the_host_sends_does_not_hide_the_first_paragraph():
    text = f"{RULE}\n\n{RULE}\n"

    assert spots(find(file("AGENTS.md", text, sent=f"\ufeff{text}"))) == [
        ("duplicate-paragraph", 3)
    ]


def test_a_copy_is_found_at_the_end_of_a_long_chain():
    files = [file(f"{n}/AGENTS.md", RULE if n in (9, 19) else f"# Part {n}") for n in range(20)]

    assert [finding.path for finding in find(*files)] == [at("19/AGENTS.md")]


def test_twin_files_are_one_finding_beside_their_conflicts():
    shared = f"# Notes\n\n{OTHER}\n\n{'word ' * 200}end\n\n"
    agents = file("AGENTS.md", f"{shared}{RULE}\n")
    claude = file("CLAUDE.md", f"{shared}{RULE.replace('30', '45')}\n")

    twin, conflict = find(agents, claude)

    assert spots([twin, conflict]) == [("twin-files", 1), ("conflicting-copy", 7)]
    assert twin.path == claude.path


def test_a_finding_keeps_its_subject_when_lines_move():
    [before], [after] = in_two_files(RULE, RULE), in_two_files(RULE, f"{OTHER}\n\n{RULE}")

    assert before.line != after.line
    assert before.subject == after.subject


def test_a_preview_is_short_masked_and_only_of_a_regular_file_in_the_project():
    secret = "ghp_" + "a1B2c3" * 6
    text = f"{'word ' * 29}{secret} {RULE}\n"
    own = file("~/AGENTS.md", text, scope="global")
    link = file("AGENTS.md", text, real_path=at("../elsewhere.md"))

    [private] = duplicates.duplicate_blocks(context(own, link))
    [public] = duplicates.duplicate_blocks(context(own, file("AGENTS.md", text)))

    assert (private.preview, private.paths) == ("", (own.path, link.path))
    assert (private.sha256, private.tokens) == (public.sha256, count(text))
    assert len(public.preview) == 160
    assert "word [masked]" in public.preview


def test_a_file_sent_twice_through_a_link_is_one_finding_and_no_paragraph_is_called_a_copy():
    text, real = f"{RULE}\n\n{OTHER}\n", at(".agents/AGENTS.md")

    [finding] = find(file("AGENTS.md", text, real_path=real), file(".agents/AGENTS.md", text))

    assert finding.rule == "twin-files"
    assert finding.text.en.startswith("A link makes AGENTS.md and .agents/AGENTS.md one file")
