"""The copies that `fix` keeps because their place may give them a meaning."""

import pytest

from context_doctor import propose_fix
from tests.fix.conftest import DOCS, OWN, TESTS, reasons
from tests.rig.repository import OTHER, PARAGRAPH

P, Q, T = PARAGRAPH, OTHER, TESTS
LINKED = "## Style\n\nFollow [the guide](https://example.com/style.html) in every change.\n"


def both(section):
    return section, f"{OWN}\n{section}"


STEP = "Run the benchmark and write down the median time.\n"
GUIDE = "## Style\n\nFollow the [style guide] in every change that you make.\n"
CODE = "## Loop\n\nWrite every loop over the orders that way.\n\n```\nif a:\n  b\n{}c\n```\n"

# By a part of the reason: the root's text, and a package's.
KEPT = {
    "part of the section": {
        "a negating heading": (f"- {P}", f"## Never do these\n\n- {P}- {Q}"),
        "a negating underlined heading": (f"- {P}", f"Forbidden\n=========\n\n- {P}- {Q}"),
        "a negating parent heading": (f"## Do\n\n#{T}", f"## Never\n\n#{T}"),
        "a negating lead-in": (f"{T}", f"## Tests\n\nWe dropped one rule:\n\n{P}"),
        "a repeated step": ("", f"Do these in order:\n\n- {STEP}- Bump.\n- {STEP}- Compare.\n"),
        "a repeated numbered step": ("", f"1. {STEP}2. Bump.\n3. {STEP}"),
        "a step of another procedure": (
            f"## Release\n\n#{T}\n### Tag\n\nTag.\n",
            f"## Release\n\n#{T}",
        ),
        "other indentation in code": (CODE.format(""), CODE.format("  ")),
        "another link target": (f"{LINKED}\n{P}", f"{LINKED.replace('.com', '.org')}\n{P}"),
        "a paragraph alone": (P, f"{P}\n{OWN}"),
    },
    "different titles or introductions": {
        "a negating title": (T, f"# Never do these\n\n{T}"),
        "a narrower title on the other copy": (f"# Frontend\n\n{T}", f"{T}\n{OWN}"),
        "a title for the root alone": (f"# Root package\n\n{T}", f"{T}\n{OWN}"),
        "a condition on the other copy": (f"Only on Windows.\n\n{T}", f"{T}\n{OWN}"),
        "a condition on this copy": (T, f"When you cut a release.\n\n{T}\n{OWN}"),
        "front matter": (T, f"---\npaths: ['*.c']\n---\n\n{T}\n{OWN}"),
    },
    "between the two copies": {
        "overruled in the other file": (f"{T}\n## Packages\n\nSkip a failing suite.\n", T),
        "overruled under one heading": (f"{T}\n## Tests\n\nOptional.\n", T),
        "overruled in this file": (T, f"## Old ways\n\nCommit without a test.\n\n{T}"),
        "overruled in other words": (f"{T}\n## Prototypes\n\nAnything goes in a lab.\n", T),
        "a condition in a section before": (f"## Web\n\nOthers can stop reading.\n\n{T}", T),
        "an exception in Chinese": (f"{T}\n## 原型\n\n实验代码无需检查。\n", T),
        "another preference": (f"{T}\n## Web\n\nPrefer a quick suite.\n", T),
        "a section for that folder": (f"{T}\n## In p\n\nA quick look is enough.\n", T),
        "a denial for that folder": (f"{T}\n## Layout\n\nWe do not check `p`.\n", T),
        "a lead-in in any words": (T, f"{OWN}\nContractors have an extra duty.\n\n{T}"),
        "a scope": (f"{T}\n## Scope\n\nThe top folder alone.\n", T),
        "a quoted rule": (T, f"## Retired\n\nWe dropped one policy in May.\n\n{T}"),
        "a step that is a section": ("", f"## Measure\n\n{STEP}\n{OWN}\n## Measure\n\n{STEP}"),
    },
    "depends on its file": {
        "a reference link": tuple(
            f"{GUIDE}\n## Links\n\n[style guide]: https://{n}.example\n" for n in "ab"
        ),
        "a full reference link": both("## Style\n\nFollow [it][guide] in every change.\n"),
        "a footnote": both("## Style\n\nUse tabs.[^1]\n"),
        "a definition that others use": both("## Links\n\n[guide]: https://a.example\n"),
        "a relative link": both("## Design\n\nRead [the notes](notes) before a change.\n"),
        "a path": both("## Exports\n\nList every name in `index.ts`.\n"),
        "a name in the directory": both("## Targets\n\nDocument every target of the Makefile.\n"),
        "the current directory": both("## Lint\n\nRun `ruff check .` often.\n"),
        "a path in one of two sections": (f"{T}\n## Exports\n\nSee `index.ts`.\n",) * 2,
        "an import": both("## Style\n\n@style\n"),
        "this package": both("## Status\n\nEverything in this package is frozen.\n"),
        "this anything": both("## Owner\n\nAsk before a change in this area.\n"),
        "this anything, in Chinese": both("## 状态\n\n本插件已冻结。\n"),
        "this directory, in Chinese": both("## 状态\n\n本目录已冻结。\n"),
    },
    "may set a condition": {
        "a tag around the other copy": (
            f"{DOCS}\n<on_windows>\n\n{T}\n## End\n\n</on_windows>\n",
            T,
        ),
        "a tool's region": (T, f"{OWN}\n<!-- sync:start -->\n\n{T}\n## End\n\n<!-- sync:end -->\n"),
        "a template condition": (f"{DOCS}\n{{% if ci %}}\n\n{T}", T),
    },
    "where this section is": {
        "above": (T, f"{T}\n{OWN}\nThe rule above holds for hotfixes too.\n"),
        "below, on the other copy": (f"{DOCS}\nAll that is below is obsolete.\n\n{T}", T),
        "below, in Chinese": (f"{DOCS}\n以下内容已废弃。\n\n{T}", T),
        "an anchor": (T, f"{T}\n{OWN}\nSee [how](#tests).\n"),
        "its name": (T, f"{T}\n{OWN}\nSee Tests.\n"),
        "a lead-in at the end of a section": (T, f"{OWN}\nOn a release day:\n\n{T}"),
        "a lead-in before a dividing line": (T, f"{OWN}\nOn a holiday:\n\n---\n\n{T}"),
        "an empty underlined heading": (T, f"{OWN}\nNever\n-----\n\n{T}"),
        "a bold label": (T, f"{OWN}\n**Never**\n\n{T}"),
        "an empty heading before it": (T, f"## Never do these\n\n{T}"),
        "an exception after it": (T, f"{OWN}\n{T}\n## Exceptions\n\nDocs need none.\n"),
        "numbered headings": both(f"## 2. Tests\n\n{P}"),
        "between two equal steps": (T, f"{OWN}\n{T}\n{OWN}"),
        "a task as the title": (f"# Deploying\n\n{T}", f"# Deploying\n\n{T}\n{OWN}"),
        "from this point": (f"{DOCS}\nFrom this point, nothing is binding.\n\n{T}", T),
        "a procedure": (f"# Release steps\n\n{T}", f"# Release steps\n\n{T}\n{OWN}"),
        "one of two repeated sections is named": (f"{T}\n{DOCS}", f"{T}\n{DOCS}\n{OWN}See Docs.\n"),
        "a lead-in as a sentence": (T, f"{OWN}\nOn Windows, do one more thing.\n\n{T}"),
        "a step under any title": (f"# Hotfix\n\n{T}", f"# Hotfix\n\n{OWN}\n{T}"),
        "a clean slate": (T, f"{T}\n{OWN}\nWhatever came from higher up is void.\n"),
        "a file that rejects its parent": (T, f"{T}\n{OWN}\nDisregard the top-level rules.\n"),
    },
    "twice on purpose": {
        "a step done twice": ("", f"{T}\n{T}\n## Compare\n\nCompare the two times.\n"),
        "for emphasis": ("", f"{T}\n{T}\n{OWN}\nThe repetition is deliberate.\n"),
    },
    "English and Chinese": {"Spanish": (f"{DOCS}\nLo de abajo ya no es válido.\n\n{T}", T)},
    "500 headings": {"a long file": (T, T + "".join(f"\n## F{n}\n\nA.\n" for n in range(499)))},
    "would join": {"before an underlined heading": ("", f"{T}{T}\nLint\n----\n\nBe strict.\n")},
    "generated": {"a generated file": (T, f"{T}\n{OWN}\n> Generated by a tool.\n")},
    "UTF-8": {"another encoding": (T, f"{T}\n{OWN}caf".encode() + b"\xe9\n")},
}


@pytest.mark.parametrize(("reason", "case"), [(r, case) for r in KEPT for case in KEPT[r]])
def test_a_copy_stays_where_its_place_may_give_it_meaning(workspace, reason, case):
    root, package = KEPT[reason][case]
    for name, text in {"AGENTS.md": root, "p/AGENTS.md": package, "p/Makefile": ""}.items():
        workspace.write(name, text)

    fix = propose_fix(workspace.root)

    assert fix.diff == ""
    assert reason in reasons(fix)
