"""A project's history. The plugin asks a second engine for it, so a long scan delays nothing."""

from context_doctor.core.model import Language, Value
from context_doctor.features.history.result import History
from context_doctor.features.history.words import history_brief
from context_doctor.features.history.work import background_history
from context_doctor.hosts.dsh.log.sweep import Memory

_MEMORY = Memory()
_TOLD_BY_THE_LOG = ("web", "headless")


class Params(Value, frozen=True):
    cwd: str
    profile: str | None = None
    lang: Language = "en"


class Answer(Value, frozen=True):
    history: History
    text: str


def run(params: Params) -> Answer:
    profile = None if params.profile in _TOLD_BY_THE_LOG else params.profile
    history = background_history(params.cwd, profile, params.lang, _MEMORY)
    return Answer(history, history_brief(history, params.lang))
