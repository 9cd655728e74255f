"""Method `audit`: the report, the panel's cards and settings, and a short text for the model."""

import os
from typing import Annotated, Any, Literal

import msgspec

from context_doctor.core.errors import InputError
from context_doctor.core.model import Context, Language, Phrase, Value
from context_doctor.core.secrets.results import Masked, mask_names
from context_doctor.core.tree import Disk
from context_doctor.engine.on_demand import Offer, offer_for
from context_doctor.features.arguments import working_directory
from context_doctor.features.audit.brief import brief
from context_doctor.features.audit.cards import Card, cards_of
from context_doctor.features.audit.outline import loses_text
from context_doctor.features.audit.result import Report
from context_doctor.features.audit.switches import SwitchGroup, switch_groups, switches_of
from context_doctor.features.audit.work import report_on
from context_doctor.features.explain.result import SectionRow
from context_doctor.features.explain.sections import sections_of
from context_doctor.hosts import open_host, open_logs
from context_doctor.hosts.dsh.live import Snapshot, live_context
from context_doctor.hosts.interface import Setup

_EXPECTED = {
    "cwd": Phrase(
        "a directory's path, of at most 4,096 characters", "不超过 4,096 个字符的目录路径"
    ),
    "includeSkillBodies": Phrase("true or false", " true 或 false"),
    "maxSkillBodies": Phrase("a whole number, 1 or more", "不小于 1 的整数"),
    "detail": Phrase("summary or developer", " summary 或 developer"),
}


class Arguments(Value, frozen=True):
    """The arguments of the `context_audit` tool, which DSH passes on unchecked."""

    cwd: Annotated[str, msgspec.Meta(max_length=4096)] = ""
    include_skill_bodies: bool = False
    max_skill_bodies: Annotated[int, msgspec.Meta(ge=1)] = 20
    detail: Literal["summary", "developer"] = "summary"


class Params(Value, frozen=True):
    directory: str  # The session's, else the default one: `cwd` is relative to it.
    arguments: Any = None
    snapshot: Snapshot | None = None
    session: str | None = None  # The id of one that has only a log, such as a finished subagent.
    profile: str | None = None
    regular_tools: frozenset[str] = frozenset()  # From the history: these stay in every request.
    lang: Language = "en"


class Answer(Masked, frozen=True):
    report: Report
    switches: list[SwitchGroup]
    cards: list[Card]
    on_demand: Offer
    sections: list[tuple[SectionRow, ...]]  # For each of the report's instruction files.
    loses_text: bool
    text: str


def run(params: Params) -> Answer:
    asked = _checked({} if params.arguments is None else params.arguments)
    path = os.path.expanduser(asked.cwd) if asked.cwd.isprintable() else asked.cwd  # NUL raises.
    cwd = working_directory(os.path.join(params.directory, path))
    context = _context(params, cwd)
    report = report_on(
        context,
        skill_bodies=asked.max_skill_bodies if asked.include_skill_bodies else None,
        detail=asked.detail,
        lang=params.lang,
    )
    groups = mask_names(switch_groups(context, params.lang))
    cards = cards_of(report.suggestions, switches_of(groups))
    sections = [sections_of(file, context.host.vocabulary) for file in context.instructions.files]
    offer = mask_names(offer_for(context, params.regular_tools, params.lang))
    text = brief(report, params.lang)
    return Answer(
        report,
        groups,
        cards,
        on_demand=offer,
        sections=sections,
        loses_text=loses_text(report),
        text=text,
    )


def _context(params: Params, cwd: str) -> Context:
    if params.snapshot:
        return live_context(params.snapshot, params.profile, cwd)
    setup = Setup(Disk(), os.environ, profile=params.profile)
    if params.session is None:
        return open_host("dsh", setup).predict(cwd)
    logs = open_logs("dsh", setup)
    return logs.last_request(logs.find(cwd, params.session), cwd)


def _checked(arguments: object) -> Arguments:
    if not isinstance(arguments, dict):
        raise InputError(Phrase("the arguments must be an object", "参数必须是对象"))
    # Models often write null for an argument that they mean to leave out.
    given = {name: value for name, value in arguments.items() if value is not None}
    for name, value in given.items():
        if name not in _EXPECTED:
            names = ", ".join(_EXPECTED)
            raise InputError(
                Phrase(
                    f"unknown argument {name[:40]!r}: choose from {names}",
                    f"未知的参数 {name[:40]!r}：可选 {names}",
                )
            )
        try:
            msgspec.convert({name: value}, Arguments)
        except msgspec.ValidationError as error:
            en, zh = _EXPECTED[name]
            raise InputError(Phrase(f"{name} must be {en}", f"{name} 必须是{zh}")) from error
    return msgspec.convert(given, Arguments)
