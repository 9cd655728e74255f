"""Workspaces made from a seed: awkward text, links, settings and budgets in random mixtures."""

import json
import random
import re
import time

FOLDERS = ("", "s/", "s/t/")
NAMES = ("a", "b", "B", "c-d", "c_d", "e1", "e10", "init", "run", "x y", "中")
_PLAIN = ("alpha", "beta", "中文", "测试", "é", "😀")
_AWKWARD = "a:b <tag> & when: #1 'q' \"d\" - * _ 100% / {a} [b] | > ! ` @"
_IMPORTS = "i1.md i2.md docs/i3.md ../i1.md ./i2.md ~/hi.md AGENTS.md ../AGENTS.md n.txt gone.md"
_BLOCKS = (
    *("{words}", "# {words}", "\t{words}", "---", "[x]: a.md", "<!-- a --><!-- b -->  "),
    *("@{file}", "see @{file}.", "- {words}\n- @{file}", "`@{file}`", "**@{file}**", "> @{file}"),
    *(
        "(@{file})",
        "    @{file}",
        "```\n@{file}\n<!-- k -->\n```",
        "<details>\n@{file}\n</details>",
    ),
    *("<!-- @{file} -->", "<!--\n{words}\n\n@{file}\n-->", "a <!-- @{file} --> b"),
    *("<!-- c --> @{file}", "1. {words}\n   <!-- in -->", "| a |\n|---|\n| @{file} |"),
)
_FIELDS = (
    *("when_to_use: alpha", "disable-model-invocation: true", "disable-model-invocation: 'true'"),
    *("paths: src/**", "paths: '**'", "user-invocable: false", "metadata:\n  k: v", "# note"),
    *("argument-hint: [a] [b]", "argument-hint: <x: y>", "allowed-tools: Bash(git:*), Read"),
)


class Inventor(random.Random):
    def some(self, chance, options):
        return [option for option in options if self.random() < chance]

    def words(self, most):
        pools = (_PLAIN if self.random() < 0.9 else _AWKWARD.split() for _ in range(most))
        return " ".join([self.choice(pool) for pool in pools][: self.randint(1, most)])

    def saved(self, text):
        return self.choices([text, f"\ufeff{text}", text.replace("\n", "\r\n")], [8, 1, 1])[0]

    def description(self):
        text = self.words(self.choice([4, 4, 12, 60, 500]))
        ending = self.choice(["", " \n b", "\t\tx", "  ", "\xa0z\u2028y", "\u200bq"])
        block = self.choice(">|") + f"\n  {text}" + self.choice(["\n  x", "\n\n  x", "\n    x"])
        other = self.choice(["", "12", "true", "1.0", "null", "[a]", "2024-01-01"])
        quoted = json.dumps(text + ending, ensure_ascii=False)
        return self.choices([text, quoted, block, f"{text}\n  more", other], [9, 6, 3, 1, 1])[0]

    def skill(self):
        name = self.choice([*NAMES, "other", "x" * 70, "a/b"])
        lines = self.some(0.7, [f"name: {name}"]) + self.some(0.06, _FIELDS)
        lines += self.some(0.93, [f"description: {self.description()}"])
        self.shuffle(lines)
        body = self.choice(["# Title\nbody\n", "", f"\n\n{self.words(40)}"])
        text = "\n".join(["---", *lines, "---", body])
        return self.saved(self.choices([text, f"\n{text}", body], [30, 1, 1])[0])

    def markdown(self):
        if self.random() < 0.07:
            return self.choice(["", " \n", "<!-- c -->\n"])
        text = "".join(
            self.some(0.15, [self.choice(["---\npaths: a/*\n---\n", "---\na: b\n---\n"])])
        )
        for block in self.choices(_BLOCKS, k=self.randint(1, 6)):
            text += block.format(words=self.words(8), file=self.choice(_IMPORTS.split()))
            text += self.choice(["\n\n", "\n\n", "\n", "\n\n\n", "\n  \n"])
        return self.saved(text)

    def instructions(self, names, chance):
        paths = self.some(chance, [at + name for at in (*FOLDERS, "../") for name in names])
        return {path: self.markdown() for path in paths}

    def skills(self, project, folders):
        files, made = {}, []
        for root in self.some(0.45, [at + f for at in (*FOLDERS, "~/", "../") for f in folders]):
            for name in self.sample(NAMES, self.randint(1, 5)):
                path = f"{root}/{self.choices(['', 'g/', '.h/'], [6, 1, 1])[0]}{name}"
                if root.endswith("commands"):
                    files[f"{path}.md"] = self.skill()
                elif made and self.random() < 0.1:
                    files[path] = f"-> {project.workspace.path(self.choice(made))}"
                else:
                    files[f"{path}/SKILL.md"] = self.skill()
                    made.append(path)
        return files

    def codex(self, project):
        def config(chance):
            hidden = self.choice([*NAMES, "imagegen"])
            lines = [
                f"project_doc_max_bytes = {self.choice([0, 10, 100, 300, 2_000])}",
                'project_doc_fallback_filenames = ["X.md", "CLAUDE.md"]',
                f"project_root_markers = {self.choice([[], ['X.md'], ['.git', '.codex']])}",
                f"features.omit_skill_descriptions = {self.choice(['false', 'false', 'true'])}",
                f"skills.max_context_tokens = {self.choice([5, 30, 100, 200, 400, 900])}",
                f"skills.bundled.enabled = {self.choice(['false', 'true'])}",
                f'skills.config = [{{name = "{hidden}", enabled = false}}]',
                f'model = "{self.choice(["gpt-5.5", "gpt-6.2-sol", "other"])}"',
                f"model_context_window = {self.choice([20_000, 900_000])}",
            ]
            return "\n".join(self.some(chance, lines))

        trust = (
            f'\n[projects."{project.root}"]\ntrust_level = "{self.choice(["", "", "un"])}trusted"'
        )
        files = {f"{at}.codex/config.toml": config(0.2) for at in self.some(0.3, FOLDERS)}
        files["~/.codex/config.toml"] = config(0.35) + "".join(self.some(0.6, [trust]))
        files |= self.instructions(["AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "X.md"], 0.35)
        for name in self.some(0.3, ["AGENTS.md", "AGENTS.override.md"]):
            files[f"~/.codex/{name}"] = self.markdown()
        return files | self.skills(project, [".agents/skills", ".codex/skills"])

    def claude(self, project):
        def settings():
            mode = self.choice(["claude-md", "claude-md-and-agents-md", "managed-only"])
            keys = {
                "claudeMdExcludes": [self.choice(["**/CLAUDE.md", "**/rules/**", "**/i{1,2}.md"])],
                "skillOverrides": {self.choice(NAMES): self.choice(["off", "name-only", "on"])},
                "model": self.choice(["claude-opus-4-6", "sonnet", "other"]),
                "skillListingBudgetFraction": self.choice([0.0023, 0.003, 0.02]),
                "pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": mode}}},
            }
            return dict(self.some(0.35, keys.items()))

        places = [
            f"{at}.claude/settings{kind}.json" for at in ("", "s/") for kind in ("", ".local")
        ]
        files = {path: settings() for path in self.some(0.3, [*places, "~/.claude/settings.json"])}
        now, approved = int(time.time()) * 1_000, self.random() < 0.3
        files["~/.claude.json"] = {
            "projects": {str(project.root): {"hasClaudeMdExternalIncludesApproved": approved}},
            "skillUsage": {
                name: {"usageCount": self.randint(1, 9), "lastUsedAt": now - self.randrange(2**31)}
                for name in self.some(0.2, NAMES)
            },
        }
        files |= self.instructions(["AGENTS.md", "i1.md", "i2.md", "docs/i3.md", "n.txt"], 0.5)
        files |= self.instructions([".claude/rules/r.md", ".claude/rules/d/q.md"], 0.25)
        own = ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/AGENTS.md"]
        files |= self.instructions(own, 0.12)
        memory = f"projects/{re.sub('[^a-zA-Z0-9]', '-', str(project.root))}/memory/MEMORY.md"
        for name in self.some(0.3, ["CLAUDE.md", "rules/u.md", "../hi.md", memory]):
            files[f"~/.claude/{name}"] = self.markdown()
        return files | self.skills(project, [".claude/skills", ".claude/commands"])
