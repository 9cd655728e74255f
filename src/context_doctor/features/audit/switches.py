"""The setting behind each server, skill and tool, with what it saves and what else it turns off."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from context_doctor.core.model import Context, Language, OffSwitch, Value
from context_doctor.features.wording import Words, grouped

Kind = Literal["server", "skill", "tool"]
_Member = tuple[tuple[str, ...], int, str]  # The names, saving and file of one switch.


class Switch(Value, frozen=True):
    kind: Kind
    names: tuple[str, ...]  # Several tools can share one setting.
    saves_tokens: int
    file: str
    setting: str
    how: str
    effect: str
    takes_effect: Literal["new-session", "restart"]


class SwitchGroup(Value, frozen=True):
    """Switches with the same instructions, such as all skills'. Those are sent only once."""

    kind: Kind
    setting: str
    how: str
    effect: str
    takes_effect: Literal["new-session", "restart"]
    members: Sequence[_Member]


def switch_groups(context: Context, lang: Language) -> list[SwitchGroup]:
    writer = _Writer(context, lang)
    return [*writer.servers(), *writer.skills(), *writer.tools()]


def switches_of(groups: Iterable[SwitchGroup]) -> list[Switch]:
    return [
        Switch(
            group.kind,
            *member,
            setting=group.setting,
            how=group.how,
            effect=group.effect,
            takes_effect=group.takes_effect,
        )
        for group in groups
        for member in group.members
    ]


class _Writer(Words):
    def __init__(self, context: Context, lang: Language) -> None:
        super().__init__(lang)
        self._tools, self._catalog = context.tools, context.catalog

    def servers(self) -> Iterator[SwitchGroup]:
        for server in self._tools.servers:
            if server.off:
                lost = self.say("all of its tools and resources", "它的全部工具和资源")
                member = (server.name,), server.saves_tokens, server.off.file
                yield self._group("server", server.off, lost, [member])

    def skills(self) -> Iterator[SwitchGroup]:
        skills = self._catalog.skills
        lost = self.say("the model's own use of this skill", "模型自行使用该技能的能力")
        # The catalog's wrapper text goes with its last skill.
        whole = self._catalog.block_tokens if len(skills) == 1 else None
        hideable = [(skill, skill.off) for skill in skills if skill.off]
        for alike in grouped(hideable, lambda pair: replace(pair[1], file="")):
            members = [((skill.name,), whole or skill.tokens, off.file) for skill, off in alike]
            yield self._group("skill", alike[0][1], lost, members)

    def tools(self) -> Iterator[SwitchGroup]:
        native = (tool for tool in self._tools.items if tool.server is None)
        for tools in grouped(native, lambda tool: tool.off):
            if off := tools[0].off:
                names = tuple(tool.name for tool in tools)
                lost = self.say(", ", "、").join(names)
                member = names, off.saves_tokens, off.file
                yield self._group("tool", off, self.say(lost, f" {lost}"), [member])

    def _group(
        self, kind: Kind, off: OffSwitch, lost: str, members: Sequence[_Member]
    ) -> SwitchGroup:
        if also := off.also_turns_off:
            lost += self.say(f", and {also.en}", f"，以及{also.zh}")
        if off.all_projects:
            effect = self.say(f"Turns off {lost}, in every project.", f"会在所有项目中关闭{lost}。")
        else:
            effect = self.say(f"Turns off {lost}, in this project.", f"会在本项目中关闭{lost}。")
        return SwitchGroup(
            kind=kind,
            members=members,
            setting=off.setting,
            how=off.how.say(self.lang),
            effect=effect,
            takes_effect=off.takes_effect,
        )
