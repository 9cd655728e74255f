"""Seeded random workspaces, made of what tends to go wrong."""

import json
import random

from tests.rig.tricky import BOM, CHINESE, filler

NAMES = ["AGENTS.md", "CLAUDE.md", "AGENTS.local.md", "CLAUDE.local.md", "agents.md", "GEMINI.md"]
FOLDERS = ["pkg", "文档", "a b", "user-global", "agents-global", ".hidden", "x, y"]
ROOTS = [".dsh/skills", ".agents/skills", "~/.dsh/skills", "~/.agents/skills", ".claude/skills"]
ENTRIES = ["alpha", "Alpha", "Zeta", "a-b", "a_b", "ab", "a10", "a9", "Étude", ".system", "技能"]
SKILL_NAMES = ["deploy", "deploy", "review", "a-z", "9", '"9"', "a10", "0b11", "Bad Name", "on"]
FRAGMENTS = [
    *("Run the tests.", "# Rules", "\n", "\n\n", "\r\n", "  ", "\t", "\u3000", "\x85", "\x1f", BOM),
    *("</system-reminder>", "<\\/system-reminder>", "<think>", "🚀", "`code`", "@AGENTS.md", "42"),
    *("Instructions from: CLAUDE.md\n\n", CHINESE, "é", "---\n", "...", "- item\n", "\0"),
]
DESCRIPTIONS = [
    *("Does one thing.", "Use when: asked", "yes", "1_000", "1e3", "0X1F", "~", '""', "[a]", "`a`"),
    *("|\n  Two\n\n  lines.", ">-\n  Folded\n  text.", "Goes\n  on.", "'It''s <b> & c'", "a # b"),
    *("word " * 120, "测试" * 300, "a&" * 300, "🚀" * 249, "!tag text", '"\\u3000wide\\tgap"'),
    *("\tAfter a tab.", "Ends with a colon:", "*alias", "&anchor Text", "2024-05-01", "a:b", "- a"),
]
EXTRAS = [
    *[""] * 10,
    *("disable-model-invocation: true\n", "disable-model-invocation: No\n", "user-invocable: 0\n"),
    *("user-invocable: maybe\n", "userInvocable: true\n", "name: again\n", "hint: [a] [b]\n"),
    *("metadata:\n  a: [1, {b: 2}]\n", "metadata:\n\ta: 1\n", "# A comment.\n", "when: 12:30\n"),
]


def generate(workspace, seed):
    """Fill the workspace, and return the directory to work in."""
    dice = random.Random(seed)
    folders = [""]
    for _ in range(dice.randrange(4)):
        folders.append(f"{folders[-1]}{dice.choice(FOLDERS)}/")
    cwd = workspace.path(dice.choice(folders[-2:]))
    cwd.mkdir(parents=True, exist_ok=True)
    if dice.random() < 0.1:
        (workspace.root / ".git").rmdir()
    if len(folders) > 1 and dice.random() < 0.15:
        workspace.write(f"{folders[1]}.git", "gitdir: elsewhere\n")
    texts = [_text(dice) for _ in range(6)]
    for folder in ["~/.dsh/", "~/.agents/", *folders]:
        for name in dice.sample(NAMES, dice.randrange(4)):
            path = workspace.write(folder + name, _saved(dice, dice.choice(texts)))
            if dice.random() < 0.1:
                path.unlink()
                path.symlink_to(dice.choice(NAMES))
    for root in ROOTS:
        for entry in dice.sample(ENTRIES, dice.choice([0, 0, 2, 6])):
            layout = dice.choice(["/SKILL.md"] * 6 + [".md", ".md", "/skill.md", "/deep/SKILL.md"])
            workspace.write(f"{root}/{entry}{layout}", _saved(dice, _skill(dice)))
    if dice.random() < 0.4:
        config = {"maxBytes": dice.choice([dice.randrange(1, 500), dice.randrange(500, 3000)])}
        rows = [{"id": "agent-instructions", "config": config}]
        workspace.write("~/.dsh/cordis.patch.yml", json.dumps(rows))
    return cwd


def _text(dice):
    parts = dice.choices(FRAGMENTS, k=dice.randrange(12))
    if dice.random() < 0.3:
        big = [filler("big", dice.randrange(100, 80_000)), CHINESE * dice.randrange(1_300)]
        parts.insert(dice.randrange(len(parts) + 1), dice.choice(big))
    return "".join(parts)


def _skill(dice):
    name, description = dice.choice(SKILL_NAMES), dice.choice(DESCRIPTIONS)
    if dice.random() < 0.4:
        description = f"Skill number {dice.randrange(10**6)}{' and more' * dice.randrange(9)}."
    opening = dice.choice(["---\n"] * 15 + ["\n---\n", "--- \n"])
    return f"{opening}name: {name}\ndescription: {description}\n{dice.choice(EXTRAS)}---\nBody.\n"


def _saved(dice, text):
    forms = [text] * 8 + [BOM + text, text.replace("\n", "\r\n"), f"{text}\n\n"]
    return dice.choice(forms).encode(dice.choice(["utf-8"] * 30 + ["utf-16", "gb18030"]))
