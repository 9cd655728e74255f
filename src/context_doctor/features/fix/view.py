"""The words that go with a fix's diff."""

import re
from collections.abc import Iterator

from context_doctor.core.model import Language, Phrase
from context_doctor.features.audit.view import grouped
from context_doctor.features.fix.result import Fix, Saving
from context_doctor.hosts import HOSTS
from context_doctor.output.escape import markdown as escape
from context_doctor.output.escape import plain
from context_doctor.output.terminal import Screen, Style

_LISTED = 10
_STYLES: dict[str, Style] = {"+": "green", "-": "red", "@": "dim", "d": "bold"}


def summary(fix: Fix, lang: Language, screen: Screen) -> str:
    paragraphs = (
        [*screen.wrap(title), *(line for item in items for line in screen.wrap(item, 2))]
        for title, items in _sections(fix, lang)
    )
    return "\n\n".join("\n".join(lines) for lines in paragraphs) + "\n"


def markdown(fix: Fix, lang: Language) -> str:
    paragraphs = [
        "\n".join([escape(title), *(f"- {escape(item)}" for item in items)])
        for title, items in _sections(fix, lang)
    ]
    if fix.diff:
        fence = "`" * max([2, *map(len, re.findall("`+", fix.diff))]) + "`"
        paragraphs.append(f"{fence}diff\n{readable(fix.diff, Screen())}{fence}")
    return "\n\n".join(paragraphs) + "\n"


def readable(diff: str, screen: Screen) -> str:
    """For the eye and not for git: what a terminal would obey is spelt out."""
    lines = (plain(line.removesuffix("\r").expandtabs()) for line in diff.split("\n")[:-1])
    return "".join(
        f"{screen.paint(line, _STYLES[line[0]]) if line[0] in _STYLES else line}\n"
        for line in lines
    )


def _sections(fix: Fix, lang: Language) -> Iterator[tuple[str, list[str]]]:
    def say(en: str, zh: str) -> str:
        return Phrase(en, zh).say(lang)

    def first_of(items: list[str]) -> list[str]:
        rest = len(items) - _LISTED
        more = say(f"and {rest:,} more: see --format json", f"另有 {rest:,} 项，见 --format json")
        return items[:_LISTED] + [more] * (rest > 0)

    colon = say(": ", "：")
    if fix.changes:
        yield say("Edits:", "修改："), first_of([f"{c.path}{colon}{c.text}" for c in fix.changes])
    if alike := grouped(fix.savings, lambda s: (s.host, s.saved_tokens, s.added_tokens)):
        title = say(
            "Each request, by the directory it starts in:", "每次请求的变化（按启动目录）："
        )
        yield title, first_of([_saving(*group).say(lang) for group in alike])
    if fix.omitted:
        title = say(
            "Omitted, since the diff would show a secret. Remove it, then run fix again:",
            "以下修改会在 diff 中显示密钥，已省略。请先移除密钥，再重新运行 fix：",
        )
        yield title, first_of([f"{item.path}:{item.line}" for item in fix.omitted])
    where = Phrase("at the project root", "在项目根目录")
    if fix.scope != ".":
        where = Phrase("here", "在当前目录")
        partial = say(
            f"This covers only {fix.scope}, since git apply skips other files from here. "
            "For the whole project, run fix at its root.",
            f"此结果只涵盖 {fix.scope}，因为在这里运行 git apply 会跳过其他文件。"
            "要处理整个项目，请在根目录运行 fix。",
        )
        yield partial, []
    if fix.diff:
        yield (
            say(
                f"Nothing was written. To apply the diff, run this {where.en}:",
                f"没有写入任何文件。要应用此 diff，请{where.zh}运行：",
            ),
            ["context-doctor fix | git apply"],
        )
    elif not fix.omitted:
        nothing = say(
            "Nothing to fix without your judgement. For advice, run context-doctor check.",
            "没有可以自动完成的修改。如需建议，请运行 context-doctor check。",
        )
        yield nothing, []


def _saving(saving: Saving, *alike: Saving) -> Phrase:
    saved, added, mark = saving.saved_tokens, saving.added_tokens, "~" * saving.estimated
    cuts = (
        Phrase(f"saves {mark}{saved:,} tokens", f"节省 {mark}{saved:,} token")
        if saved > 0
        else Phrase(
            f"adds {mark}{-saved:,} tokens of instructions", f"指令增加 {mark}{-saved:,} token"
        )
    )
    repairs = (
        Phrase(
            f"adds {mark}{added:,} tokens of repaired skills",
            f"修复的技能增加 {mark}{added:,} token",
        )
        if added > 0
        else Phrase(
            f"saves {mark}{-added:,} tokens by repairs", f"修复技能后节省 {mark}{-added:,} token"
        )
    )
    effects = [phrase for phrase, tokens in ((cuts, saved), (repairs, added)) if tokens]
    host, name = HOSTS[saving.host].title, saving.directory
    place = Phrase("the root", "根目录") if name == "." else Phrase(name, f"目录 {name} ")
    if alike:
        place = Phrase(
            f"{place.en} and {len(alike):,} more", f"{place.zh}和另外 {len(alike):,} 个目录"
        )
    return Phrase(
        f"{place.en} on {host}: {', '.join(effect.en for effect in effects)}",
        f"{place.zh.strip()}（{host}）：{'，'.join(effect.zh for effect in effects)}",
    )
