"""What a fix changes and declines, to show beside its diff."""

import shlex
from collections.abc import Sequence

from context_doctor.core.model import Language, Phrase
from context_doctor.features.fix.result import Fix, Saving
from context_doctor.features.fix.target_view import moves_section, target_sections
from context_doctor.features.wording import Words, grouped
from context_doctor.hosts import HOSTS
from context_doctor.output.document import Block, Code, Document, Items, Section

_MOST_ITEMS, _MOST_PLACES = 10, 3


def view(fix: Fix, lang: Language, arguments: Sequence[str] = ()) -> Document:
    return Document(sections=[*summary(fix, lang, arguments).sections, *diff_alone(fix).sections])


def diff_alone(fix: Fix) -> Document:
    return Document(sections=[Section("", [Code(fix.diff, "diff")])] if fix.diff else [])


def summary(fix: Fix, lang: Language, arguments: Sequence[str] = ()) -> Document:
    """The Document shown beside the diff. `arguments` go into the command that applies it."""
    words = Words(lang)
    say, colon = words.say, words.say(": ", "：")

    def listed(en: str, zh: str, items: list[str]) -> Section:
        rest = len(items) - _MOST_ITEMS
        more = say(f"and {rest:,} more: see --format json", f"另有 {rest:,} 项，见 --format json")
        return Section(say(en, zh), [Items(items[:_MOST_ITEMS] + [more] * (rest > 0))])

    alike = grouped(fix.savings, lambda s: (s.host, s.saved_tokens, s.added_tokens))
    declined = [
        say(", ", "、").join(f"{item.path}:{item.line}" for item in group[:_MOST_PLACES])
        + f"{words.more(len(group) - _MOST_PLACES)}{colon}{group[0].reason}"
        for group in grouped(fix.declined, lambda item: item.reason)
    ]
    return Document(
        sections=[
            listed("Edits", "修改", [f"{c.path}{colon}{c.text}" for c in fix.changes]),
            moves_section(fix, words),
            listed(
                "Each request, by the directory it starts in",
                "每次请求的变化（按启动目录）",
                [_saving(*group).say(lang) for group in alike],
            ),
            listed("Not edited, and why", "未修改的内容及原因", declined),
            listed(
                "Omitted, since the diff would show a secret. Remove it, then run fix again",
                "以下修改会在 diff 中显示密钥，已省略。请先移除密钥，再重新运行 fix",
                [f"{item.path}:{item.line}" for item in fix.omitted],
            ),
            *target_sections(fix, words),
            Section("", _next_step(fix, words, arguments)),
        ]
    )


def _next_step(fix: Fix, words: Words, arguments: Sequence[str]) -> list[Block]:
    blocks: list[Block] = []
    where = Phrase("at the project root", "在项目根目录")
    if fix.scope != ".":
        where = Phrase("here", "在当前目录")
        partial = words.say(
            f"This covers only {fix.scope}, since git apply skips other files from here. "
            "For the whole project, run fix at its root.",
            f"此结果只涵盖 {fix.scope}，因为在这里运行 git apply 会跳过其他文件。"
            "要处理整个项目，请在根目录运行 fix。",
        )
        blocks.append(partial)
    if fix.diff:
        unwritten = words.say(
            f"Nothing was written. To apply the diff, run this {where.en}:",
            f"没有写入任何文件。要应用此 diff，请{where.zh}运行：",
        )
        command = shlex.join(["context-doctor", "fix", *arguments])
        blocks += [unwritten, Code(f"{command} | git apply", "sh", indent=1)]
    elif not (fix.omitted or arguments):
        nothing = words.say(
            "Nothing to fix without your judgement. To move reference text out of the request, "
            "run context-doctor fix --target 50%.",
            "没有可以自动完成的修改。要把参考内容移出请求，"
            "请运行 context-doctor fix --target 50%。",
        )
        blocks.append(nothing)
    return blocks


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
