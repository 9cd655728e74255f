"""Which tools to load on demand, and which to send with every request again."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from context_doctor.core.deferral import LOAD_TOOLS, WORTH_SAVING, Deferral, Plan
from context_doctor.core.model import Phrase
from context_doctor.core.sessions import Session
from context_doctor.output.plural import counted

REGULAR_SHARE = 0.25
MIN_SESSIONS = 3  # With fewer sessions, no advice is given.


class Advice(NamedTuple):
    rule: Literal["on-demand", "often-loaded"]
    text: Phrase
    plan: Plan


class Habits:
    """Counts, for each tool, the user's sessions that called it or loaded it on demand."""

    def __init__(self) -> None:
        self._sessions = self._with_index = 0
        self._calling, self._loading = Counter[str](), Counter[str]()

    def add(self, session: Session) -> None:
        if session.subagent:
            return
        self._sessions += 1
        first, last = (session.stretches[n].load.items.named("tool").keys() for n in (0, -1))
        # Skip names that the model made up: a report holds no conversation text.
        self._calling.update(last & {use.name for use in session.uses if use.kind == "tool"})
        if LOAD_TOOLS in first:
            self._with_index += 1
            self._loading.update(last - first)

    @property
    def regular(self) -> tuple[str, ...]:
        least = REGULAR_SHARE * self._sessions
        names = {name for name, sessions in self._calling.items() if sessions >= least}
        # Else a tool that was brought back would be moved again.
        return tuple(sorted({*names, *self._often_loaded} - {LOAD_TOOLS}))

    @property
    def _often_loaded(self) -> list[str]:
        if self._with_index < MIN_SESSIONS:
            return []
        return [name for name, sessions in self._loading.items() if 2 * sessions > self._with_index]

    def advice(self, deferral: Deferral) -> Iterator[Advice]:
        """At most one suggestion, since each one replaces the whole setting."""
        if plan := deferral.bring_back(self._often_loaded):
            yield Advice("often-loaded", self._bring_back(plan), plan)
        elif (plan := deferral.move(self.regular)) and plan.switch.saves_tokens >= WORTH_SAVING:
            yield Advice("on-demand", _move(plan), plan)

    def _bring_back(self, plan: Plan) -> Phrase:
        least, total = min(self._loading[name] for name in plan.tools), self._with_index
        was, it = ("was", "it") if len(plan.tools) == 1 else ("were", "them")
        return Phrase(
            f"{', '.join(plan.tools)} {was} loaded in at least {least:,} of {total:,} sessions. "
            f"Sending {it} from the start saves that step, and adds {it} to every request.",
            f"{total:,} 个会话中至少有 {least:,} 个加载过 {'、'.join(plan.tools)}。"
            "改为始终发送可省去加载这一步，但每次请求都会带上。",
        )


def _move(plan: Plan) -> Phrase:
    tools, saves = len(plan.tools), plan.switch.saves_tokens
    return Phrase(
        f"Loading {counted(tools, 'rarely used tool')} on demand saves {saves:,} tokens a request. "
        "Try it before turning tools off: each stays callable, and its first use costs a step.",
        f"把 {tools:,} 个不常用的工具改为按需加载，每次请求可省 {saves:,} token。"
        "建议先这样做，再考虑关闭：它们仍可调用，只是首次使用时多走一步。",
    )
