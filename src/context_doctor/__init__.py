"""See what every request of a coding agent carries, to the token, and what to cut."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from context_doctor.core.errors import InputError
    from context_doctor.features.audit.comparison.work import compare
    from context_doctor.features.audit.result import Report
    from context_doctor.features.audit.work import audit
    from context_doctor.features.check.work import check_repository
    from context_doctor.features.explain.work import explain
    from context_doctor.features.fix.work import propose_fix
    from context_doctor.features.guard.work import advise_session, watch_session
    from context_doctor.features.history.work import compare_history, usage_history

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "Report",
    "advise_session",
    "audit",
    "check_repository",
    "compare",
    "compare_history",
    "explain",
    "propose_fix",
    "usage_history",
    "watch_session",
]

_MODULES = {
    "advise_session": "features.guard.work",
    "watch_session": "features.guard.work",
    "InputError": "core.errors",
    "Report": "features.audit.result",
    "audit": "features.audit.work",
    "check_repository": "features.check.work",
    "compare": "features.audit.comparison.work",
    "compare_history": "features.history.work",
    "explain": "features.explain.work",
    "propose_fix": "features.fix.work",
    "usage_history": "features.history.work",
}


def __getattr__(name: str) -> object:
    """Load each name on first use, so that a command pays only for what it runs."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
