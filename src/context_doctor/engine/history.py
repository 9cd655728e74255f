"""Method `history`. The plugin runs it in a second engine, so a long scan delays nothing."""

from context_doctor.core.model import Language, Value
from context_doctor.features.history.result import History
from context_doctor.features.history.words import history_brief
from context_doctor.features.history.work import background_history
from context_doctor.hosts.shared.sweep import SessionCache

_CACHE = SessionCache()
_INFERRED_PROFILES = ("web", "headless")  # A log shows which of these ran it.


class Params(Value, frozen=True):
    cwd: str
    profile: str | None = None
    lang: Language = "en"


class Answer(Value, frozen=True):
    history: History
    text: str


def run(params: Params) -> Answer:
    profile = None if params.profile in _INFERRED_PROFILES else params.profile
    history = background_history("dsh", params.cwd, profile, params.lang, _CACHE)
    return Answer(history, history_brief(history, params.lang))
