"""See what every request of a coding agent carries, to the token, and what to cut."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from context_doctor.api.audit import audit
    from context_doctor.api.comparison import compare
    from context_doctor.api.gate import check_repository, propose_fix
    from context_doctor.api.guard import advise_session, watch_session
    from context_doctor.api.history import usage_history
    from context_doctor.errors import InputError
    from context_doctor.report.audit.shape import Report

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "Report",
    "advise_session",
    "audit",
    "check_repository",
    "compare",
    "propose_fix",
    "usage_history",
    "watch_session",
]

_MODULES = {
    "advise_session": "api.guard",
    "watch_session": "api.guard",
    "InputError": "errors",
    "Report": "report.audit.shape",
    "audit": "api.audit",
    "check_repository": "api.gate",
    "compare": "api.comparison",
    "propose_fix": "api.gate",
    "usage_history": "api.history",
}


def __getattr__(name: str) -> object:
    """Load each name on first use, so that a command pays only for what it runs."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
