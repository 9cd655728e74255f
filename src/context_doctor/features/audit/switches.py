"""The setting behind each server, skill and tool, with what it saves and what else it turns off."""

from collections.abc import Iterator
from typing import Literal

from context_doctor.core.model import Context, Language, OffSwitch, Value
from context_doctor.features.wording import Words, grouped

Kind = Literal["server", "skill", "tool"]


class Switch(Value, frozen=True):
    kind: Kind
    names: tuple[str, ...]  # Several tools can share one setting.
    saves_tokens: int
    file: str
    setting: str
    how: str
    effect: str
    takes_effect: Literal["new-session", "restart"]


def switches_of(context: Context, lang: Language) -> list[Switch]:
    writer = _Writer(context, lang)
    return [*writer.servers(), *writer.skills(), *writer.tools()]


class _Writer(Words):
    def __init__(self, context: Context, lang: Language) -> None:
        super().__init__(lang)
        self._tools, self._catalog = context.tools, context.catalog

    def servers(self) -> Iterator[Switch]:
        for server in self._tools.servers:
            if server.off:
                lost = self.say("all of its tools and resources", "它的全部工具和资源")
                yield self._switch("server", [server.name], server.off, server.saves_tokens, lost)

    def skills(self) -> Iterator[Switch]:
        skills = self._catalog.skills
        lost = self.say("the model's own use of this skill", "模型自行使用该技能的能力")
        for skill in skills:
            if skill.off:  # The catalog's wrapper text goes with its last skill.
                saves = skill.tokens if len(skills) > 1 else self._catalog.block_tokens
                yield self._switch("skill", [skill.name], skill.off, saves, lost)

    def tools(self) -> Iterator[Switch]:
        native = (tool for tool in self._tools.items if tool.server is None)
        for tools in grouped(native, lambda tool: tool.off):
            if off := tools[0].off:
                names = [tool.name for tool in tools]
                lost = self.say(", ", "、").join(names)
                yield self._switch("tool", names, off, off.saves_tokens, self.say(lost, f" {lost}"))

    def _switch(
        self, kind: Kind, names: list[str], off: OffSwitch, saves: int, lost: str
    ) -> Switch:
        if also := off.also_turns_off:
            lost += self.say(f", and {also.en}", f"，以及{also.zh}")
        if off.all_projects:
            effect = self.say(f"Turns off {lost}, in every project.", f"会在所有项目中关闭{lost}。")
        else:
            effect = self.say(f"Turns off {lost}, in this project.", f"会在本项目中关闭{lost}。")
        return Switch(
            kind=kind,
            names=tuple(names),
            saves_tokens=saves,
            file=off.file,
            setting=off.setting,
            how=off.how.say(self.lang),
            effect=effect,
            takes_effect=off.takes_effect,
        )
