"""What a move leaves in place, what it writes to the linked file, and what it declines."""

import pytest

from context_doctor import propose_fix
from tests.fix.conftest import track
from tests.rig.repository import git

FACTS = "".join(f"Worker {n} drains queue {n} once a minute.\n" for n in range(30))
QUEUES = f"## Queues\n\n{FACTS}"
FACT = "Each job waits in its queue until a worker is free to take it."
MORE = "(more in the linked file)"
SECRET = "ghp_" + "x7Kq2LmN9pR4sT6vW8yZ1bC3dF5gH0jKa2B4"


def apply(repo, path=".", **options):
    fix = propose_fix(repo.path(path), **options)
    if fix.diff:
        git(repo.root, "apply", "--index", stdin=fix.diff.encode())
    return fix


def left_after_the_pointer(repo, text):
    track(repo, {"AGENTS.md": f"{QUEUES}\n{text}\n"})
    apply(repo, move="AGENTS.md#Queues")
    assert f"{QUEUES}\n{text}\n" in repo.read("agent-docs/queues.md")
    return "\n\n".join(repo.read("AGENTS.md").rstrip().split("\n\n")[2:])


def test_the_heading_and_a_pointer_take_the_place_of_a_section(repo):
    tests = f"## Testing\n\n### Unit tests\n\n{FACTS}\n### Fixtures\n\nThey are in `data`.\n"
    track(repo, {"api/AGENTS.md": f"# API\n\n{tests}\n## Style\n\nUse tabs.\n"})

    fix = apply(repo, move="api/AGENTS.md#testing")

    assert repo.read("api/AGENTS.md") == (
        "# API\n\n## Testing\n\nBefore you write or run tests, read "
        "[the notes on Unit tests and Fixtures](agent-docs/testing.md) "
        "(`api/agent-docs/testing.md` from the repo root).\n\n## Style\n\nUse tabs.\n"
    )
    assert repo.read("api/agent-docs/testing.md").endswith(f"\n\n{tests}")
    (moved,) = fix.moves
    assert (moved.section, moved.line, moved.kind) == ("api/AGENTS.md#Testing", 3, "reference")
    assert moved.saved_tokens == next(s.saved_tokens for s in fix.savings if s.host == "dsh")


def test_the_pointer_also_names_the_occasion_of_a_subsection_on_another_subject(repo):
    track(repo, {"AGENTS.md": f"## Commands\n\n{FACTS}\n### Architecture\n\n{FACTS}"})

    apply(repo, move="AGENTS.md#Commands")

    assert "run the project, or before a change that spans components," in repo.read("AGENTS.md")


def test_the_pointer_names_a_subsection_whose_text_lies_deeper_or_partly_stays(repo):
    small = "".join(f"### Tool {n}\n\nIt is small.\n\n" for n in range(9))
    large = f"### Releasing\n\n#### Steps\n\n{FACTS}\n### Testing\n\n{FACTS}\nNever skip one.\n"
    track(repo, {"AGENTS.md": f"## Commands\n\n{small}{large}"})

    apply(repo, move="AGENTS.md#Commands")

    assert (
        ", or before you release or deploy, or before you write or run tests, "
        "read [the notes on Releasing, Testing, Tool 0,"
    ) in repo.read("AGENTS.md")


def test_a_chinese_file_gets_a_chinese_pointer(repo):
    facts = "".join(f"- 第 {n} 个队列每分钟清空一次，由后台任务处理。\n" for n in range(30))
    track(repo, {"AGENTS.md": f"## 二、消息队列\n\n{facts}- 禁止手动清空队列。\n"})

    apply(repo, move="AGENTS.md#二、消息队列")

    assert repo.read("AGENTS.md") == (
        "## 二、消息队列\n\n任务涉及“消息队列”时，请先阅读[详细说明]"
        "(agent-docs/消息队列.md)（相对仓库根目录）。\n\n- 禁止手动清空队列。\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        "You must\nsign each job.",
        "Do\nnot retry.",
        "Do **not** retry.",
        "Always run:\n\n```sh\nmake drain\n```",
        "**Never:**\n\n- retry\n- skip",
        "Never retry a job.\n\nUnless it timed out.",
        "The lock has a lease.\n\nIt must be renewed.",
        "To drain:\n\n1. Stop the worker.\n2. Never skip the backup.\n3. Start it.",
        "### Hard rules\n\n- Sign each job.",
        "### Never retry",
        "### Despliegue\n\nNunca edites los archivos del servidor para las pruebas.",
        "<!-- lint: off -->",
        "@docs/queues.md",
        "<rules>\n\nNever retry.\n\n</rules>",
        "You cannot retry a job.",
        "Never edit a job.\n\nUse flags instead:\n\n```sh\njob set --title\n```",
        "A signature is required.",
        "Do <b>not</b> retry.",
        "> Do\n> not retry.",
        "⚠️ Back up first.",
        "禁用 npm。",
        "千万别重试。",
        "Things to avoid:\n\n- retries",
        "### Anti-patterns\n\n- Retries.",
        "| Do | Avoid |\n|-|-|\n| wait | retry |",
        "On production:\n\n```sh\nmake drain\n```\n\nNever run that twice.",
        "<details><summary>Never do these</summary>\n\n- retry\n\n</details>",
        "### Files\n\nDo not touch:\n\n#### Vendor\n\n- `vendor/`",
        "Never edit the generated files.\n\n- `a.ts`\n- `b.ts`",
        f"{FACT} {FACT} {FACT} Never edit the generated files.\n\n- `a.ts`\n- `b.ts`",
        "- **Not accepted:**\n  - plugins",
        "- 令牌是真实凭证：不写入文件，不出现在日志里",
        "- 不提交生成的文件",
        "提交前，请确保：\n\n- [ ] 别名正确\n- [ ] 测试通过",
        "**核心要求**：\n\n- 代码清晰\n- 结构合理",
        f"**Key principles:**\n\n- {FACT}\n- Small steps.",
        "- Tier 1: GitHub.\n- Tier 2: conda, which must have a recent release.",
        "### Security\n\nTokens last an hour.",
        '<a id="lock"></a>The lock has a lease.',
        "See **@docs/queues.md**.",
    ],
)
def test_a_hard_rule_stays_with_all_that_it_needs(repo, text):
    assert left_after_the_pointer(repo, text) == text


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"On Windows:\n\n- {FACT}\n- Never fork.", f"On Windows:\n\n- Never fork.\n- {MORE}"),
        (f"On Windows:\n\n* Never fork.\n* {FACT}", f"On Windows:\n\n* Never fork.\n* {MORE}"),
        (f"- Mail\n  - {FACT}\n  - Never retry.\n- Logs", "- Mail\n  - Never retry."),
        ("- 不同的队列互不影响，各自排队。\n- 不过它很慢。\n- Never fork.", "- Never fork."),
        (
            "### A\n\nFact.\n\n#### B\n\nNever fork.\n\n### C\n\nFact.",
            "### A\n\n#### B\n\nNever fork.",
        ),
        ("**Files:**\n\n- a\n\n**Locks:** never fork.", "**Locks:** never fork."),
        ("- It sets NO_COLOR.\n- 统计不准确。\n- Never fork.", "- Never fork."),
        (f"- {FACT}\n- Use pnpm.\n- 使用 uv 管理依赖", "- Use pnpm.\n- 使用 uv 管理依赖"),
        ("### Code style\n\n- Tabs.\n\n```\nx\n```", "### Code style\n\n- Tabs."),
        (
            "1. {0}\n2. {0}\n3. Never fork.\n4. {0}\n5. {0}".format("Wait." * 60),
            "1. (1-2: see the linked file)\n3. Never fork.\n4. (4-5: see the linked file)",
        ),
        ("**Example:**\n\n```\nx\n```\n\nNever fork.", "Never fork."),
        ("Never fork. Jobs queue.\n\n- A fact.", "Never fork. Jobs queue."),
        ("### Critical Implementation Details\n\nA fact.", ""),
        ("**Linux**\n\nA fact.\n\nNever fork.", "**Linux**\n\nNever fork."),
        (
            "| a | b |\n|-|-|\n| x | fine |\n| y | never |",
            f"| a | b |\n|-|-|\n| y | never |\n| {MORE} |",
        ),
        (
            f"```\n{FACTS}\n# Never on main\nmake reset\n```",
            "```\n...\n# Never on main\nmake reset\n```",
        ),
    ],
)
def test_the_text_around_a_hard_rule_leaves(repo, text, left):
    assert left_after_the_pointer(repo, text) == left


@pytest.mark.parametrize(
    "text",
    [
        "| Name |\n|-|\n| mail |\n\nDo not invent names: pick from this table.",
        "Never edit a file in this list. They are built.\n\n- `a.ts`\n- `b.ts`",
        "### 范围\n\n- 本节仅适用于发布。\n\n### 格式\n\n- 禁止重复条目。",
    ],
)
def test_what_a_hard_rule_names_or_is_limited_by_stays(repo, text):
    assert left_after_the_pointer(repo, text) == text


def test_links_out_of_and_into_a_section_still_resolve(repo):
    links = "[a](./docs/a.md) ![b](b.png) [c](#style) [d](#retries) [e](https://e.example) [f][f]"
    text = f"{QUEUES}\n{links} `[g](g.md)`\n\n### Retries\n\nThree.\n\n### Limits\n\nTen.\n"
    files = {"AGENTS.md": f"{text}\n## Style\n\nTabs.\n\n[f]: docs/f.md\n"}
    track(repo, files | {"README.md": "See [limits](AGENTS.md#limits).\n"})

    apply(repo, move="AGENTS.md#Queues")

    linked = repo.read("agent-docs/queues.md")
    assert "[a](../docs/a.md) ![b](../b.png) [c](../AGENTS.md#style) [d](#retries)" in linked
    assert "[e](https://e.example) [f][f] `[g](g.md)`" in linked
    assert linked.endswith("\n\n[f]: ../docs/f.md\n")
    assert "### Limits\n\nSee [Limits](agent-docs/queues.md#limits).\n" in repo.read("AGENTS.md")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('<img src=a.png> <A HREF="b.md">', '<img src=../a.png> <A HREF="../b.md">'),
        ("``a ` [b](b.md)`` and src=dist", "``a ` [b](b.md)`` and src=dist"),
        ("[a][The  guide]", "[a][The  guide]\n\n[the guide]:\n  ../guide.md"),
    ],
)
def test_links_in_rarer_forms_still_resolve(repo, old, new):
    track(repo, {"AGENTS.md": f"{QUEUES}\n{old}\n\n## End\n\n[the guide]:\n  guide.md\n"})

    apply(repo, move="AGENTS.md#Queues")

    assert repo.read("agent-docs/queues.md").endswith(f"\n\n{new}\n")


def test_a_linked_file_that_only_this_clone_ignores_is_declined(repo):
    track(repo, {"AGENTS.md": QUEUES})
    repo.write(".git/info/exclude", "agent-docs/\n")

    assert "ignore" in apply(repo, move="AGENTS.md#Queues").declined[0].reason


def test_a_name_that_differs_only_in_letter_case_is_taken(repo):
    track(repo, {"AGENTS.md": QUEUES, "agent-docs/Queues.md": "Mine.\n"})

    assert apply(repo, move="AGENTS.md#Queues").moves[0].to == "agent-docs/queues-2.md"


@pytest.mark.parametrize(
    "text", ["Log in as admin / {}", "Passphrase:\n\n```\n{}\n```", "Credentials: admin, {}"]
)
def test_a_password_made_of_words_is_not_printed(repo, text):
    track(repo, {"AGENTS.md": f"{QUEUES}\n{text.format('BlueTigerRunsFast')}\n"})

    fix = apply(repo, move="AGENTS.md#Queues")

    assert (fix.diff, "secret" in fix.declined[0].reason) == ("", True)


@pytest.mark.parametrize(
    "text",
    [
        f"## Communication\n\n### Questions\n\n{FACTS}",
        f"## Handoff Protocol\n\n{FACTS}",
        f"## Skill routing\n\n{FACTS}",
        f"## Agent 工作流\n\n{FACTS}",
        f"## Reading order\n\n{FACTS}",
        f"## 读取顺序\n\n{FACTS}",
        f"## Table of Contents\n\n{FACTS}",
        f"## Coordinator\n\nYou are the coordinator.\n\n### Customers\n\n{FACTS}",
    ],
)
def test_a_target_leaves_what_every_task_needs(repo, text):
    track(repo, {"AGENTS.md": f"# Guide\n\n{text}"})

    assert apply(repo, target="50%").diff == ""


@pytest.mark.parametrize("heading", ["Wire protocol", "Priority of the queued jobs"])
def test_a_target_takes_a_technical_section_with_such_a_word(repo, heading):
    track(repo, {"AGENTS.md": f"# Guide\n\n## {heading}\n\n{FACTS}"})

    assert apply(repo, target="50%").moves


@pytest.mark.parametrize("heading", ["Project overview", "About Parcel", "What is Parcel?"])
def test_the_opening_of_an_overview_stays(repo, heading):
    track(repo, {"AGENTS.md": f"# A\n\n## {heading}\n\nParcel ships parcels.\n\n{FACTS}"})

    assert apply(repo, target="50%").moves
    assert repo.read("AGENTS.md").endswith("\n\nParcel ships parcels.\n")


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("```sh\n{}```", "the commands"),
        ("{}\n### Mail\n\nA.\n\n### Logs\n\nB.", "the notes on Mail, Logs and more"),
        ("Prefer `Cargo.toml` to `Cargo.lock`. {}", "the guidelines"),
        ('It sets `"1.2.3"` and `key=value`. {}', "the notes"),
        ("```mermaid\n{}```", "the diagram"),
        ("- **Mail**: slow.\n- **Note**: odd.\n- **Logs**: {}", "the notes on Mail, Logs and more"),
        ("### a[0]\n\nA.\n\n### Mail\n\nB.\n\n### Logs\n\n{}", "the notes on a0, Mail and Logs"),
    ],
)
def test_the_link_says_what_the_file_holds(repo, text, summary):
    heading = "## The life of a job in the old queue"
    track(repo, {"AGENTS.md": f"# Guide\n\n{heading}\n\n{text.format(FACTS)}\n"})

    apply(repo, target="50%")

    link = f"[{summary}](agent-docs/life-job-in-old-queue.md) (from the repo root)"
    assert f"\nWhen a task involves this topic, read {link}.\n" in repo.read("AGENTS.md")


def test_twins_stay_equal_and_keep_their_bom_and_line_ends(repo):
    text = "\ufeff" + f"{QUEUES}\n- Never fork.\n- Never wait.\n".replace("\n", "\r\n")
    track(repo, {"AGENTS.md": text, "CLAUDE.md": text})

    apply(repo, move="CLAUDE.md#Queues")

    new = repo.read("AGENTS.md")
    assert new == repo.read("CLAUDE.md") != text
    assert new.startswith("\ufeff## Queues\r\n")
    for written in (new, repo.read("agent-docs/queues.md")):
        assert written.count("\n") == written.count("\r\n") == written.count("\r")


@pytest.mark.parametrize(
    ("source", "heading", "target"),
    [
        (".claude/rules/queues.md", "Queues", "agent-docs/queues-2.md"),
        ("AGENTS.md", "Agents", "agent-docs/agents-notes.md"),
        ("a b/.claude/CLAUDE.md", "../C# (new)", "a b/agent-docs/c.md"),
    ],
)
def test_the_linked_file_is_new_and_no_host_loads_it(repo, source, heading, target):
    track(repo, {source: f"## {heading}\n\n{FACTS}", "agent-docs/queues.md": "Mine.\n"})

    fix = apply(repo, move=f"{source}#{heading}")

    assert [moved.to for moved in fix.moves] == [target]
    assert repo.read("agent-docs/queues.md") == "Mine.\n"


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"AGENTS.md": f"<!-- Generated by a tool -->\n{QUEUES}"}, "generated"),
        ({"AGENTS.md": f"<!-- x:START -->\n{QUEUES}<!-- x:END -->\n"}, "generated"),
        ({"AGENTS.md": f"{QUEUES}\nToken: {SECRET}\n"}, "line 34, which seems to hold a secret"),
        ({"AGENTS.md": QUEUES + "### More\n" * 1_000}, "over 1,000 headings"),
        ({"AGENTS.md": "## Queues\n\nNever fork.\n"}, "cost as much"),
        ({"AGENTS.md": QUEUES, ".gitignore": "agent-docs/\n"}, "ignore"),
        ({"AGENTS.md": QUEUES, "agent-docs": "A file.\n"}, "not a folder"),
    ],
)
def test_a_move_that_is_not_safe_is_declined(repo, files, reason):
    track(repo, files)

    fix = apply(repo, move="AGENTS.md#Queues")

    assert (fix.diff, fix.moves) == ("", ())
    assert reason in fix.declined[0].reason


@pytest.mark.parametrize(
    "name",
    [
        "ReadBeforeWriteMiddleware",
        "fileURLToPath",
        "Uint8Array",
        "Context7",
        "X-Hub-Signature-256",
        "user/repo#123",
        "2-vCPU",
    ],
)
def test_a_name_from_the_code_is_not_taken_for_a_secret(repo, name):
    track(repo, {"AGENTS.md": f"{QUEUES}\nIt calls `{name}`.\n"})

    assert apply(repo, move="AGENTS.md#Queues").moves


@pytest.mark.parametrize(
    "word",
    ["Blue-Tiger-42", "prod-DB-42", "staging.DB.42", "X7-kq-M2-zp", "x7Kq2LmN9pR4\\u00e9"],
)
def test_a_password_that_resembles_such_a_name_is_not_printed(repo, word):
    track(repo, {"AGENTS.md": f"{QUEUES}\nIt takes `{word}`.\n"})

    assert apply(repo, move="AGENTS.md#Queues").diff == ""


def test_a_section_beside_a_generated_region_moves(repo):
    region = "<!-- BEGIN index: do not edit -->\n## Index\n\nA list.\n<!-- END index -->\n\n"
    track(repo, {"AGENTS.md": region + QUEUES})

    assert apply(repo, target="50%").target.reached
    assert repo.read("AGENTS.md").startswith(region)


def test_a_move_is_declined_if_an_untracked_twin_would_then_be_sent(repo):
    track(repo, {"AGENTS.md": QUEUES})
    repo.write("CLAUDE.md", QUEUES)

    fix = apply(repo, move="AGENTS.md#Queues")

    assert fix.diff == ""
    assert "would grow" in fix.declined[0].reason


def test_a_target_names_the_line_of_a_secret_that_blocks_it(repo):
    track(repo, {"AGENTS.md": f"{QUEUES}\n## Mail\n\n{FACTS}\nToken: {SECRET}\n"})

    assert "line 67" in apply(repo, target="90%").target.blockers[0].reason


@pytest.mark.parametrize(
    ("words", "names"),
    [
        (["--move", "AGENTS.md#Queus"], ["'Queues'"]),
        (["--move", "AGENTS.md#Notes"], ["'Queues > Notes'", "'Mail > Notes'"]),
        (["--move", "AGENTS.md"], ["'Queues'"]),
        (["--move", "AGENT.md#Queues"], ["'AGENTS.md'"]),
        (["--target", "half"], ["50%", "4000"]),
        (["--target", "101%"], ["50%"]),
        (["--target", ""], ["50%"]),
        (["--hide", "nothing"], ["no skill 'nothing'"]),
        (["--host", "vim"], ["dsh, codex, claude"]),
    ],
)
def test_a_bad_argument_gives_one_line_with_the_candidates(repo, cli, words, names):
    track(repo, {"AGENTS.md": f"{QUEUES}\n### Notes\n\nA.\n\n## Mail\n\n### Notes\n\nB.\n"})

    outcome = cli("fix", repo.root, *words)

    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert all(name in outcome.err for name in names)
